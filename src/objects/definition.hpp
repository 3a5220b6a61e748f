// An object's definition: a kind, a name, and a value for each attribute of that kind.
// It is a plain value, which belongs to whoever holds it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "objects/attribute.hpp"
#include "objects/value.hpp"

namespace quoin::objects {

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

    /// Appends the stored form, which every later release must read. In the terms of
    /// base/codec.hpp:
    ///
    ///     u8 format (1)   u8 Kind   u16 count   count * (i32 selector, u8 tag, value)
    ///
    ///     tag 0   i32                 tag 2   u16 count, count * i32
    ///     tag 1   text                tag 3   u16 count, count * text
    ///
    /// A text is a u32 length and its bytes. The name and each settable or automatic attribute is
    /// written, even at its default, so a later change of default leaves old objects alone. One
    /// that is missing, because it joined the table later, reads as its default. An unknown format,
    /// kind or selector is an error, since dropping it would lose what a newer release stored.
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

/// Each release that adds SYSTEM objects gives them a higher edition than all before.
std::uint32_t newest_edition();
std::vector<Definition> system_objects_after(std::uint32_t edition);

}  // namespace quoin::objects
