// The numbers by which PCF knows each type of object, and its commands. Pure.
#pragma once

#include <cstdint>
#include <span>

#include <cmqc.h>
#include <cmqcfc.h>

#include "objects/attribute.hpp"

namespace quoin::admin::pcf {

struct ObjectType {
    /// MQCMD_ constants, or MQCMD_NONE for a command that the type lacks.
    struct Commands {
        std::int32_t create, copy, change, remove, inquire, inquire_names;
    };

    objects::Family family;
    /// Of a family with several kinds, the first.
    objects::Kind kind;
    Commands commands;
    objects::Selector name;
    /// The two names in a copy.
    objects::Selector from, to;
    /// The list of what an inquiry wants.
    objects::Selector attributes;
    /// The list in the reply to an inquiry for names.
    objects::Selector names = 0;
    /// What tells its kinds apart, and the list of that beside the names. 0 if there is none.
    objects::Selector subtype = 0, subtypes = 0;
};

std::span<const ObjectType> object_types();

/// Null if the family is no type of object.
const ObjectType* object_type_of(objects::Family family);

}  // namespace quoin::admin::pcf
