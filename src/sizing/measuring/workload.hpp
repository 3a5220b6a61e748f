// A flow and one message for it: what is measured for one row of a report.
#pragma once

#include <string>
#include <vector>

#include "flow/trial.hpp"
#include "http/message.hpp"

namespace quoin::sizing {

struct Workload {
    std::string path;
    /// Empty if the file has only one flow.
    std::string flow;
    flow::BackEnds back_ends = {};

    std::string body = {};
    /// Whether the body still needs an envelope, if the flow is a SOAP service.
    bool is_bare = true;
    bool is_persistent = false;
    /// Whether it has the headers that a JMS program gives a text message.
    bool is_jms = false;
    std::vector<http::Field> properties = {};
    /// For a flow that is a web service.
    std::vector<http::Field> headers = {};
    std::vector<http::Field> query = {};

    /// A pattern's output is known to the byte. That of a user's flow may hold the time, say.
    bool is_predictable = false;
};

}  // namespace quoin::sizing
