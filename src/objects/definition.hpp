// An object's definition: a kind, a name, and a value for each attribute of that kind.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "objects/attribute.hpp"

namespace quoin::objects {

/// Texts have no trailing blanks, so the blank value is the empty string.
using Value =
    std::variant<std::int32_t, std::string, std::vector<std::int32_t>, std::vector<std::string>>;

/// Whether an attribute can take this value. The error says what it can take.
Result<void> check_value(const Attribute& attribute, const Value& value);

class Definition {
public:
    /// Every attribute has the table's default.
    Definition(Kind kind, std::string_view name);

    /// Takes from `pattern` each attribute that an administrator may set and both kinds have. This
    /// is LIKE, and how a model queue shapes a dynamic one.
    static Definition like(const Definition& pattern, Kind kind, std::string_view name);

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] std::string_view name() const;

    // These require that the kind has the attribute, with that type of value.
    [[nodiscard]] const Value& value(Selector selector) const;
    [[nodiscard]] std::int32_t integer(Selector selector) const;
    [[nodiscard]] std::string_view text(Selector selector) const;
    /// Sets read-only attributes too, and checks no range: see check_value.
    void set(Selector selector, Value value);

    /// The stored form names attributes by selector, so that one added to the table later reads as
    /// its default.
    void encode(Bytes& output) const;
    static Result<Definition> decode(ByteView stored);

    friend bool operator==(const Definition&, const Definition&) = default;

private:
    Kind kind_;
    /// In the order of attributes_of(kind_).
    std::vector<Value> values_;
};

/// The definitions of a new queue manager: its own, then the SYSTEM objects. Dates, times and the
/// queue manager's identifier are left for the engine to fill in.
std::vector<Definition> default_objects(std::string_view queue_manager_name);

}  // namespace quoin::objects
