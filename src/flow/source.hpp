// The pieces of a message that a flow's file can name, such as `xpath:/order/@id`. docs/flows.md
// lists them. The readers throw a Mistake at `place`.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "document/xpath.hpp"
#include "document/yaml.hpp"
#include "flow/job.hpp"

namespace quoin::flow {

struct WebEntrance;

/// What the expressions of one flow may refer to.
struct Scope {
    std::string flow_name;
    document::Namespaces namespaces;
    // Neither is set if `from` has a mistake.
    const WebEntrance* entrance = nullptr;
    bool reads_queue = false;
    bool is_on_error = false;
};

/// Gives nothing if the message has no such piece. Throws Failure if its body cannot be parsed.
using Source = std::function<std::optional<std::string>(const Job&)>;

/// In ISO 8601.
std::string present_time();

/// Those that take a name, such as `xpath`.
std::span<const std::string_view> source_kinds();

Source read_source(std::string_view kind, const std::string& name, const document::Yaml& place,
                   const Scope& scope);

template <typename T>
T value_or_reject(Result<T> result, const document::Yaml& place) {
    if (!result) {
        place.reject(result.error().message);
    }
    return std::move(*result);
}

}  // namespace quoin::flow
