// A step that gives the message a new body.
#pragma once

#include <functional>
#include <ranges>
#include <utility>

#include "base/escaping.hpp"
#include "flow/step.hpp"
#include "flow/template.hpp"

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

/// The same for XML. It escapes nothing.
inline std::string xml_text_of(std::string text) {
    if (!document::fits_in_xml(text)) {
        throw Failure{Failure::Blame::sender,
                      "a piece of the message has bytes that XML cannot hold"};
    }
    return text;
}

/// The default of a hole that stands for a whole JSON value.
inline std::optional<document::Json> json_default_of(const Template::Hole& hole) {
    using document::Json;
    if (!hole.fallback) {
        return std::nullopt;
    }
    return Json::parse(*hole.fallback).value_or(Json::string(*hole.fallback));
}

/// A `json:` piece with the type that it has in the message.
class JsonPiece {
public:
    JsonPiece(const Template::Hole& hole, const document::Yaml& place)
        : pointer_(value_or_reject(document::JsonPointer::parse(hole.name), place)),
          fallback_(json_default_of(hole)),
          absence_(hole.absence()) {}

    [[nodiscard]] const document::Json& find(const Job& job) const {
        const document::Json* found = pointer_.find(job.message.body.json());
        if (fallback_ && (found == nullptr || found->kind == document::Json::Kind::null)) {
            return *fallback_;
        }
        if (found == nullptr) {
            throw Failure{absence_};
        }
        return *found;
    }

private:
    document::JsonPointer pointer_;
    std::optional<document::Json> fallback_;
    Failure absence_;
};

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
