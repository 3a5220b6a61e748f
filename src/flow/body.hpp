// A message's own data. It is parsed when a step first needs that, and written out when it first
// leaves, so a run of steps does each once. It never changes, and copies share it, on one thread.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "convert/form.hpp"
#include "document/json.hpp"
#include "document/xml.hpp"

namespace quoin::flow {

enum class Language : std::uint8_t { xml, json, other };

inline constexpr std::int32_t utf8_ccsid = 1208;

/// Throws Failure rather than lose a character.
std::string transcode(std::string_view text, const convert::Form& from, const convert::Form& to);

class Body {
public:
    Body();
    explicit Body(document::Xml document);
    explicit Body(document::Json value);

    /// Text, in UTF-8 unless the form says otherwise.
    static Body of_text(std::string bytes, convert::Form form = {utf8_ccsid});
    /// Nothing says what their character set is, except perhaps the bytes themselves.
    static Body of_bytes(std::string bytes);

    /// What is put to a queue.
    [[nodiscard]] std::string_view bytes() const;
    [[nodiscard]] bool is_empty() const;
    /// False for one that was made `of_bytes`.
    [[nodiscard]] bool is_text() const;

    // These throw a Failure that blames the sender.

    /// In UTF-8.
    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] const document::Xml& xml() const;
    [[nodiscard]] const document::Json& json() const;
    /// Judged by its first character.
    [[nodiscard]] Language language() const;

private:
    struct Forms;

    std::shared_ptr<Forms> forms_;
};

}  // namespace quoin::flow
