#include "channel/distribution.hpp"

#include <algorithm>
#include <span>

#include "channel/translation.hpp"

namespace quoin::channel {
namespace {

using Results = std::span<const engine::DestinationResult>;

wire::Response response_to(const engine::DestinationResult& result) {
    if (!result.outcome) {
        return {MQCC_FAILED, result.outcome.error().reason};
    }
    return {*result.outcome == Reason::none ? MQCC_OK : MQCC_WARNING, *result.outcome};
}

bool has_succeeded(const engine::DestinationResult& result) {
    return result.outcome.has_value();
}

/// For an MQOD or an MQPMO.
void fill_responses(auto& structure, Results results) {
    const auto successes = std::ranges::count_if(results, has_succeeded);
    structure.known_destinations = static_cast<std::int32_t>(successes);
    structure.invalid_destinations = static_cast<std::int32_t>(std::ssize(results) - successes);
    const std::size_t count = std::min(results.size(), structure.responses.size());
    std::ranges::transform(results.first(count), structure.responses.begin(), response_to);
}

Outcome<Reason> verdict_on(Results results) {
    const wire::Response first = response_to(results.front());
    if (std::ranges::all_of(results, [&](const auto& it) { return response_to(it) == first; })) {
        return results.front().outcome;
    }
    if (std::ranges::any_of(results, has_succeeded)) {
        return Reason::multiple_reasons;
    }
    return refuse(Reason::multiple_reasons,
                  "every destination failed, for the reasons in the response records; at the "
                  "first, " +
                      results.front().outcome.error().explanation);
}

}  // namespace

Outcome<Reason> fill_for_list(wire::ObjectDescriptor& object, const engine::Opened& opened) {
    fill_responses(object, opened.destinations);
    return verdict_on(opened.destinations);
}

Outcome<Reason> fill_for_list(wire::PutCall& call, const engine::Accepted& accepted) {
    const Results results = accepted.destinations;
    fill(call, accepted);
    fill_responses(call.options, results);
    std::vector<message::PutRecord>& records = call.options.records.records;
    std::ranges::transform(results.first(std::min(results.size(), records.size())), records.begin(),
                           &engine::DestinationResult::record);
    return verdict_on(results);
}

Outcome<Reason> fill_for_list(wire::PutOneCall& call, const engine::Accepted& accepted) {
    fill_responses(call.object, accepted.destinations);
    return fill_for_list(call.put, accepted);
}

}  // namespace quoin::channel
