// The HTTP or SOAP service in front of a flow: how requests become jobs, and their ends responses.
// It does no I/O, and serves any thread.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "document/yaml.hpp"
#include "flow/failure.hpp"
#include "flow/job.hpp"
#include "http/message.hpp"

namespace quoin::flow {

class Builder;

struct WebEntrance {
    enum class Protocol : bool { http, soap };

    Protocol protocol = Protocol::http;
    std::string address = "127.0.0.1";
    std::uint16_t port = 0;
    /// A last part of `*` stands for whatever lies below.
    std::string path = "/";
    std::vector<std::string> methods = {"POST"};

    bool is_persistent = false;
    /// Whether Authorization and Cookie become variables, which a waiting flow keeps on a queue.
    bool keeps_credentials = false;
    /// For a whole request to be answered.
    std::chrono::milliseconds timeout = std::chrono::seconds{60};
    /// Of whole requests that have not been answered.
    std::size_t most_callers = 1000;

    /// The SOAP header blocks that the flow deals with, as `{namespace}name`.
    std::vector<std::string> understood;
    /// The text of the WSDL, cut wherever the service's address belongs. Empty if there is none.
    std::vector<std::string> wsdl;
};

/// Takes the value under `http` or `soap`. Throws a Mistake.
WebEntrance read_entrance(const document::Yaml& value, WebEntrance::Protocol protocol,
                          const Builder& builder);

/// A request that the entrance would take, for a trial to fill in. It has no Content-Type, so its
/// body is judged by its bytes.
http::Request plain_request(const WebEntrance& entrance);

/// Sets the job's `original`, `message` and `variables`. If it throws Failure, it has still set the
/// variables that `fault_for` needs.
void admit(const WebEntrance& entrance, const http::Request& request, std::string body, Job& job);

/// Without an answer it says that the request was accepted. Throws Failure.
http::Response response_for(const WebEntrance& entrance, const Variables& variables,
                            const Answer* answer);

http::Response fault_for(const WebEntrance& entrance, const Variables& variables,
                         const Failure& failure);

/// The fault for a request of which only the head is known.
http::Response refusal_for(const WebEntrance& entrance, const http::Request& request,
                           const http::Rejection& rejection);

}  // namespace quoin::flow
