// The step `set`: new values for the descriptor, properties and variables.

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "flow/addressing.hpp"
#include "flow/descriptor_field.hpp"
#include "flow/steps/kinds.hpp"
#include "message/correlation.hpp"
#include "message/folders.hpp"

namespace quoin::flow {
namespace {

using Assignment = std::function<void(Job&)>;

void assign_field(const DescriptorField& field, std::string_view text, Message& message) {
    MQMD changed = message.descriptor;
    if (const Result<void> done = set_field(field, changed, text); !done) {
        throw Failure{Failure::Blame::sender, done.error().message};
    }
    const convert::Form before{message.descriptor.CodedCharSetId, message.descriptor.Encoding};
    const convert::Form after{changed.CodedCharSetId, changed.Encoding};
    const bool was_text = message.is_text();
    message.descriptor = changed;
    forget_jms_copy(message, field.name);
    if (was_text && !before.writes_text_like(after)) {
        message.body = Body::of_text(transcode(message.body.text(), {utf8_ccsid}, after), after);
    } else if (!was_text && message.is_text()) {
        message.body = Body::of_text(std::string{message.body.bytes()}, after);
    }
}

Assignment read_field(const Yaml& name, const Yaml& value, const Builder& builder) {
    const DescriptorField* field = value_or_reject(find_descriptor_field(name.text()), name);
    if (field->name == "Version" || field->name == "BackoutCount") {
        name.reject(fmt::format("{} cannot be set", field->name));
    }
    const Template text = value.is_nothing() ? Template{} : builder.read_template(value);
    MQMD scratch{};
    if (const Result<void> fits = set_field(*field, scratch, text.start());
        !fits && text.is_constant()) {
        value.reject(fits.error().message);
    }
    return [field, text](Job& job) { assign_field(*field, text.fill(job), job.message); };
}

struct PropertyType {
    std::string_view name;
    MQLONG code;

    [[nodiscard]] Result<message::PropertyValue> value_of(std::string_view text) const {
        if (code == MQTYPE_BOOLEAN && (text == "true" || text == "false")) {
            return text == "true";
        }
        if (auto value = message::value_from_text(code, text)) {
            return std::move(*value);
        }
        return fail(fmt::format("'{:.100}' is not of type {}", text, name));
    }
};

/// A plain value has the first of these that it fits.
constexpr std::array property_types{
    PropertyType{"int32", MQTYPE_INT32},    PropertyType{"int64", MQTYPE_INT64},
    PropertyType{"double", MQTYPE_FLOAT64}, PropertyType{"boolean", MQTYPE_BOOLEAN},
    PropertyType{"string", MQTYPE_STRING},
};

PropertyType read_type(const Yaml* given, const Yaml& value) {
    if (given != nullptr) {
        std::array<std::string_view, property_types.size()> names;
        std::ranges::transform(property_types, names.begin(), &PropertyType::name);
        return property_types.at(given->choice(names));
    }
    const std::string& text = value.text();
    if (!value.is_plain || !(document::Json::number(text) || text == "true" || text == "false")) {
        return property_types.back();
    }
    const bool is_whole = text.find_first_of(".eE") == std::string::npos;
    return *std::ranges::find_if(property_types, [&](const PropertyType& type) {
        // A double would round a long identifier.
        return type.value_of(text) && !(is_whole && type.code == MQTYPE_FLOAT64);
    });
}

void assign_property(const std::string& name, message::PropertyValue value, Message& message) {
    if (name == "jms.Cid") {  // A JMS program would set the CorrelId to match.
        const CorrelationId identifier = message::correlation_id_for_text(message::to_text(value));
        copy_bytes(identifier.bytes,
                   std::as_writable_bytes(std::span{message.descriptor.CorrelId}));
    }
    message.properties.set(name, std::move(value));
}

Assignment read_property(const Yaml& key, const Yaml& value, const Builder& builder) {
    const std::string name = message::full_name(key.text());
    if (!message::is_writable_name(name)) {
        key.reject("a property cannot be called '" + key.text() + "'");
    }
    if (value.is_nothing()) {
        return [name](Job& job) { job.message.properties.erase(name); };
    }
    const Fields fields = long_form(value, {"value", "type"});
    const Yaml& content = main_option(value, fields, "value");
    const PropertyType type = read_type(fields.find("type"), content);
    const Template text = builder.read_template(content);
    if (text.is_constant()) {
        value_or_reject(type.value_of(text.start()), content);
    }
    return [name, type, text](Job& job) {
        assign_property(name, value_or_fail(type.value_of(text.fill(job)), Failure::Blame::sender),
                        job.message);
    };
}

Assignment read_variable(const Yaml& name, const Yaml& value, const Builder& builder) {
    const std::string key = "variable:" + name.text();
    if (value.is_nothing()) {
        return [key](Job& job) { job.variables.erase(key); };
    }
    return [key, text = builder.read_template(value)](Job& job) {
        job.variables.insert_or_assign(key, text.fill(job));
    };
}

class Set final : public Step {
public:
    Set(const Yaml& value, const Builder& builder) {
        constexpr std::array readers{read_field, read_property, read_variable};
        if (!value.is_map() || value.keys.empty()) {
            value.reject("set needs descriptor, property or variable, each with names and values");
        }
        // In the file's order, so that one value can use another.
        for (std::size_t part = 0; part < value.keys.size(); ++part) {
            const auto read =
                readers.at(value.keys[part].choice({"descriptor", "property", "variable"}));
            const Yaml& values = value.items[part];
            values.require_map();
            for (std::size_t index = 0; index < values.keys.size(); ++index) {
                assignments_.push_back(read(values.keys[index], values.items[index], builder));
            }
        }
    }

    const Step* run(Job& job) const override {
        for (const Assignment& assign : assignments_) {
            assign(job);
        }
        return next;
    }

private:
    std::vector<Assignment> assignments_;
};

}  // namespace

std::unique_ptr<Step> read_set(const Yaml& value, Builder& builder) {
    return std::make_unique<Set>(value, builder);
}

}  // namespace quoin::flow
