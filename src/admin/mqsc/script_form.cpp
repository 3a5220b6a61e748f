#include "admin/mqsc/script_form.hpp"

#include <algorithm>
#include <optional>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/mqsc/spelling.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin::mqsc {
namespace {

using objects::Access;
using objects::Definition;
using objects::Family;
using objects::Kind;

constexpr std::string_view next_line = " +\n   ";

Kind kind_of(const ShownObject& object) {
    return *std::ranges::find(objects::all_kinds(), object.front().attribute,
                              [](Kind kind) { return objects::attributes_of(kind).data(); });
}

const ShownAttribute* find_shown(const ShownObject& object, std::string_view keyword) {
    const auto found = std::ranges::find(
        object, keyword, [](const ShownAttribute& shown) { return shown.attribute->keyword; });
    return found == object.end() ? nullptr : &*found;
}

/// Empty if the object has no such attribute.
std::string displayed(const ShownObject& object, std::string_view keyword) {
    const ShownAttribute* shown = find_shown(object, keyword);
    return shown == nullptr ? std::string{} : displayed_value(*shown);
}

std::string_view noun_of(Kind kind) {
    switch (objects::family_of(kind)) {
        case Family::channel:
        case Family::client_channel:
            return "CHANNEL";
        case Family::authentication:
            return "AUTHINFO";
        default:
            return objects::keyword_of(kind);
    }
}

/// Whether it was made by an application, and means nothing without that.
bool is_applications(const ShownObject& object, Kind kind) {
    if (kind == Kind::local_queue) {
        return displayed(object, "DEFTYPE") == "TEMPDYN" ||
               (displayed(object, "DEFTYPE") == "PERMDYN" &&
                displayed(object, "QUEUE").starts_with("SYSTEM.MANAGED."));
    }
    return kind == Kind::subscription && displayed(object, "SUBTYPE") != "ADMIN";
}

std::string authority_record(const ShownObject& record) {
    const std::string authorities = displayed(record, "AUTHLIST");
    return fmt::format("SET AUTHREC{0}PROFILE({1}){0}{2}({3}){0}OBJTYPE({4}){0}AUTHADD({5})\n",
                       next_line, in_quotes(displayed(record, "PROFILE")),
                       displayed(record, "ENTTYPE"), in_quotes(displayed(record, "ENTITY")),
                       displayed(record, "OBJTYPE"), authorities.empty() ? "NONE" : authorities);
}

class Speller {
public:
    Speller(const engine::QueueManager& queue_manager, const ShownObject& object, Form form)
        : object_(object),
          kind_(kind_of(object)),
          form_(form),
          stock_(kind_ == Kind::queue_manager
                     ? objects::default_objects(queue_manager.name().view()).front()
                     : Definition{kind_, {}}),
          template_(
              objects::template_of(kind_).empty()
                  ? nullptr
                  : queue_manager.stored(objects::family_of(kind_), objects::template_of(kind_))) {}

    [[nodiscard]] std::string command() const {
        const std::string name = in_quotes(displayed_value(object_.front()));
        switch (kind_) {
            case Kind::queue_manager:
                return fmt::format("ALTER QMGR{}FORCE\n", attributes());
            case Kind::cluster_queue:
            case Kind::cluster_topic:
                return {};  // It is for its owner to define.
            case Kind::authority_record:
                return authority_record(object_);
            case Kind::channel_rule:
            case Kind::policy:
                return fmt::format("SET {}({}){}ACTION(REPLACE)\n", noun_of(kind_), name,
                                   attributes());
            default:
                return is_applications(object_, kind_)
                           ? std::string{}
                           : fmt::format("DEFINE {}({}){}REPLACE\n", noun_of(kind_), name,
                                         attributes());
        }
    }

private:
    /// Each on a line of its own, and then the start of another line.
    [[nodiscard]] std::string attributes() const {
        std::string text = " +\n";
        for (const ShownAttribute& shown : object_) {
            if (!is_written(shown)) {
                continue;
            }
            const bool is_hidden =
                shown.attribute->type == objects::Type::secret && !displayed_value(shown).empty();
            for (const std::string& parameter : parameters_for(shown)) {
                text += fmt::format("{}  {} +\n", is_hidden ? '*' : ' ', parameter);
            }
        }
        return text + "   ";
    }

    [[nodiscard]] std::vector<std::string> parameters_for(const ShownAttribute& shown) const {
        if (shown.attribute->type == objects::Type::name_list) {
            // IBM's runmqsc takes lines of 2,048 characters at most.
            return absl::StrSplit(absl::StrReplaceAll(as_parameter(shown), {{",", "\n,"}}), '\n');
        }
        const auto* const names = std::get_if<std::vector<std::string>>(&shown.value);
        if (kind_ != Kind::policy || names == nullptr) {
            return {as_parameter(shown)};
        }
        std::vector<std::string> each(names->size());
        std::ranges::transform(*names, each.begin(), [&](const std::string& name) {
            return as_parameter({shown.attribute, name});
        });
        return each;
    }

    [[nodiscard]] bool is_written(const ShownAttribute& shown) const {
        const objects::Attribute& attribute = *shown.attribute;
        if (attribute.access != Access::settable) {
            return attribute.access == Access::subtype &&
                   objects::family_of(kind_) != Family::queue;
        }
        if (kind_ == Kind::subscription && displayed(object_, "DESTCLAS") == "MANAGED" &&
            attribute.keyword.starts_with("DEST") && attribute.keyword != "DESTCLAS") {
            return false;
        }
        // A subscription's DESTCORL is made up if it is not given, a channel may have to be given
        // the next two, and a rule has no template.
        if (attribute.selector == MQBACF_DESTINATION_CORREL_ID ||
            attribute.selector == MQCACH_CONNECTION_NAME ||
            attribute.selector == MQCACH_XMIT_Q_NAME || kind_ == Kind::channel_rule) {
            return true;
        }
        return (form_ == Form::full_script && !objects::is_quoins_own(attribute)) ||
               !goes_without_saying(shown);
    }

    /// The script sets the template too, perhaps before this object and perhaps after it.
    [[nodiscard]] bool goes_without_saying(const ShownAttribute& shown) const {
        const objects::Selector selector = shown.attribute->selector;
        return shown.value == stock_.value(selector) &&
               (template_ == nullptr || template_->kind() != kind_ ||
                shown.value == template_->value(selector));
    }

    const ShownObject& object_;
    Kind kind_;
    Form form_;
    Definition stock_;
    const Definition* template_;
};

}  // namespace

std::string as_script(const engine::QueueManager& queue_manager, const Shown& shown, Form form) {
    std::string text;
    for (const ShownObject& object : shown.objects) {
        text += Speller{queue_manager, object, form}.command();
    }
    return text;
}

}  // namespace quoin::admin::mqsc
