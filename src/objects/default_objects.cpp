#include <algorithm>
#include <span>
#include <string>

#include <cmqc.h>
#include <fmt/core.h>

#include "objects/definition.hpp"

namespace quoin::objects {
namespace {

struct Setting {
    Selector selector;
    Literal value;
};

struct SystemObject {
    Kind kind;
    std::string_view name;
    std::uint32_t edition;
    std::span<const Setting> settings;
};

#include "spec/default_objects.inc"

/// Two defaults are made from the name. They have IBM's form, so that displays and dumps agree.
Definition new_queue_manager(std::string_view name) {
    std::string label = "ibmwebspheremq";
    for (const char letter : name) {
        label += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    Definition definition{Kind::queue_manager, name};
    definition.set(MQCA_CERT_LABEL, std::move(label));
    definition.set(MQCA_SSL_KEY_REPOSITORY, fmt::format("/var/mqm/qmgrs/{}/ssl/key", name));
    return definition;
}

}  // namespace

std::vector<Definition> default_objects(std::string_view queue_manager_name) {
    std::vector<Definition> definitions = system_objects_after(0);
    definitions.insert(definitions.begin(), new_queue_manager(queue_manager_name));
    return definitions;
}

std::uint32_t newest_edition() {
    return std::ranges::max(system_objects, {}, &SystemObject::edition).edition;
}

std::vector<Definition> system_objects_after(std::uint32_t edition) {
    std::vector<Definition> definitions;
    for (const SystemObject& object : system_objects) {
        if (object.edition <= edition) {
            continue;
        }
        Definition& definition = definitions.emplace_back(object.kind, object.name);
        for (const auto& [selector, value] : object.settings) {
            definition.set(selector, value_of(*find_attribute(object.kind, selector), value));
        }
    }
    return definitions;
}

}  // namespace quoin::objects
