// Every kind of step. Each function takes the value under the step's name, and throws a Mistake.
#pragma once

#include <memory>

#include "flow/builder.hpp"

namespace quoin::flow {

// changing.cpp
std::unique_ptr<Step> read_set(const Yaml& value, Builder& builder);

// routing.cpp
std::unique_ptr<Step> read_route(const Yaml& value, Builder& builder);
std::unique_ptr<Step> read_fail(const Yaml& value, Builder& builder);
std::unique_ptr<Step> read_discard(const Yaml& value, Builder& builder);

// transforming.cpp and mapping.cpp
std::unique_ptr<Step> read_parse(const Yaml& value, Builder& builder);
std::unique_ptr<Step> read_xslt(const Yaml& value, Builder& builder);
std::unique_ptr<Step> read_to_json(const Yaml& value, Builder& builder);
std::unique_ptr<Step> read_to_xml(const Yaml& value, Builder& builder);
std::unique_ptr<Step> read_body(const Yaml& value, Builder& builder);
std::unique_ptr<Step> read_map(const Yaml& value, Builder& builder);

// sending.cpp
std::unique_ptr<Step> read_put(const Yaml& value, Builder& builder);
std::unique_ptr<Step> read_publish(const Yaml& value, Builder& builder);
std::unique_ptr<Step> read_reply(const Yaml& value, Builder& builder);

// request.cpp and aggregate.cpp
std::unique_ptr<Step> read_request(const Yaml& value, Builder& builder);
std::unique_ptr<Step> read_aggregate(const Yaml& value, Builder& builder);

// calling.cpp
std::unique_ptr<Step> read_call(const Yaml& value, Builder& builder);

// logging.cpp
std::unique_ptr<Step> read_log(const Yaml& value, Builder& builder);

}  // namespace quoin::flow
