// Which points a run measures.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sizing/measuring/point.hpp"

namespace quoin::sizing {

/// As the user wrote them. A list that is empty means the usual ones.
struct SurveyChoices {
    std::vector<std::string> patterns;
    std::vector<std::string> sizes;
    std::optional<std::string> content;
    std::optional<std::string> persistence;

    // For a user's flow.
    std::optional<std::string> flow_file;
    std::string flow_name;
    std::vector<std::string> message_files;
    bool is_jms = false;
    // Each is `NAME=VALUE`.
    std::vector<std::string> answers;
    std::vector<std::string> properties;
    std::vector<std::string> headers;
    std::vector<std::string> query;
};

struct Survey {
    /// Those that a sum would combine are neighbours, since a machine's speed drifts.
    std::vector<Point> points;
    /// What a user's flow does outside the private queue manager, such as `calls web services`.
    std::vector<std::string> real_effects;
};

Result<Survey> plan_survey(const SurveyChoices& choices);

/// Such as `routing, 2 kB, XML, persistent`.
std::string describe(const Point& point);

}  // namespace quoin::sizing
