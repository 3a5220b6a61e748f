// One message on its way through a flow, and all that its steps want done.
//
// Steps do nothing to the world, except to call a web service. They add effects to the job, and
// whoever runs the flow makes those happen together, or shows them. So a step that fails leaves
// nothing to undo.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "flow/logging/target.hpp"
#include "flow/message.hpp"
#include "flow/web/call.hpp"
#include "http/message.hpp"

namespace quoin::flow {

class Junction;

/// Texts under the names by which a template asks for them: `variable:total`, `header:accept` (in
/// lower case), `query:id`, `http:method`, `soap:action`, `error:cause`.
using Variables = std::map<std::string, std::string, std::less<>>;

struct Put {
    /// A queue that the file names in full is part of the flow, so if it is full the flow waits.
    /// Any other was chosen by the message, and its faults are the message's.
    enum class Choice : std::uint8_t { by_flow, by_message, reply };

    std::string queue;
    std::string queue_manager;
    Choice choice = Choice::by_flow;
    Message message;
    /// Whether the message keeps the user and program that first put it.
    bool keeps_context = false;
};

struct Publication {
    std::string topic;
    Message message;
    bool is_retained = false;
    /// Whether the file names the topic in full.
    bool is_chosen_by_flow = true;
};

/// For a caller who came by HTTP or SOAP.
struct Answer {
    int status = 200;
    std::vector<http::Field> headers;
    Body body;
};

struct LogEntry {
    /// It lasts as long as the flow.
    const LogTarget* target;
    /// What the template gave, if the step has one.
    std::optional<std::string> text;
    Message message;
};

/// One of the requests for whose replies a job waits.
struct Leg {
    std::string name;
    /// Whether it is one of several that `for_each` made.
    bool is_repeated = false;
    Put request;
};

/// The job goes on at the junction, once each leg has its reply or the time is up.
struct Pause {
    const Junction* junction;
    std::vector<Leg> legs;
};

using Effect = std::variant<Put, Publication, Answer, LogEntry, Pause>;

struct Job {
    /// As it arrived. A reply goes to its sender.
    Message original;
    Message message;
    Variables variables;
    /// Makes the HTTP calls. It outlives the job.
    WebCaller* caller = nullptr;
    /// In the order of the steps.
    std::vector<Effect> effects = {};
    /// It has gone somewhere, even if there are no effects.
    bool is_delivered = false;
    bool is_discarded = false;
    /// For an answer whose step names none. In `on_error` it is the failure's.
    int http_status = 200;
};

}  // namespace quoin::flow
