#include "sizing/measuring/inputs.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "base/escaping.hpp"
#include "base/names.hpp"
#include "flow/web/content.hpp"
#include "flow/web/soap.hpp"
#include "net/address.hpp"
#include "sizing/measuring/must.hpp"
#include "sizing/measuring/players.hpp"

namespace quoin::sizing {
namespace {

bool is_soap_service(const flow::Flow& flow) {
    return flow.entrance && flow.entrance->protocol == flow::WebEntrance::Protocol::soap;
}

/// Those of IBM's JMS client, and two of the sort that applications add.
void add_jms_properties(message::PropertySet& properties, const flow::Flow& flow,
                        bool is_persistent) {
    properties.set("mcd.Msd", std::string{"jms_text"});
    properties.set("jms.Dst", "queue:///" + flow.input_queue);
    properties.set("jms.Rto", fmt::format("queue:///{}", senders_reply_queue));
    properties.set("jms.Tms", std::string{"1893553445060"});
    properties.set("jms.Dlv", std::string{is_persistent ? "2" : "1"});
    properties.set("SalesChannel", std::string{"web"});
    properties.set("Attempt", std::int32_t{1});
}

std::string origin_of_entrance(const flow::WebEntrance& entrance) {
    const net::Address address = must(net::Address::parse(entrance.address, entrance.port));
    if (address.host() == "0.0.0.0" || address.host() == "::") {
        return fmt::format("http://{}:{}", address.is_version_6() ? "[::1]" : "127.0.0.1",
                           entrance.port);
    }
    return "http://" + address.text();
}

}  // namespace

flow::Message message_for(const flow::Flow& flow, const Workload& workload) {
    kit::Message whole{workload.is_bare && is_soap_service(flow)
                           ? flow::soap::wrap(flow::soap::Version::v1_1, workload.body)
                           : workload.body};
    whole.descriptor.MsgType = MQMT_REQUEST;
    whole.descriptor.Persistence = workload.is_persistent ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
    pad_into(whole.descriptor.ReplyToQ, senders_reply_queue);
    if (!is_text(whole.body)) {
        pad_into(whole.descriptor.Format, MQFMT_NONE);
    }
    flow::Message message = flow::Message::unpack(std::move(whole));
    if (workload.is_jms) {
        add_jms_properties(message.properties, flow, workload.is_persistent);
    }
    for (const auto& [name, value] : workload.properties) {
        message.properties.set(name, value);
    }
    return message;
}

http::Request request_for(const flow::Flow& flow, const Workload& workload) {
    http::Request request = flow::plain_request(*flow.entrance);
    request.query = workload.query;
    for (const auto& [name, value] : workload.headers) {
        request.headers.push_back({absl::AsciiStrToLower(name), value});
    }
    if (!request.header("content-type")) {
        const flow::Language language = flow::Body::of_bytes(workload.body).language();
        request.headers.push_back(
            {"content-type", language == flow::Language::xml    ? "text/xml; charset=utf-8"
                             : language == flow::Language::json ? "application/json"
                             : is_text(workload.body)           ? "text/plain; charset=utf-8"
                                                                : "application/octet-stream"});
    }
    return request;
}

flow::WebRequest call_of(const flow::Flow& flow, const http::Request& request,
                         const flow::Message& message) {
    std::string url = origin_of_entrance(*flow.entrance);
    for (const std::string& part : request.path) {
        url += '/' + flow::web::percent_encode(part);
    }
    url += request.path.empty() ? "/" : "";
    char separator = '?';
    for (const auto& [name, value] : request.query) {
        url += std::exchange(separator, '&') + flow::web::percent_encode(name) + '=' +
               flow::web::percent_encode(value);
    }
    return {.method = request.method,
            .url = url,
            .headers = request.headers,
            .body = std::string{message.body.bytes()},
            .timeout = patience,
            .size_limit = flow::Flow::largest_size_limit};
}

}  // namespace quoin::sizing
