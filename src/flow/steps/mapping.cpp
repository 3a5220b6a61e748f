// The step `map`, whose value is the shape of the JSON that it builds.

#include <fmt/core.h>

#include "base/trimming.hpp"
#include "document/translation.hpp"
#include "flow/room.hpp"
#include "flow/splitter.hpp"
#include "flow/steps/kinds.hpp"
#include "flow/steps/rewriting.hpp"

namespace quoin::flow {
namespace {

using document::Json;

/// What one run of the step may still make.
struct Allowance {
    /// A value takes about 100 bytes of memory, however short it is when written.
    static constexpr std::size_t least_for_a_value = 16;
    /// Each part of an `$each` is dropped after its use, so parts cost only time.
    static constexpr std::size_t limits_for_parts = 32;

    explicit Allowance(std::size_t size_limit)
        : result(size_limit), parts(size_limit, limits_for_parts) {}

    void charge(const Json& value) {
        std::size_t bytes = std::max(value.text.size(), least_for_a_value);
        for (const std::string& name : value.names) {
            bytes += name.size();
        }
        result.use(bytes);
        for (const Json& item : value.items) {
            charge(item);
        }
    }

    Room result;
    Room parts;
};

/// It may change the job's body while it runs.
using Shape = std::function<Json(Job&, Allowance&)>;

Shape read_shape(const Yaml& value, const Builder& builder);

/// Whatever `make` gives is charged, before it is copied.
Shape charged_shape(const auto& make) {
    return [make](const Job& job, Allowance& allowance) -> Json {
        decltype(auto) value = make(job);
        allowance.charge(value);
        return value;
    };
}

Shape constant_shape(const Json& value) {
    return charged_shape([value](const Job&) { return value; });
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
        return charged_shape(std::bind_front(&JsonPiece::find, JsonPiece{*hole, value}));
    }
    return charged_shape([text](const Job& job) { return json_string_of(text.fill(job)); });
}

Shape converting_shape(const Template& text, bool is_number) {
    return charged_shape([text, is_number](const Job& job) {
        const std::string filled = text.fill(job);
        const std::string_view word = trimmed(filled);
        std::optional<Json> value =
            is_number ? document::number_from_xml(word) : document::boolean_from_xml(word);
        if (!value) {
            throw Failure{
                Failure::Blame::sender,
                fmt::format("'{:.100}' is not {}", word, is_number ? "a number" : "true or false")};
        }
        return std::move(*value);
    });
}

Shape repeating_shape(const Splitter& split, const Shape& item) {
    return [split, item](Job& job, Allowance& allowance) {
        const Body whole = job.message.body;
        Json array = Json::array();
        allowance.charge(array);
        const Parts parts = split(whole);
        for (std::size_t index = 0; index < parts.count; ++index) {
            job.message.body = parts.make(index, allowance.parts);
            array.items.push_back(item(job, allowance));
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
    return converting_shape(builder.read_template(value.items.front()), kind == 0);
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
    return [empty, parts = std::move(parts)](Job& job, Allowance& allowance) {
        allowance.charge(empty);
        Json made = empty;
        made.items.reserve(parts.size());
        for (const Shape& part : parts) {
            made.items.push_back(part(job, allowance));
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
            Allowance allowance{limit};
            return Body{shape(job, allowance)};
        });
}

}  // namespace quoin::flow
