// Decides which objects a display shows. Pure.
#pragma once

#include <string_view>

#include "admin/command.hpp"
#include "objects/definition.hpp"

namespace quoin::admin {

/// A pattern is a name, or the start of one and an asterisk.
inline bool matches(std::string_view pattern, std::string_view name) {
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : name == pattern;
}

/// The family among whose objects those of this one are displayed, as CLNTCONN channels are among
/// the other channels. For most, that is itself.
objects::Family displayed_among(objects::Family family);

/// Whether it makes sense to compare a value of this type so.
bool applies_to(Comparison comparison, objects::Type type);

/// A secret never passes, so that a filter cannot be used to guess one.
bool passes(const objects::Definition& definition, const Filter& filter);

}  // namespace quoin::admin
