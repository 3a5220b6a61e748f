// The step that calls a web service.
#include <algorithm>
#include <optional>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "base/names.hpp"
#include "document/pruning.hpp"
#include "document/text_file.hpp"
#include "flow/source.hpp"
#include "flow/steps/kinds.hpp"
#include "flow/web/content.hpp"
#include "flow/web/soap.hpp"
#include "http/fields.hpp"

namespace quoin::flow {
namespace web {
namespace {

constexpr std::string_view reply_header_prefix = "http:header:";
/// What may stand in a URL that a person has written, besides letters and digits.
constexpr std::string_view url_punctuation = "!$%&'()*+,/:;=?@[]";

/// Such as `https://example.com:8443`, which must be whole before the first piece of the message.
std::string read_origin(const Yaml& value, const Template& url) {
    const std::string start = absl::AsciiStrToLower(url.start());
    if (!start.starts_with("http://") && !start.starts_with("https://")) {
        value.reject("a URL must start with http:// or https://");
    }
    const std::size_t host = start.find("//") + 2;
    const std::size_t end = start.find_first_of("/?", host);
    if (end == std::string::npos && !url.is_constant()) {
        value.reject("the host and port cannot come from the message: put a / before the first ${");
    }
    const std::string authority = start.substr(host, end - host);
    if (authority.find('@') != std::string::npos) {
        value.reject("a URL cannot hold a user or password: set the header Authorization");
    }
    if (authority.empty() || authority.starts_with(':') ||
        percent_encode(authority, ":[]") != authority) {
        value.reject(fmt::format("'{}' is not a host, or a host and port", authority));
    }
    if (const std::size_t colon = authority.rfind(':');
        colon != std::string::npos && !authority.ends_with(']')) {
        int port = 0;
        if (!absl::SimpleAtoi(authority.substr(colon + 1), &port) || port < 1 ||
            port > UINT16_MAX) {
            value.reject(fmt::format("the port in '{}' must be from 1 to 65535", authority));
        }
    }
    return url.start().substr(0, end);
}

/// Keeps the place of such a piece in a URL, until the path has been checked.
constexpr char empty_piece = '\0';

std::string as_url_text(std::string_view piece) {
    return piece.empty() ? std::string{empty_piece} : percent_encode(piece);
}

/// No encoding keeps a server from taking these for the way to another resource.
void check_url_path(const std::string& path) {
    for (const auto marked : absl::StrSplit(path, '/')) {
        std::string part{marked};
        if (std::erase(part, empty_piece) > 0 && part.empty()) {
            throw Failure{Failure::Blame::sender, "a part of the URL's path would be empty"};
        }
        if (part == "." || part == "..") {
            throw Failure{Failure::Blame::sender, "a part of the URL's path would be . or .."};
        }
    }
}

class Call final : public Step {
public:
    Call(const Yaml& url, const Builder& builder)
        : url_(builder.read_template(url)),
          origin_(read_origin(url, url_)),
          size_limit_(builder.flow().size_limit) {}

    void read_options(const Fields& fields, const Builder& builder) {
        if (const Yaml* method = fields.find("method")) {
            method_ = read_method(*method);
        }
        headers_ = builder.read_named_templates(fields.find("headers"), check_header_name);
        if (const Yaml* timeout = fields.find("timeout")) {
            timeout_ = timeout->duration();
        }
        if (const Yaml* accepted = fields.find("accept")) {
            for (const Yaml& status : accepted->list()) {
                accepted_.push_back(static_cast<int>(status.number(200, 599)));
            }
        }
        if (const Yaml* file = fields.find("ca_file")) {
            read_ca_file(*file, builder);
        }
        read_soap_options(fields, builder);
    }

    const Step* run(Job& job) const override {
        WebReply reply = job.caller->call(request_for(job));
        job.is_delivered = true;
        std::erase_if(job.variables, [](const auto& variable) {
            return variable.first.starts_with(reply_header_prefix);
        });
        job.variables["http:status"] = std::to_string(reply.status);
        for (const auto& [name, value] : reply.headers) {
            if (!is_credential(name)) {
                job.variables.try_emplace(std::string{reply_header_prefix} + name, value);
            }
        }
        Body body = body_of(std::move(reply));
        if (!body.is_text()) {
            pad_into(job.message.descriptor.Format, MQFMT_NONE);
        }
        job.message.replace_body(std::move(body));
        return next;
    }

private:
    void read_ca_file(const Yaml& file, const Builder& builder) {
        constexpr std::size_t longest = 4 * 1024 * 1024;
        ca_file_ = builder.read_path(file);
        const std::string text = value_or_reject(document::read_file(ca_file_, longest), file);
        if (text.find("CERTIFICATE-----") == std::string::npos) {
            file.reject(file.text() + " holds no certificate in PEM");
        }
    }

    void read_soap_options(const Fields& fields, const Builder& builder) {
        if (const Yaml* version = fields.find("soap")) {
            soap_ =
                version->choice({"1.1", "1.2"}) == 0 ? soap::Version::v1_1 : soap::Version::v1_2;
            if (method_ != "POST") {
                fields.require("method").reject("a SOAP call is always a POST");
            }
        }
        if (const Yaml* action = fields.find("action")) {
            if (!soap_) {
                action->reject("'action' is for SOAP: add 'soap: 1.1' or 'soap: 1.2'");
            }
            action_ = builder.read_template(*action);
        }
    }

