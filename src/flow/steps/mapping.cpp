// The step `map`, whose value is the shape of the JSON that it builds.

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "flow/room.hpp"
#include "flow/splitter.hpp"
#include "flow/steps/kinds.hpp"
#include "flow/steps/rewriting.hpp"

namespace quoin::flow {
namespace {

using document::Json;

/// It may change the job's body while it runs.
using Shape = std::function<Json(Job&, Room&)>;

Shape read_shape(const Yaml& value, const Builder& builder);

Shape constant_shape(const Json& value) {
    return [value](const Job&, Room& room) {
        room.use(value.text.size() + 1);
        return value;
    };
}

/// A value of the message's own JSON keeps its type.
Shape copying_shape(const Template::Hole& hole, const Yaml& place) {
    std::optional<Json> fallback;
    if (hole.fallback) {
        fallback = Json::parse(*hole.fallback).value_or(Json::string(*hole.fallback));
    }
    return [pointer = value_or_reject(document::JsonPointer::parse(hole.name), place), fallback,
            absence = hole.absence()](const Job& job, Room&) {
        const Json* found = pointer.find(job.message.body.json());
        if (found == nullptr && !fallback) {
            throw Failure{absence};
        }
        return found == nullptr || (found->kind == Json::Kind::null && fallback) ? *fallback
                                                                                 : *found;
    };
}

Shape read_scalar_shape(const Yaml& value, const Builder& builder) {
    if (value.is_plain && (value.text() == "true" || value.text() == "false")) {
        return constant_shape(Json::boolean(value.flag()));
    }
    if (const std::optional<Json> number =
            value.is_plain ? Json::number(value.text()) : std::nullopt) {
        return constant_shape(*number);
    }
    const Template text = builder.read_template(value);
    if (const Template::Hole* hole = text.sole_hole();
        hole != nullptr && document::is_same_word(hole->kind, "json")) {
        return copying_shape(*hole, value);
    }
    return [text](const Job& job, Room& room) {
        Json made = json_string_of(text.fill(job));
        room.use(made.text.size());
        return made;
    };
}

Json number_from(const std::string& text) {
    if (std::optional<Json> number = Json::number(text)) {
        return std::move(*number);
    }
    throw Failure{Failure::Blame::sender, fmt::format("'{:.100}' is not a number", text)};
}

Json boolean_from(const std::string& text) {
    const bool is_true = text == "true" || text == "1";
    if (!is_true && text != "false" && text != "0") {
        throw Failure{Failure::Blame::sender, fmt::format("'{:.100}' is not true or false", text)};
    }
    return Json::boolean(is_true);
}

Shape repeating_shape(const Splitter& split, const Shape& item) {
    return [split, item](Job& job, Room& room) {
        const Body whole = job.message.body;
        Json array = Json::array();
        const Parts parts = split(whole);
        for (std::size_t index = 0; index < parts.count; ++index) {
            job.message.body = parts.make(index);
            array.items.push_back(item(job, room));
        }
        job.message.body = whole;
        return array;
    };
}

Shape read_instruction(const Yaml& value, const Builder& builder) {
    const Fields fields{value, {"$number", "$boolean", "$each", "$map"}};
    const std::size_t kind = fields.one_of({"$number", "$boolean", "$each"});
    if (kind == 2) {
        return repeating_shape(read_splitter(fields.require("$each"), builder.scope()),
                               read_shape(fields.require("$map"), builder));
    }
    if (const Yaml* stray = fields.find("$map")) {
        stray->reject("$map goes with $each");
    }
    return [text = builder.read_template(value.items.front()),
            convert = kind == 0 ? number_from : boolean_from](const Job& job, Room& room) {
        const std::string filled = text.fill(job);
        room.use(filled.size());
        return convert(std::string{absl::StripAsciiWhitespace(filled)});
    };
}

bool is_instruction(const Yaml& key) {
    return key.text() == "$number" || key.text() == "$boolean" || key.text() == "$each" ||
           key.text() == "$map";
}

Shape read_shape(const Yaml& value, const Builder& builder) {
    if (value.is_nothing()) {
        return constant_shape({});
    }
    if (value.is_scalar()) {
        return read_scalar_shape(value, builder);
    }
    if (std::ranges::any_of(value.keys, is_instruction)) {
        return read_instruction(value, builder);
    }
    Json empty = value.is_map() ? Json::object() : Json::array();
    for (const Yaml& key : value.keys) {
        empty.names.push_back(key.text());
    }
    std::vector<Shape> parts;
    parts.reserve(value.items.size());
    for (const Yaml& item : value.items) {
        parts.push_back(read_shape(item, builder));
    }
    return [empty, parts = std::move(parts)](Job& job, Room& room) {
        Json made = empty;
        made.items.reserve(parts.size());
        for (const Shape& part : parts) {
            made.items.push_back(part(job, room));
        }
        return made;
    };
}

}  // namespace

std::unique_ptr<Step> read_map(const Yaml& value, Builder& builder) {
    if (value.is_nothing()) {
        value.reject("map needs the shape of the JSON that it is to make");
    }
    return std::make_unique<Rewriting>(
        [shape = read_shape(value, builder), limit = builder.flow().size_limit](Job& job) {
            Room room{limit};
            return Body{shape(job, room)};
        });
}

}  // namespace quoin::flow
