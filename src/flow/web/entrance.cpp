#include "flow/web/entrance.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "base/names.hpp"
#include "document/pruning.hpp"
#include "flow/web/content.hpp"
#include "flow/web/paths.hpp"
#include "flow/web/soap.hpp"
#include "http/fields.hpp"

namespace quoin::flow {
namespace web {
namespace {

using Blame = Failure::Blame;
using Code = soap::Fault::Code;

// Two faults are the protocol's own, and a Failure cannot name them. If either of these variables
// is set, it holds the header blocks that go with its fault.
constexpr const char* version_mismatch = "soap:fault:VersionMismatch";
constexpr const char* not_understood = "soap:fault:MustUnderstand";

bool is_soap(const WebEntrance& entrance) {
    return entrance.protocol == WebEntrance::Protocol::soap;
}

soap::Version version_in(const Variables& variables) {
    const auto found = variables.find("soap:version");
    return found != variables.end() && found->second == soap::name_of(soap::Version::v1_2)
               ? soap::Version::v1_2
               : soap::Version::v1_1;
}

/// Until the envelope itself has been read.
soap::Version soap_version_of(const http::Request& request) {
    return MediaType::of(request.headers).name == "application/soap+xml" ? soap::Version::v1_2
                                                                         : soap::Version::v1_1;
}

void note_request(const WebEntrance& entrance, const http::Request& request, Variables& variables) {
    for (const auto& [name, value] : request.headers) {
        if (entrance.keeps_credentials || !is_credential(name)) {
            const auto [place, is_first] = variables.try_emplace("header:" + name, value);
            if (!is_first) {
                place->second += ", " + value;
            }
        }
    }
    for (const auto& [name, value] : request.query) {
        variables.try_emplace("query:" + name, value);
    }
    // HEAD must be answered as GET would be.
    const bool stands_for_get =
        request.method == "HEAD" && std::ranges::count(entrance.methods, "HEAD") == 0;
    variables["http:method"] = stands_for_get ? "GET" : request.method;
    variables["http:path"] = '/' + absl::StrJoin(request.path, "/");
    if (std::string below = match_path(entrance, request).value_or(""); !below.empty()) {
        variables["http:subpath"] = std::move(below);
    }
}

void note_blocks(const WebEntrance& entrance, const soap::Envelope& envelope,
                 Variables& variables) {
    // So that a short request cannot ask for a long fault.
    constexpr std::size_t most_named = 8;
    std::vector<std::string> strangers;
    for (const document::Element block : envelope.own_blocks()) {
        const auto is_this = [&](std::string_view name) {
            const std::size_t brace = name.rfind('}');
            return name.substr(brace + 1) == block.name() &&
                   name.substr(1, brace - 1) == block.namespace_name();
        };
        if (std::ranges::any_of(entrance.understood, is_this)) {
            variables.try_emplace(fmt::format("soap:header:{}", block.name()), block.text());
        } else if (envelope.is_mandatory(block) && strangers.size() < most_named) {
            strangers.push_back(fmt::format("{:.200}", soap::full_name(block)));
            variables[not_understood] +=
                envelope.version == soap::Version::v1_2 ? soap::not_understood_block(block) : "";
        }
    }
    if (!strangers.empty()) {
        throw Failure{Blame::sender, "this service does not understand the mandatory header " +
                                         absl::StrJoin(strangers, ", ")};
    }
}

Body open_envelope(const WebEntrance& entrance, const http::Request& request, std::string body,
                   Variables& variables) {
    const MediaType type = MediaType::of(request.headers);
    variables["soap:version"] = soap::name_of(soap_version_of(request));
    std::string action{request.header("soapaction").value_or("")};
    std::erase(action, '"');
    variables["soap:action"] = type.action.empty() ? action : type.action;
    if (!type.name.empty() && !type.is_xml()) {
        throw failure_with(http::Status::unsupported_media_type,
                           fmt::format("the Content-Type is {:.80}, but must be text/xml for SOAP "
                                       "1.1 or application/soap+xml for SOAP 1.2",
                                       type.name));
    }
    document::Xml whole =
        value_or_fail(document::Xml::parse(read_text(std::move(body), request.headers),
                                           document::Xml::Characters::utf8),
                      Blame::sender, "the request is not XML: ");
    if (const auto version = soap::version_of(whole.root(), "Envelope")) {
        variables["soap:version"] = soap::name_of(*version);
    } else if (whole.root().name() == "Envelope" || version_in(variables) == soap::Version::v1_2) {
        variables[version_mismatch] = soap::upgrade_block();
    }
    const soap::Envelope envelope =
        value_or_fail(soap::Envelope::open(whole.root()), Blame::sender);
    note_blocks(entrance, envelope, variables);
    if (!envelope.payload) {
        return {};
    }
    variables["soap:operation"] = envelope.payload->name();
    return Body{document::prune_to(std::move(whole), *envelope.payload)};
}

/// The envelope for an answer. If that is a fault, `status` becomes the fault's.
std::string envelope_for(const Body& answer, soap::Version version, int& status) {
    if (answer.is_empty()) {
        return soap::wrap(version, {});
    }
    const document::Element root = answer.xml().root();
    const std::optional<soap::Version> wrapped_in = soap::version_of(root, "Envelope");
    const std::optional<document::Element> payload =
        wrapped_in ? value_or_fail(soap::Envelope::open(root), Blame::flow).payload : root;
    if (const auto written_in = payload ? soap::version_of(*payload, "Fault") : std::nullopt) {
        soap::Fault fault = soap::Fault::read(*payload, *written_in);
        status = fault.http_status(version);
        if (written_in != version) {
            fault.detail =
                value_or_fail(soap::Fault::read_detail(*payload, *written_in), Blame::flow);
            return soap::wrap(version, fault.write(version));
        }
    }
    if (!wrapped_in) {
        return soap::wrap(version, answer.xml().write());
    }
    return wrapped_in == version ? answer.xml().write()
                                 : soap::wrap(version, payload ? payload->copy().write() : "");
}

http::Response soap_fault_for(const Variables& variables, const Failure& failure) {
    const soap::Version version = version_in(variables);
    const int status = failure.http_status();
    soap::Fault fault{status < 500 ? Code::sender : Code::receiver, failure.what()};
    std::string_view blocks;
    for (const auto& [name, code] : {std::pair{version_mismatch, Code::version_mismatch},
                                     std::pair{not_understood, Code::must_understand}}) {
        if (const auto found = variables.find(name); found != variables.end()) {
            fault.code = code;
            blocks = found->second;
        }
    }
    // These speak of the transport, and tell a proxy or a client whether to try again.
    constexpr std::array kept{405, 408, 413, 415, 503};
    return http::make_response(
        static_cast<http::Status>(
            std::ranges::count(kept, status) > 0 ? status : fault.http_status(version)),
        soap::content_type_of(version), soap::wrap(version, fault.write(version), blocks));
}

}  // namespace
}  // namespace web

http::Request plain_request(const WebEntrance& entrance) {
    http::Request request;
    request.method = web::takes_method(entrance, "POST") ? "POST" : entrance.methods.front();
    request.path = web::split_path(entrance.path);
    std::erase(request.path, "*");
    return request;
}

void admit(const WebEntrance& entrance, const http::Request& request, std::string body, Job& job) {
    web::note_request(entrance, request, job.variables);
    Message message;
    message.body = web::is_soap(entrance)
                       ? web::open_envelope(entrance, request, std::move(body), job.variables)
                       : web::read_content(std::move(body), request.headers);
    message.descriptor.MsgType = MQMT_DATAGRAM;
    message.descriptor.Persistence =
        entrance.is_persistent ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
    if (!message.body.is_text()) {
        pad_into(message.descriptor.Format, MQFMT_NONE);
    }
    job.original = message;
    job.message = std::move(message);
}

http::Response response_for(const WebEntrance& entrance, const Variables& variables,
                            const Answer* answer) {
    constexpr int accepted = 202;
    if (answer == nullptr) {
        return {static_cast<http::Status>(accepted)};
    }
    int status = answer->status;
    if (status < 200 || status > 599) {
        throw Failure{Failure::Blame::flow, fmt::format("{} is no status for an answer", status)};
    }
    std::vector<http::Field> headers;
    for (const auto& [name, value] : answer->headers) {
        if (const std::string objection = web::objection_to_header(name); !objection.empty()) {
            throw Failure{Failure::Blame::flow, objection};
        }
        headers.push_back({name, http::on_one_line(value)});
    }
    if (!http::may_have_body(static_cast<http::Status>(status))) {
        return {static_cast<http::Status>(status), std::move(headers)};
    }
    std::string body;
    try {
        const soap::Version version = web::version_in(variables);
        body = web::is_soap(entrance) ? web::envelope_for(answer->body, version, status)
                                      : web::write_content(answer->body, headers);
        if (web::is_soap(entrance)) {
            web::label_as_utf8(headers);
            if (!http::has_header(headers, "Content-Type")) {
                headers.push_back({"Content-Type", soap::content_type_of(version)});
            }
        }
    } catch (const Failure& failure) {
        // A body blames its sender, but this one is not the caller's.
        throw Failure{Failure::Blame::flow,
                      fmt::format("the answer cannot be sent: {}", failure.what())};
    }
    return {static_cast<http::Status>(status), std::move(headers),
            SharedBytes::copy_of(bytes_of(body))};
}

http::Response fault_for(const WebEntrance& entrance, const Variables& variables,
                         const Failure& failure) {
    if (web::is_soap(entrance)) {
        return web::soap_fault_for(variables, failure);
    }
    document::Json fault = document::Json::object();
    fault.add("error", document::Json::string(failure.what()));
    if (!failure.step.empty()) {
        fault.add("step", document::Json::string(failure.step));
    }
    return http::make_response(static_cast<http::Status>(failure.http_status()), "application/json",
                               fault.write());
}

http::Response refusal_for(const WebEntrance& entrance, const http::Request& request,
                           const http::Rejection& rejection) {
    const Variables variables{
        {"soap:version", std::string{soap::name_of(web::soap_version_of(request))}}};
    return fault_for(entrance, variables,
                     web::failure_with(rejection.status, rejection.explanation));
}

}  // namespace quoin::flow
