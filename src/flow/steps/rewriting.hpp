// A step that gives the message a new body.
#pragma once

#include <functional>
#include <ranges>
#include <utility>

#include "base/escaping.hpp"
#include "flow/step.hpp"

namespace quoin::flow {

/// Throws Failure rather than lose a byte.
inline document::Json json_string_of(std::string text) {
    for (const auto run : std::views::split(text, '\0')) {
        if (!is_text({run.begin(), run.end()})) {
            throw Failure{Failure::Blame::sender, "a piece of the message is not text in UTF-8"};
        }
    }
    return document::Json::string(std::move(text));
}

class Rewriting final : public Step {
public:
    explicit Rewriting(std::function<Body(Job&)> make) : make_(std::move(make)) {}

    const Step* run(Job& job) const override {
        job.message.replace_body(make_(job));
        return next;
    }

private:
    std::function<Body(Job&)> make_;
};

}  // namespace quoin::flow
