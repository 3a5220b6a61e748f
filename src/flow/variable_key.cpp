#include "flow/variable_key.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "flow/web/content.hpp"
#include "flow/web/entrance.hpp"

namespace quoin::flow {
namespace {

constexpr std::string_view header_part = "header:";

/// With its letter case as the job has it.
std::string spelling_of(const std::string& kind, const std::string& name,
                        const document::Yaml& place) {
    const auto one_of = [&](std::initializer_list<std::string_view> words) -> std::string {
        const document::Yaml word{document::Yaml::Kind::scalar, place.position, name};
        return std::string{std::data(words)[word.choice(words)]};
    };
    std::string lower = absl::AsciiStrToLower(name);
    const bool names_header = lower.starts_with(header_part) && lower != header_part;
    if (kind == "http") {
        return names_header ? lower
                            : one_of({"method", "path", "subpath", "status", "header:NAME"});
    }
    if (kind == "soap") {
        return names_header ? std::string{header_part} + name.substr(header_part.size())
                            : one_of({"version", "action", "operation", "header:NAME"});
    }
    if (kind == "error") {
        return one_of({"cause", "step"});
    }
    return kind == "header" ? lower : name;
}

/// What follows the prefix. Empty if the key has another.
std::string_view name_after(std::string_view prefix, std::string_view key) {
    return key.starts_with(prefix) ? key.substr(prefix.size()) : "";
}

std::string_view need_in_service(const std::string& key, const WebEntrance& entrance) {
    if (key.starts_with("soap:") && entrance.protocol != WebEntrance::Protocol::soap) {
        return "needs a flow from soap";
    }
    if (const std::string block{name_after("soap:header:", key)};
        !block.empty() && std::ranges::none_of(entrance.understood, [&](const std::string& each) {
            return each.ends_with('}' + block);
        })) {
        return "needs that block among those that the service understands";
    }
    if (web::is_credential(name_after(header_part, key)) && !entrance.keeps_credentials) {
        return "needs `credentials: true`";
    }
    return {};
}

/// Why the flow can never have the piece. Empty if it can.
std::string_view objection_to_key(const std::string& key, const Scope& scope) {
    if (key.starts_with("error:")) {
        return scope.is_on_error ? "" : "is only for on_error";
    }
    if (web::is_credential(name_after("http:header:", key))) {
        return "is a credential, which a call does not keep";
    }
    if (key.starts_with("variable:") || key == "http:status" || key.starts_with("http:header:")) {
        return {};
    }
    if (scope.reads_queue) {
        return "is part of a web request, but this flow reads a queue";
    }
    return scope.entrance != nullptr ? need_in_service(key, *scope.entrance) : "";
}

}  // namespace

std::string read_variable_key(const std::string& kind, const std::string& name,
                              const document::Yaml& place, const Scope& scope) {
    std::string key = kind + ':' + spelling_of(kind, name, place);
    if (const std::string_view objection = objection_to_key(key, scope); !objection.empty()) {
        place.reject(key + ' ' + std::string{objection});
    }
    return key;
}

}  // namespace quoin::flow
