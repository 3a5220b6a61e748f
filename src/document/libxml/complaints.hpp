// Gathers what libxml2 and libxslt would print on standard error.
#pragma once

#include <cstdarg>
#include <string>

#include <libxml/xmlerror.h>

namespace quoin::document::libxml {

/// While one exists it hears all that the libraries say on its thread. Otherwise that is dropped.
class Complaints {
public:
    /// Has libxml2 report here, on every thread.
    static void install();
    /// What libxslt takes as its handler.
    static void hear(void* unused, const char* format, ...) noexcept;

    Complaints();
    Complaints(const Complaints&) = delete;
    Complaints& operator=(const Complaints&) = delete;
    ~Complaints();

    void add(const std::string& text);

    [[nodiscard]] bool empty() const { return text_.empty(); }
    /// The first cause, in one line. It starts with the line of the stylesheet, if that is known.
    [[nodiscard]] std::string summary() const;
    /// Where in its text an XPath stopped making sense.
    [[nodiscard]] int offset() const { return offset_; }

private:
    static void hear_error(void* unused, xmlError* error) noexcept;

    Complaints* outer_;
    std::string text_;
    int offset_ = 0;
};

/// As printf, but cut short if it is long.
std::string printed(const char* format, std::va_list arguments);

/// The library's sentence, made to fit within one of ours.
std::string as_clause(std::string_view sentence);

}  // namespace quoin::document::libxml
