#include "flow/source.hpp"

#include <array>
#include <chrono>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "base/time.hpp"
#include "flow/descriptor_field.hpp"
#include "flow/failure.hpp"
#include "flow/variable_key.hpp"

namespace quoin::flow {
namespace {

using document::Json;
using document::JsonPointer;
using document::XPath;
using document::Yaml;
using Piece = std::optional<std::string>;

constexpr std::array<std::string_view, 10> named_kinds{"descriptor", "property", "xpath", "json",
                                                       "variable",   "header",   "query", "http",
                                                       "soap",       "error"};

Source descriptor_source(const DescriptorField* field) {
    return [field](const Job& job) -> Piece { return field_text(*field, job.message.descriptor); };
}

Source property_source(const std::string& name) {
    return [name](const Job& job) -> Piece {
        const message::PropertyValue* value = job.message.properties.find(name);
        if (value == nullptr || std::holds_alternative<std::monostate>(*value)) {
            return std::nullopt;
        }
        const bool* truth = std::get_if<bool>(value);
        return truth != nullptr ? Json::boolean(*truth).text : message::to_text(*value);
    };
}

Source xpath_source(const XPath& path) {
    return [path](const Job& job) {
        return value_or_fail(path.text(job.message.body.xml()), Failure::Blame::flow);
    };
}

Source json_source(const JsonPointer& pointer) {
    return [pointer](const Job& job) -> Piece {
        const Json* value = pointer.find(job.message.body.json());
        if (value == nullptr || value->kind == Json::Kind::null) {
            return std::nullopt;
        }
        const bool is_nested =
            value->kind == Json::Kind::array || value->kind == Json::Kind::object;
        return is_nested ? value->write() : value->text;
    };
}

Source variable_source(const std::string& key) {
    return [key](const Job& job) {
        const auto found = job.variables.find(key);
        return found == job.variables.end() ? std::nullopt : Piece{found->second};
    };
}

Source nameless_source(std::string_view kind, const Scope& scope) {
    if (kind == "body") {
        return [](const Job& job) { return Piece{job.message.body.text()}; };
    }
    if (kind == "flow") {
        return [name = scope.flow_name](const Job&) { return Piece{name}; };
    }
    if (kind == "time") {
        return [](const Job&) { return Piece{present_time()}; };
    }
    return {};
}

}  // namespace

std::string present_time() {
    const CalendarTime now = calendar_time(
        std::chrono::time_point_cast<WallTime::duration>(std::chrono::system_clock::now()));
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:02}Z", now.year, now.month, now.day,
                       now.hour, now.minute, now.second, now.hundredth);
}

std::span<const std::string_view> source_kinds() {
    return named_kinds;
}

Source read_source(std::string_view kind, const std::string& name, const Yaml& place,
                   const Scope& scope) {
    const std::string word = absl::AsciiStrToLower(std::string{kind});
    if (Source source = nameless_source(word, scope); source && name.empty()) {
        return source;
    }
    if (std::ranges::count(named_kinds, word) == 0) {
        place.reject(fmt::format(
            "'{}' is no piece of a message: use descriptor:, property:, xpath:, json:, variable:, "
            "header:, query:, http:, soap:, error:, body, flow or time",
            kind));
    }
    if (word == "json") {
        return json_source(value_or_reject(JsonPointer::parse(name), place));
    }
    if (name.empty()) {
        place.reject(fmt::format("{0} needs a name, as in {0}:NAME", word));
    }
    if (word == "xpath") {
        return xpath_source(value_or_reject(XPath::compile(name, scope.namespaces), place));
    }
    if (word == "descriptor") {
        return descriptor_source(value_or_reject(find_descriptor_field(name), place));
    }
    if (word == "property") {
        return property_source(name);
    }
    return variable_source(read_variable_key(word, name, place, scope));
}

}  // namespace quoin::flow
