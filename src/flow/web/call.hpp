// An HTTP call from a flow.
#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "http/message.hpp"

namespace quoin::flow {

inline bool carries_body(const std::string& method) {
    return method == "POST" || method == "PUT" || method == "PATCH";
}

struct WebRequest {
    std::string method;
    std::string url;
    std::vector<http::Field> headers;
    std::string body;
    std::chrono::milliseconds timeout;
    /// Of the reply's body.
    std::size_t size_limit;
    /// The certificates to trust. If it is empty, they are the system's.
    std::string ca_file = {};
    /// The title of the step that makes it.
    std::string step = {};
};

struct WebReply {
    int status = 200;
    /// Their names are in lower case.
    std::vector<http::Field> headers;
    std::string body;
};

class WebCaller {
public:
    virtual ~WebCaller() = default;

    /// Throws Outage if nothing was sent, and Failure if it may have been.
    virtual WebReply call(const WebRequest& request) = 0;
};

/// It keeps its connections open, and serves one thread at a time. Throws Outage.
std::unique_ptr<WebCaller> make_web_caller();

}  // namespace quoin::flow
