#include "sizing/measuring/survey.hpp"

#include <algorithm>
#include <set>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "document/quantities.hpp"
#include "document/text_file.hpp"
#include "flow/flow_file.hpp"
#include "sizing/measuring/itinerary.hpp"
#include "sizing/measuring/must.hpp"
#include "sizing/measuring/orders.hpp"
#include "sizing/patterns.hpp"
#include "sizing/quantities.hpp"

namespace quoin::sizing {
namespace {

bool is_pattern(std::string_view name) {
    return std::ranges::count(pattern_names(), name) > 0;
}

/// An option may be repeated, or hold a list.
std::vector<std::string> listed_words(const std::vector<std::string>& options) {
    std::vector<std::string> words;
    for (const std::string& option : options) {
        for (const auto word : absl::StrSplit(option, ',')) {
            words.push_back(absl::AsciiStrToLower(absl::StripAsciiWhitespace(word)));
        }
    }
    return words;
}

std::vector<std::string> chosen_patterns(const SurveyChoices& choices) {
    const std::vector<std::string> words = listed_words(choices.patterns);
    if (const auto stray = std::ranges::find_if_not(words, is_pattern); stray != words.end()) {
        throw std::runtime_error{fmt::format("there is no pattern '{}'. The patterns are {}",
                                             *stray, fmt::join(pattern_names(), ", "))};
    }
    std::vector<std::string> patterns;
    for (const std::string_view name : pattern_names()) {
        if (words.empty() ? !choices.flow_file : std::ranges::count(words, name) > 0) {
            patterns.emplace_back(name);
        }
    }
    return patterns;
}

std::set<std::size_t> chosen_sizes(const SurveyChoices& choices) {
    std::set<std::size_t> sizes;
    for (const std::string& word : listed_words(choices.sizes)) {
        const std::size_t size = must(document::parse_size(word));
        if (size < smallest_order || size > largest_order) {
            throw std::runtime_error{fmt::format("--size must be from {} to {}, and {} is not",
                                                 document::size_text(smallest_order),
                                                 document::size_text(largest_order), word)};
        }
        sizes.insert(size);
    }
    constexpr std::size_t kilobyte = 1024;
    return sizes.empty() ? std::set<std::size_t>{256, 2 * kilobyte, 20 * kilobyte, 200 * kilobyte,
                                                 2 * kilobyte * kilobyte}
                         : sizes;
}

std::vector<Content> chosen_contents(const std::string& value) {
    if (absl::AsciiStrToLower(value) == "both") {
        return {Content::xml, Content::not_xml};
    }
    if (const Result<Content> content = parse_content(value)) {
        return {*content};
    }
    throw std::runtime_error{
        fmt::format("--content takes xml, non-xml, json or both, not '{}'", value)};
}

std::vector<bool> chosen_persistences(const SurveyChoices& choices) {
    const std::string given = absl::AsciiStrToLower(choices.persistence.value_or("both"));
    if (given == "both") {
        return {false, true};
    }
    if (given != "persistent" && given != "non-persistent") {
        throw std::runtime_error{
            fmt::format("--persistence takes persistent, non-persistent or both, not '{}'", given)};
    }
    return {given == "persistent"};
}

void add_patterns(Survey& survey, const SurveyChoices& choices) {
    const std::vector<std::string> patterns = chosen_patterns(choices);
    for (const std::size_t size : chosen_sizes(choices)) {
        for (const Content content : chosen_contents(choices.content.value_or("both"))) {
            for (const bool is_persistent : chosen_persistences(choices)) {
                for (const std::string& pattern : patterns) {
                    if (pattern != "soap" || content == Content::xml) {
                        survey.points.push_back({pattern, content, size, is_persistent});
                    }
                }
            }
        }
    }
}

std::vector<http::Field> named_values(std::string_view option,
                                      const std::vector<std::string>& texts) {
    std::vector<http::Field> fields;
    for (const std::string& text : texts) {
        // The URL of an answer may have a query.
        const std::size_t sign = option == "--answer" ? text.rfind('=') : text.find('=');
        if (sign == 0 || sign == std::string::npos) {
            throw std::runtime_error{
                fmt::format("{} {} needs a name, = and a value", option, text)};
        }
        fields.push_back({text.substr(0, sign), text.substr(sign + 1)});
    }
    return fields;
}

std::string read_message_file(const std::string& path) {
    return must(document::read_file(path, flow::Flow::largest_size_limit));
}

/// It lacks a body and a persistence.
Workload users_workload(const SurveyChoices& choices) {
    Workload workload{.path = std::filesystem::absolute(*choices.flow_file),
                      .flow = choices.flow_name,
                      .is_bare = choices.message_files.empty(),
                      .is_jms = choices.is_jms,
                      .properties = named_values("--property", choices.properties),
                      .headers = named_values("--header", choices.headers),
                      .query = named_values("--query", choices.query)};
    for (const auto& [name, path] : named_values("--answer", choices.answers)) {
        workload.back_ends[name] = read_message_file(path);
    }
    return workload;
}

std::vector<std::string> users_bodies(const SurveyChoices& choices) {
    std::vector<std::string> bodies;
    for (const std::string& path : choices.message_files) {
        if (bodies.emplace_back(read_message_file(path)).empty()) {
            throw std::runtime_error{path + " is empty, and a report has no row for that size"};
        }
    }
    if (choices.message_files.empty()) {
        for (const std::size_t size : chosen_sizes(choices)) {
            for (const Content content : chosen_contents(choices.content.value_or("xml"))) {
                bodies.push_back(make_order(content, size));
            }
        }
    }
    return bodies;
}

/// A web service's messages are as persistent as its file says.
std::vector<bool> persistences_for(const flow::Flow& flow, const SurveyChoices& choices) {
    std::vector<bool> kinds = chosen_persistences(choices);
    if (flow.entrance) {
        std::erase(kinds, !flow.entrance->is_persistent);
    }
    if (kinds.empty()) {
        throw std::runtime_error{
            "--persistence contradicts the flow. For a web service, `persistent` in the file "
            "decides"};
    }
    return kinds;
}

void add_users_flow(Survey& survey, const SurveyChoices& choices) {
    const flow::FlowFile file = must(flow::FlowFile::read(*choices.flow_file));
    const flow::Flow& flow = *must(file.find(choices.flow_name));
    // Under a pattern's name it would replace that pattern, and spoil the sums.
    const std::string name =
        (is_pattern(absl::AsciiStrToLower(flow.name)) ? "own-" : "") + flow.name;
    Workload workload = users_workload(choices);
    std::set<std::string> rows;
    for (std::string& body : users_bodies(choices)) {
        const bool is_xml = flow::Body::of_bytes(body).language() == flow::Language::xml;
        workload.body = std::move(body);
        for (const bool is_persistent : persistences_for(flow, choices)) {
            workload.is_persistent = is_persistent;
            const Point& point =
                survey.points.emplace_back(Point{name, is_xml ? Content::xml : Content::not_xml,
                                                 workload.body.size(), is_persistent, workload});
            if (!rows.insert(describe(point)).second) {
                throw std::runtime_error{"two messages would share the row " + describe(point)};
            }
            if (const auto itinerary = plan_itinerary(flow, workload); !itinerary) {
                throw std::runtime_error{describe(point) + ": " + itinerary.error().message};
            }
        }
    }
    if (flow.calls_web) {
        survey.real_effects.emplace_back("calls its web services");
    }
    for (const flow::LogTarget* target : flow.logs) {
        survey.real_effects.push_back("logs to " + target->title());
    }
}

bool has_options_of_a_flow(const SurveyChoices& choices) {
    return !choices.flow_name.empty() || !choices.message_files.empty() || choices.is_jms ||
           !choices.answers.empty() || !choices.properties.empty() || !choices.headers.empty() ||
           !choices.query.empty();
}

}  // namespace

Result<Survey> plan_survey(const SurveyChoices& choices) {
    if (!choices.flow_file && has_options_of_a_flow(choices)) {
        return fail(
            "--name, --message, --jms, --answer, --property, --header and --query need --flow");
    }
    if (!choices.message_files.empty() && choices.patterns.empty() &&
        (!choices.sizes.empty() || choices.content)) {
        return fail("a --message has its own size and content, so leave out --size and --content");
    }
    Survey survey;
    try {
        add_patterns(survey, choices);
        if (choices.flow_file) {
            add_users_flow(survey, choices);
        }
    } catch (const std::runtime_error& error) {
        return fail(error.what());
    }
    if (survey.points.empty()) {
        return fail("there is nothing to measure, since SOAP is always XML");
    }
    return survey;
}

std::string describe(const Point& point) {
    return fmt::format("{}, {}, {}, {}", point.pattern, document::size_text(point.size),
                       point.content == Content::xml ? "XML" : "not XML",
                       point.is_persistent ? "persistent" : "non-persistent");
}

}  // namespace quoin::sizing
