#include "document/libxml/complaints.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <utility>
#include <vector>

#include <libxml/globals.h>

#include "base/trimming.hpp"
#include "document/characters.hpp"

namespace quoin::document::libxml {
namespace {

constexpr std::size_t longest_complaint = 2000;

thread_local Complaints* listener = nullptr;

/// libxslt puts a line such as `runtime error: file F line 7 element E` before each complaint.
bool is_heading(std::string_view line) {
    return line.starts_with("compilation error") || line.starts_with("runtime error") ||
           line == "error" || line.starts_with("error: ");
}

std::string place_in_heading(std::string_view heading) {
    const std::size_t start = heading.find(" line ");
    if (start == std::string_view::npos) {
        return {};
    }
    heading.remove_prefix(start + 1);
    return std::string{heading.substr(0, heading.find(" element"))} + ": ";
}

/// Many start with the name of a function of the library, which means nothing to our user.
std::string_view without_function(std::string_view line) {
    const std::size_t end = line.find_first_of(" :");
    const bool names_function = (line.starts_with("xslt") || line.starts_with("xml")) &&
                                end != std::string_view::npos && end > 6;
    return names_function ? line.substr(std::min(line.find_first_not_of(" :", end), line.size()))
                          : line;
}

}  // namespace

void Complaints::install() {
    // The first two are for this thread, and the others for each that follows.
    xmlSetGenericErrorFunc(nullptr, hear);
    xmlSetStructuredErrorFunc(nullptr, hear_error);
    xmlThrDefSetGenericErrorFunc(nullptr, hear);
    xmlThrDefSetStructuredErrorFunc(nullptr, hear_error);
}

void Complaints::hear(void*, const char* format, ...) noexcept {
    if (listener != nullptr) {
        std::va_list arguments;
        va_start(arguments, format);
        listener->add(printed(format, arguments));
        va_end(arguments);
    }
}

void Complaints::hear_error(void*, xmlError* error) noexcept {
    if (listener != nullptr && error->level >= XML_ERR_ERROR && error->message != nullptr) {
        if (listener->empty()) {
            listener->offset_ = error->int1;
        }
        listener->add(error->message);
    }
}

Complaints::Complaints() : outer_(std::exchange(listener, this)) {}

Complaints::~Complaints() {
    listener = outer_;
}

void Complaints::add(const std::string& text) {
    if (text_.size() < longest_complaint) {
        text_ += text;
    }
}

std::string Complaints::summary() const {
    std::string place;
    std::string causes;
    bool is_placed = false;
    for (std::string_view rest = text_; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (is_heading(line)) {
            place = place_in_heading(line);
            is_placed = true;
            continue;
        }
        // What XPath says comes before the heading, and what it means for the stylesheet after.
        const std::string cause = as_clause(line);
        if (causes.find(cause) == std::string::npos) {
            causes += (causes.empty() ? "" : "; ") + cause;
        }
        if (is_placed) {
            break;
        }
    }
    return place + (causes.empty() ? "the library gives no cause" : causes);
}

std::string printed(const char* format, std::va_list arguments) {
    std::array<char, longest_complaint> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    return text.data();
}

std::string as_clause(std::string_view sentence) {
    sentence = trimmed(without_function(sentence.substr(0, sentence.find('\n'))));
    std::string clause = excerpt(sentence.substr(0, sentence.find_last_not_of(" .!") + 1), 200);
    if (clause.size() > 1 && std::islower(static_cast<unsigned char>(clause[1])) != 0) {
        clause[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(clause[0])));
    }
    return clause;
}

}  // namespace quoin::document::libxml
