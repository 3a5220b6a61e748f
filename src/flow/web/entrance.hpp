// The HTTP or SOAP service in front of a flow: how requests become jobs, and their ends responses.
// It does no I/O, and serves any thread.
#pragma once

#include <cstdint>
#include <string>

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
    std::string path;
};

/// Takes the value under `http` or `soap`. Throws a Mistake.
WebEntrance read_entrance(const document::Yaml& value, WebEntrance::Protocol protocol,
                          const Builder& builder);

/// A request that the entrance would take, for a trial to fill in.
http::Request plain_request(const WebEntrance& entrance);

/// Sets the job's `original`, `message` and `variables`. If it throws Failure, it has still set the
/// variables that `fault_for` needs.
void admit(const WebEntrance& entrance, const http::Request& request, std::string body, Job& job);

/// Without an answer it says that the request was accepted. Throws Failure.
http::Response response_for(const WebEntrance& entrance, const Variables& variables,
                            const Answer* answer);

http::Response fault_for(const WebEntrance& entrance, const Variables& variables,
                         const Failure& failure);

}  // namespace quoin::flow
