// uses: flow
// Whatever a caller sends, the entrance admits it or gives a fault. Every SOAP response is a sound
// envelope, and every other fault is JSON. The input is a Content-Type, a line end, and a body.
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/invariant.hpp"
#include "flow/web/entrance.hpp"
#include "flow/web/soap.hpp"

namespace {

using namespace quoin;
using flow::WebEntrance;

void check_envelope(const http::Response& response) {
    const auto xml =
        document::Xml::parse(text_of(response.body.view()), document::Xml::Characters::utf8);
    invariant(xml && flow::soap::Envelope::open(xml->root()), "a SOAP response is an envelope");
}

void echo(WebEntrance::Protocol protocol, const std::string& type, const std::string& body) {
    const bool is_soap = protocol == WebEntrance::Protocol::soap;
    const WebEntrance entrance{.protocol = protocol, .understood = {"{urn:t}Tenant"}};
    http::Request request = flow::plain_request(entrance);
    request.headers.push_back({"content-type", type});
    flow::Job job;
    http::Response response;
    try {
        flow::admit(entrance, request, body, job);
        const flow::Answer answer{.body = job.message.body};
        response = flow::response_for(entrance, job.variables, &answer);
    } catch (const flow::Failure& failure) {
        response = flow::fault_for(entrance, job.variables, failure);
        invariant(is_soap || document::Json::parse(text_of(response.body.view())).has_value(),
                  "a plain fault is JSON");
    }
    if (is_soap) {
        check_envelope(response);
    }
}

/// A back end's reply may be anything too, such as a fault of the other version.
void answer_with(const std::string& body, const char* version) {
    // An envelope adds levels, which might make a deep answer too deep for our own parser.
    if (std::ranges::count(body, '<') > std::ptrdiff_t{document::Xml::deepest} - 4) {
        return;
    }
    const WebEntrance entrance{.protocol = WebEntrance::Protocol::soap};
    const flow::Variables variables{{"soap:version", version}};
    const flow::Answer answer{.body = flow::Body::of_text(body)};
    try {
        check_envelope(flow::response_for(entrance, variables, &answer));
    } catch (const flow::Failure& failure) {
        check_envelope(flow::fault_for(entrance, variables, failure));
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input{reinterpret_cast<const char*>(data), size};
    const std::size_t end = input.find('\n');
    const std::string type{end == std::string_view::npos ? "" : input.substr(0, end)};
    const std::string body{input.substr(end + 1)};
    echo(WebEntrance::Protocol::http, type, body);
    echo(WebEntrance::Protocol::soap, type, body);
    answer_with(body, "1.1");
    answer_with(body, "1.2");
    return 0;
}
