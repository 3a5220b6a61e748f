// What the names in a selector stand for: fields of the descriptor, JMS headers, and properties.
#pragma once

#include <string>
#include <string_view>

#include "base/result.hpp"
#include "message/selector/selector.hpp"
#include "message/selector/value.hpp"

namespace quoin::message::selector {

struct KnownField;

class Field {
public:
    /// Any name is a property's, except that one under `Root.` must be a field of the descriptor.
    static Result<Field> named(std::string_view name);

    [[nodiscard]] std::string_view name() const { return name_; }
    [[nodiscard]] bool needs_properties() const;

    [[nodiscard]] Value read(const Descriptor& descriptor, const PropertySet& properties) const;

    /// Respells a literal that is tested for equality with this field as `read` would spell it, so
    /// that padding, and the letter case of an `ID:`, do not count.
    void adapt(Value& literal) const;

    /// Adds what follows from this field being equal to `literal`, if anything.
    void narrow(Selector::Identifiers& required, const Value& literal) const;

private:
    Field(std::string_view name, const KnownField* known) : name_(name), known_(known) {}

    std::string name_;
    /// Null for an ordinary property.
    const KnownField* known_;
};

}  // namespace quoin::message::selector
