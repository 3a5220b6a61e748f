// A message selector: a condition, in a subset of SQL-92, on a message's descriptor and properties.
// docs/selectors.md describes the language.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "base/bytes.hpp"
#include "base/identifiers.hpp"
#include "base/result.hpp"
#include "message/descriptor.hpp"
#include "message/properties.hpp"

namespace quoin::message {
namespace selector {
struct Program;
}

/// It never changes, and copies share their parts.
class Selector {
public:
    /// In bytes.
    static constexpr std::size_t longest = MQ_SELECTOR_LENGTH;
    /// How far parentheses, NOT and signs may be nested.
    static constexpr std::size_t deepest = 100;

    /// Each that is not none is the only one that a matching message can have.
    struct Identifiers {
        MessageId message_id;
        CorrelationId correlation_id;
    };

    /// Whether `text` is empty or white space, which means that there is no selector.
    static bool is_blank(std::string_view text);

    /// `text` is UTF-8. Refuses with 2459 and the position and cause, with 2504 if it names no
    /// field and is not true, or with 2519 if it is too long.
    static Outcome<Selector> parse(std::string_view text);

    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] Identifiers required_identifiers() const;

    /// The only JMSCorrelationID that a matching message can have, if that is not an `ID:`.
    /// Otherwise it is empty.
    [[nodiscard]] std::string_view required_correlation_text() const;

    [[nodiscard]] bool matches(const Descriptor& descriptor, const PropertySet& properties) const;

    /// Reads the properties from the message's data, if it needs any. If they are malformed, the
    /// message counts as having none.
    [[nodiscard]] bool matches(const Descriptor& descriptor, ByteView data) const;

private:
    explicit Selector(std::shared_ptr<const selector::Program> program)
        : program_(std::move(program)) {}

    std::shared_ptr<const selector::Program> program_;
};

}  // namespace quoin::message