    [[nodiscard]] std::string url_for(const Job& job) const {
        std::string target = url_.fill(job, as_url_text).substr(origin_.size());
        if (!url_.is_constant()) {
            check_url_path(target.substr(0, target.find('?')));
            std::erase(target, empty_piece);
        }
        return origin_ + percent_encode(target, url_punctuation);
    }

    [[nodiscard]] WebRequest request_for(const Job& job) const {
        WebRequest request{method_, url_for(job), {}, {}, timeout_, size_limit_, ca_file_, title};
        for (const auto& [name, value] : headers_) {
            request.headers.push_back({name, http::on_one_line(value.fill(job))});
        }
        if (soap_) {
            put_in_envelope(job, request);
        } else if (carries_body(method_)) {
            request.body = write_content(job.message.body, request.headers);
        }
        return request;
    }

    void put_in_envelope(const Job& job, WebRequest& request) const {
        const Body& body = job.message.body;
        if (body.is_empty()) {
            request.body = soap::wrap(*soap_, {});
        } else if (const auto version = soap::version_of(body.xml().root(), "Envelope"); !version) {
            request.body = soap::wrap(*soap_, body.xml().write());
        } else if (version == soap_) {
            request.body = body.xml().write();
        } else {
            throw Failure{Failure::Blame::flow,
                          fmt::format("the body is an envelope of SOAP {}, but the call is in {}",
                                      soap::name_of(*version), soap::name_of(*soap_))};
        }
        const std::string action =
            '"' + percent_encode(action_.fill(job), std::string{url_punctuation} + '#') + '"';
        std::string type = soap::content_type_of(*soap_);
        if (soap_ == soap::Version::v1_2) {
            type += action == "\"\"" ? "" : "; action=" + action;
        } else if (!http::has_header(request.headers, "SOAPAction")) {
            request.headers.push_back({"SOAPAction", action});
        }
        label_as_utf8(request.headers);
        if (!http::has_header(request.headers, "Content-Type")) {
            request.headers.push_back({"Content-Type", std::move(type)});
        }
    }

    [[nodiscard]] Body body_of(WebReply reply) const {
        const int status = reply.status;
        const bool is_listed = std::ranges::count(accepted_, status) > 0;
        const bool is_accepted = is_listed || status / 100 == 2;
        std::string remark;
        try {
            Body body = soap_ && !reply.body.empty()
                            ? out_of_envelope(std::move(reply))
                            : read_content(std::move(reply.body), reply.headers);
            remark = soap_ && !is_listed ? fault_in(body) : "";
            if (is_accepted && remark.empty()) {
                return body;
            }
        } catch (const Failure& failure) {
            // An error page need not be readable: its status says more.
            remark = is_accepted ? fmt::format(", but {}", failure.what()) : "";
        }
        throw Failure{Failure::Blame::back_end,
                      fmt::format("{} answered with status {}{}", origin_, status, remark)};
    }

    static Body out_of_envelope(WebReply reply) {
        document::Xml whole =
            value_or_fail(document::Xml::parse(read_text(std::move(reply.body), reply.headers),
                                               document::Xml::Characters::utf8),
                          Failure::Blame::back_end, "the reply is not XML: ");
        const soap::Envelope envelope =
            value_or_fail(soap::Envelope::open(whole.root()), Failure::Blame::back_end);
        for (const document::Element block : envelope.own_blocks()) {
            if (envelope.is_mandatory(block)) {
                throw Failure{Failure::Blame::back_end,
                              fmt::format("its mandatory header {:.200} is not understood",
                                          soap::full_name(block))};
            }
        }
        return envelope.payload ? Body{document::prune_to(std::move(whole), *envelope.payload)}
                                : Body{};
    }

    /// Empty unless the body is a SOAP fault.
    static std::string fault_in(const Body& body) {
        if (body.language() != Language::xml) {
            return {};
        }
        const document::Element root = body.xml().root();
        const std::optional<soap::Version> version = soap::version_of(root, "Fault");
        return version ? fmt::format(" and the fault: {:.1000}",
                                     soap::Fault::read(root, *version).reason)
                       : "";
    }

    Template url_;
    std::string origin_;
    std::size_t size_limit_;
    std::string method_ = "POST";
    NamedTemplates headers_;
    std::chrono::milliseconds timeout_ = std::chrono::seconds{30};
    /// Besides 2xx.
    std::vector<int> accepted_;
    std::string ca_file_;
    std::optional<soap::Version> soap_;
    Template action_;
};

}  // namespace
}  // namespace web

std::unique_ptr<Step> read_call(const Yaml& value, Builder& builder) {
    builder.flow().calls_web = true;
    const Fields fields = long_form(
        value, {"url", "method", "headers", "timeout", "accept", "ca_file", "soap", "action"});
    auto call = std::make_unique<web::Call>(main_option(value, fields, "url"), builder);
    call->read_options(fields, builder);
    return call;
}

}  // namespace quoin::flow
