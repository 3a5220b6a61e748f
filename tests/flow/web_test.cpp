#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/names.hpp"
#include "document/xpath.hpp"
#include "flow/steps/kinds.hpp"
#include "flow/web/paths.hpp"
#include "http/fields.hpp"

namespace quoin::flow::web {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Headers = std::vector<http::Field>;
using Protocol = WebEntrance::Protocol;
using namespace std::string_literals;

const std::string old_soap = "http://schemas.xmlsoap.org/soap/envelope/";
const std::string new_soap = "http://www.w3.org/2003/05/soap-envelope";

std::string envelope(const std::string& space, const std::string& body,
                     const std::string& blocks = {}) {
    return "<e:Envelope xmlns:e='" + space + "' xmlns:t='urn:t'>" +
           (blocks.empty() ? "" : "<e:Header>" + blocks + "</e:Header>") + "<e:Body>" + body +
           "</e:Body></e:Envelope>";
}

std::string body_of(const http::Response& response) {
    return std::string{text_of(response.body.view())};
}

/// `old:` and `new:` are the prefixes of the two versions of SOAP.
std::string pick(const http::Response& response, const std::string& expression) {
    const auto xml = document::Xml::parse(body_of(response), document::Xml::Characters::utf8);
    const auto path = document::XPath::compile(expression, {{"old", old_soap}, {"new", new_soap}});
    return path.value().text(xml.value()).value().value_or("(none)");
}

std::string summary_of_fault(const http::Response& response) {
    return std::to_string(static_cast<int>(response.status)) + " " +
           pick(response,
                "/old:Envelope/old:Body/old:Fault/faultcode | "
                "/new:Envelope/new:Body/new:Fault/new:Code/new:Value");
}

class Web : public testing::Test, public WebCaller {
protected:
    void open(Protocol protocol, const std::string& keys = {}) {
        entrance = read_entrance(Yaml::parse("{port: 80, " + keys + "}"), protocol, builder);
    }

    /// The fault, or else what `reply` would send at once.
    http::Response post(const std::string& body, const Headers& headers = {}) {
        job = {};
        http::Request request = plain_request(entrance);
        request.headers = headers;
        try {
            admit(entrance, request, body, job);
        } catch (const Failure& failure) {
            return fault_for(entrance, job.variables, failure);
        }
        return answer({.body = job.message.body});
    }

    http::Response answer(const Answer& given) const {
        return response_for(entrance, job.variables, &given);
    }

    /// The new body, or the cause of the failure.
    std::string run_call(const std::string& step, const std::string& body) {
        job.caller = this;
        job.message.body = Body::of_text(body);
        try {
            read_call(Yaml::parse(step), builder)->run(job);
        } catch (const Failure& failure) {
            return failure.what();
        }
        return std::string{job.message.body.bytes()};
    }

    WebReply call(const WebRequest& request) override {
        sent = request;
        return reply;
    }

    template <typename Read>
    static std::string mistake_in(Read read) {
        try {
            read();
        } catch (const document::Mistake& mistake) {
            return mistake.what();
        }
        return "no mistake";
    }

    Flow flow;
    Scope scope{"web", {{"t", "urn:t"}}};
    std::string folder = ".";
    std::vector<document::Mistake> mistakes;
    Builder builder{flow, scope, folder, mistakes};
    WebEntrance entrance;
    Job job;
    WebRequest sent{};
    WebReply reply;
};

TEST_F(Web, ListensOnLoopbackUnlessTold) {
    open(Protocol::http);
    EXPECT_EQ(entrance.address, "127.0.0.1");
    open(Protocol::http, "address: '[::]', methods: put");
    EXPECT_EQ(entrance.address, "::");
    EXPECT_EQ(plain_request(entrance).method, "PUT");
}

TEST_F(Web, NamesMistakesInAnEntrance) {
    for (const auto& [keys, cause] : Headers{{"path: orders", "such as /orders/new"},
                                             {"path: /a/*/b", "only be the last part"},
                                             {"address: example.org", "not an IP address"},
                                             {"understands: x:Tenant", "prefix from 'namespaces'"},
                                             {"wsdl: absent.wsdl", "absent.wsdl"},
                                             {"methods: [GET]", "methods"}}) {
        EXPECT_THAT(mistake_in([&, &text = keys] { open(Protocol::soap, text); }),
                    HasSubstr(cause));
    }
}

TEST_F(Web, TextArrivesInUtf8) {
    const auto arrived = [&](const std::string& bytes, const std::string& type) {
        return body_of(post(bytes, {{"content-type", type}}));
    };
    EXPECT_EQ(arrived("\xE9", "Text/Plain; Charset=\"ISO-8859-1\""), "é");
    EXPECT_EQ(arrived("\x82\xA0", "text/plain;charset=Shift_JIS"), "あ");
    EXPECT_EQ(arrived("\xEF\xBB\xBF{}", "application/problem+json"), "{}");
    EXPECT_EQ(arrived("\xFF\xFE\xE9\0"s, "text/plain; charset=latin1"), "é");
    EXPECT_EQ(arrived("<?xml version='1.0' encoding='latin1'?><a>\xE9</a>", "text/xml"),
              "<?xml version='1.0' encoding='UTF-8'?><a>é</a>");
    EXPECT_EQ(job.message.descriptor.CodedCharSetId, utf8_ccsid);
    EXPECT_EQ(job.message.descriptor.MsgType, MQMT_DATAGRAM);
    EXPECT_EQ(job.message.descriptor.Persistence, MQPER_NOT_PERSISTENT);

    EXPECT_THAT(arrived("\xE9", "text/plain"), HasSubstr("not valid UTF-8"));
    EXPECT_THAT(arrived("\x82", "text/plain; charset=shift_jis"), HasSubstr("not valid shift_jis"));
    EXPECT_THAT(arrived("x", "text/plain; charset=../x"), HasSubstr("'../x' is not known"));
    EXPECT_EQ(post("x", {{"content-encoding", "gzip"}}).status,
              http::Status::unsupported_media_type);
}

TEST_F(Web, ADeclarationThatReadsAsAsciiIsNotInAWideCharacterSet) {
    const std::string expected = "<?xml version='1.0' encoding='UTF-8'?><a>é </a>";
    for (const std::string name : {"utf-16", "UTF-16LE", "utf-32", "unicode", "ucs-2", "cp500"}) {
        const std::string text = "<?xml version='1.0' encoding='" + name + "'?><a>é </a>";
        EXPECT_EQ(body_of(post(text, {{"content-type", "text/xml"}})), expected);
        EXPECT_EQ(body_of(post(text, {{"content-type", "text/xml; charset=" + name}})), expected);
        reply = {200, {{"content-type", "text/xml"}}, text};
        EXPECT_EQ(run_call("http://a.example", ""), expected);
    }
}

TEST_F(Web, TextIsLabelledAsUtf8) {
    const Headers latin{{"content-type", "text/xml; Charset=\"ISO-8859-1\"; a=b"}};
    const Headers corrected{{"content-type", "text/xml; Charset=utf-8; a=b"}};
    EXPECT_EQ(answer({200, latin, Body::of_bytes("\xE9")}).headers, latin);
    EXPECT_EQ(answer({200, latin, Body::of_text("é")}).headers, corrected);
    open(Protocol::soap);
    EXPECT_EQ(answer({200, latin, Body::of_text("<é/>")}).headers, corrected);
    run_call("{url: 'http://a.example', soap: 1.2, headers: {Content-Type: a/b;charset=l1}}", "");
    EXPECT_EQ(sent.headers.at(0).value, "a/b;charset=utf-8");
}

TEST_F(Web, AnEmptyPieceCannotChangeTheResource) {
    for (const std::string path : {"${body}", "a/${body}/b", "a/${body}${body}?q"}) {
        EXPECT_THAT(run_call("http://a.example/" + path, ""), HasSubstr("would be empty"));
    }
    EXPECT_THAT(run_call("http://a.example/.${body}./", ""), HasSubstr("would be . or .."));
    run_call("http://a.example/a${body}/${variable:none|}?q=/${body}", "");
    EXPECT_EQ(sent.url, "http://a.example/a/?q=/");
}

TEST_F(Web, AReplysHeaderIsNamedInAnyLetterCase) {
    reply = {200, {{"content-type", "text/plain"}}, "x"};
    run_call("http://a.example", "");
    EXPECT_EQ(builder.read_template(Yaml::parse("${http:header:Content-Type}")).fill(job),
              "text/plain");
}

TEST_F(Web, OtherBodiesStayBytes) {
    const auto format = [&] { return unpadded({job.message.descriptor.Format, MQ_FORMAT_LENGTH}); };
    EXPECT_EQ(body_of(post("\xFF\xFEx\0"s, {{"content-type", "image/png"}})), "\xFF\xFEx\0"s);
    EXPECT_EQ(format(), "");
    post("a\0b"s);
    EXPECT_EQ(format(), "");
    post("ab");
    EXPECT_EQ(format(), "MQSTR");
}

TEST_F(Web, CredentialsBecomeVariablesOnlyIfAsked) {
    const Headers headers{{"accept", "a"}, {"authorization", "x"}, {"accept", "b"}};
    post("", headers);
    EXPECT_EQ(job.variables,
              (Variables{{"header:accept", "a, b"}, {"http:method", "POST"}, {"http:path", "/"}}));
    open(Protocol::http, "credentials: true");
    post("", headers);
    EXPECT_EQ(job.variables["header:authorization"], "x");
}

TEST_F(Web, AnAnswersHeadersCannotChangeItsFraming) {
    const Body page = Body::of_text("<p/>");
    EXPECT_EQ(answer({200, {{"content-type", "text/html"}, {"X-A", "1\r\nX-B: 2"}}, page}).headers,
              (Headers{{"content-type", "text/html"}, {"X-A", "1  X-B: 2"}}));
    EXPECT_EQ(answer({.body = page}).headers.at(0).value, "application/xml; charset=utf-8");
    EXPECT_THROW(answer({200, {{"Content-LENGTH", "1"}}, page}), Failure);
    EXPECT_THROW(answer({200, {{"a: b", "1"}}, page}), Failure);
    EXPECT_THROW(answer({100, {}, page}), Failure);
    EXPECT_EQ(body_of(answer({204, {}, page})), "");
    const std::string head = http::head_of(answer({299, {{"cache-control", "public"}}}), {}, false);
    EXPECT_THAT(head, StartsWith("HTTP/1.1 299 \r\n"));
    EXPECT_THAT(head, Not(HasSubstr("no-store")));
}

TEST_F(Web, AnAnswerFromAMainframeIsSentInUtf8) {
    EXPECT_EQ(body_of(answer({.body = Body::of_text("\xC8\x89", {500, MQENC_NATIVE})})), "Hi");
}

TEST_F(Web, BlameChoosesTheStatusAndTheCode) {
    std::vector<int> statuses;
    std::vector<std::string> faults;
    for (const auto blame : {Failure::Blame::sender, Failure::Blame::flow, Failure::Blame::back_end,
                             Failure::Blame::timeout}) {
        const Failure failure{blame, "\"<&"};
        const http::Response plain = fault_for({}, {}, failure);
        EXPECT_EQ(body_of(plain), R"({"error":"\"<&"})");
        statuses.push_back(static_cast<int>(plain.status));
        for (const char* version : {"1.1", "1.2"}) {
            const auto fault = fault_for({Protocol::soap}, {{"soap:version", version}}, failure);
            EXPECT_EQ(pick(fault, "//faultstring | //new:Reason/new:Text"), "\"<&");
            faults.push_back(summary_of_fault(fault));
        }
    }
    EXPECT_THAT(statuses, ElementsAre(400, 500, 502, 504));
    EXPECT_THAT(faults, ElementsAre("500 soap:Client", "400 soap:Sender", "500 soap:Server",
                                    "500 soap:Receiver", "500 soap:Server", "500 soap:Receiver",
                                    "500 soap:Server", "500 soap:Receiver"));
    EXPECT_EQ(summary_of_fault(
                  refusal_for({Protocol::soap}, {}, {http::Status::service_unavailable, "busy"})),
              "503 soap:Server");
}

TEST_F(Web, SoapIsAnsweredInTheRequestsVersion) {
    open(Protocol::soap);
    const auto old = post(envelope(old_soap, " <t:Pay>1</t:Pay> "), {{"soapaction", "\"urn:A\""}});
    EXPECT_EQ(pick(old, "namespace-uri(/old:Envelope/old:Body/*)"), "urn:t");
    EXPECT_EQ(old.headers.at(0).value, "text/xml; charset=utf-8");
    EXPECT_EQ(job.variables["soap:action"], "urn:A");
    EXPECT_EQ(job.variables["soap:operation"], "Pay");

    const auto modern = post(envelope(new_soap, "<a>2</a>"),
                             {{"content-type", "application/soap+xml;action=\"urn:B\""}});
    EXPECT_EQ(pick(modern, "/new:Envelope/new:Body/a"), "2");
    EXPECT_EQ(modern.headers.at(0).value, "application/soap+xml; charset=utf-8");
    EXPECT_EQ(job.variables["soap:action"], "urn:B");
    EXPECT_EQ(pick(post(envelope(new_soap, "")), "count(/new:Envelope/new:Body[not(*)])"), "1");
}

TEST_F(Web, ThePayloadKeepsEveryPrefixThatWasInScope) {
    open(Protocol::soap);
    post("<!-- a --><Envelope xmlns='" + old_soap +
         "' xmlns:a='urn:far' xmlns:b='urn:far' xmlns:c='urn:c'>"
         "<Body xmlns:b='urn:near'><a:x xmlns:a='urn:own' "
         "c:k='b:Type'><b:y/></a:x></Body></Envelope>");
    EXPECT_EQ(job.message.body.bytes(), R"(<a:x xmlns:a="urn:own" xmlns:b="urn:near" xmlns=")" +
                                            old_soap +
                                            R"(" xmlns:c="urn:c" c:k="b:Type"><b:y/></a:x>)");
}

TEST_F(Web, AShortFaultCannotBecomeAHugeOne) {
    open(Protocol::soap);
    const auto fault = [](int entries) {
        std::string text = "<f:Fault xmlns:f='" + new_soap +
                           "' xmlns:long='urn:" + std::string(20'000, 'x') + "'><f:Detail>";
        for (int made = 0; made < entries; ++made) {
            text += "<a/>";
        }
        return Answer{.body = Body::of_text(text + "</f:Detail></f:Fault>")};
    };
    EXPECT_EQ(pick(answer(fault(50)), "count(//detail/a)"), "50");
    EXPECT_THROW(answer(fault(60)), Failure);
}

TEST_F(Web, WhatIsNotSoapGetsTheStandardsFault) {
    open(Protocol::soap);
    const Headers modern{{"content-type", "application/soap+xml"}};
    EXPECT_EQ(summary_of_fault(post("<a")), "500 soap:Client");
    EXPECT_EQ(summary_of_fault(post("", modern)), "400 soap:Sender");
    EXPECT_EQ(summary_of_fault(post("<!DOCTYPE a>" + envelope(old_soap, ""))), "500 soap:Client");
    EXPECT_EQ(summary_of_fault(post("<a/>")), "500 soap:Client");
    EXPECT_EQ(summary_of_fault(post("<a/>", modern)), "500 soap:VersionMismatch");
    EXPECT_EQ(summary_of_fault(post(envelope(new_soap, "<a/><b/>"))), "400 soap:Sender");
    EXPECT_EQ(summary_of_fault(post(envelope(new_soap, "text"))), "400 soap:Sender");
    EXPECT_EQ(summary_of_fault(post("<Envelope xmlns='" + old_soap + "'/>")), "500 soap:Client");
    EXPECT_EQ(summary_of_fault(post("{}", {{"content-type", "application/json"}})),
              "415 soap:Client");
    const http::Response mismatch = post(envelope("urn:soap3", "<a/>"));
    EXPECT_EQ(summary_of_fault(mismatch), "500 soap:VersionMismatch");
    EXPECT_EQ(pick(mismatch, "count(/*/old:Header/new:Upgrade/new:SupportedEnvelope)"), "2");
}

TEST_F(Web, AMandatoryBlockMustBeUnderstoodIfItIsForUs) {
    open(Protocol::soap, "understands: [t:Tenant, '{urn:t}Trace']");
    const auto with = [&](const std::string& space, const std::string& blocks) {
        return post(envelope(space, "<a/>", blocks));
    };
    EXPECT_EQ(with(old_soap,
                   "<t:Tenant e:mustUnderstand='1'>7</t:Tenant>"
                   "<t:Trace e:mustUnderstand='1'/><t:A e:mustUnderstand='0'/><t:B/>"
                   "<t:C e:mustUnderstand='1' e:actor='urn:another'/>")
                  .status,
              http::Status::ok);
    EXPECT_EQ(job.variables["soap:header:Tenant"], "7");
    EXPECT_EQ(
        with(new_soap, "<t:A e:mustUnderstand='true' e:role='" + new_soap + "/role/none'/>").status,
        http::Status::ok);
    EXPECT_EQ(summary_of_fault(with(old_soap, "<Tenant e:mustUnderstand='1'/>")),
              "500 soap:MustUnderstand");
    const http::Response refused =
        with(new_soap, "<t:A e:mustUnderstand='true' e:role='" + new_soap + "/role/next'/>");
    EXPECT_EQ(summary_of_fault(refused), "500 soap:MustUnderstand");
    EXPECT_EQ(pick(refused, "/*/new:Header/new:NotUnderstood/@qname"), "block:A");
}

TEST_F(Web, AnAnswerMayBeAFaultOrAWholeEnvelope) {
    open(Protocol::soap);
    const Body whole = Body::of_text(
        envelope(old_soap,
                 "<e:Fault><faultcode>e:Client.Funds</faultcode><faultstring>a &amp; b"
                 "</faultstring><detail><t:Short>3</t:Short></detail></e:Fault>",
                 "<t:Trace>9</t:Trace>"));
    EXPECT_EQ(summary_of_fault(answer({.body = whole})), "500 e:Client.Funds");
    EXPECT_EQ(pick(answer({.body = whole}), "/*/old:Header"), "9");
    job.variables["soap:version"] = "1.2";
    const http::Response translated = answer({.body = whole});
    EXPECT_EQ(summary_of_fault(translated), "400 soap:Sender");
    EXPECT_EQ(pick(translated, "concat(//new:Text, ' ', //new:Detail/*)"), "a & b 3");
    try {
        answer({.body = Body::of_text("not XML")});
        ADD_FAILURE() << "it was sent";
    } catch (const Failure& failure) {
        EXPECT_EQ(failure.blame, Failure::Blame::flow);
    }
}

TEST_F(Web, AHostStaysTextInTheWsdl) {
    entrance = {.protocol = Protocol::soap, .port = 80, .wsdl = {"<a at='", "'/>"}};
    const auto address = [&](const Headers& headers) {
        return pick(describe(entrance, {"GET", {"a b"}, {{"WSDL", ""}}, headers}).value(),
                    "/a/@at");
    };
    EXPECT_EQ(address({}), "http://127.0.0.1:80/a%20b");
    EXPECT_EQ(address({{"host", "x'/><b"}, {"x-forwarded-proto", "https"}}),
              "https://x%27%2F%3E%3Cb/a%20b");
}

TEST_F(Web, NamesMistakesInACall) {
    for (const auto& [step, cause] :
         Headers{{"file:///a", "http:// or https://"},
                 {"${body}", "http:// or https://"},
                 {"http://${body}/", "cannot come from the message"},
                 {"http://a.example${body}", "cannot come from the message"},
                 {"http://a.example:${body}/", "cannot come from the message"},
                 {"http://me:secret@a.example/", "Authorization"},
                 {"http:///a", "is not a host"},
                 {"http://a.example:70000/", "70000"},
                 {"{url: 'http://a.example', headers: {Host: b}}", "cannot be set"},
                 {"{url: 'http://a.example', action: b}", "is for SOAP"},
                 {"{url: 'http://a.example', soap: 1.1, method: GET}", "always a POST"},
                 {"{url: 'http://a.example', ca_file: absent.pem}", "absent.pem"}}) {
        EXPECT_THAT(mistake_in([&, &text = step] { read_call(Yaml::parse(text), builder); }),
                    HasSubstr(cause));
    }
}

TEST_F(Web, ACallSpeaksEitherVersionOfSoap) {
    reply.body = envelope(old_soap, "<b/>");
    EXPECT_THAT(run_call("{url: 'http://a.example', soap: 1.1, action: 'urn:a#b'}", "<a/>"),
                StartsWith("<b"));
    EXPECT_THAT(sent.body, HasSubstr(old_soap + "\"><soap:Body><a/>"));
    EXPECT_EQ(sent.headers, (Headers{{"SOAPAction", "\"urn:a#b\""},
                                     {"Content-Type", "text/xml; charset=utf-8"}}));
    run_call("{url: 'http://a.example', soap: 1.2, action: 'a\"b'}", "<a/>");
    EXPECT_THAT(sent.body, HasSubstr(new_soap));
    EXPECT_EQ(sent.headers.at(0).value, "application/soap+xml; charset=utf-8; action=\"a%22b\"");
}

TEST_F(Web, ASoapFaultFailsACallUnlessItIsAccepted) {
    const std::string step = "{url: 'http://a.example/x', soap: 1.1";
    reply = {200, {}, envelope(old_soap, "<e:Fault><faultstring>no</faultstring></e:Fault>")};
    EXPECT_EQ(run_call(step + "}", ""),
              "http://a.example answered with status 200 and the fault: no");
    reply.status = 500;
    EXPECT_THAT(run_call(step + ", accept: 500}", ""), StartsWith("<e:Fault"));
    EXPECT_EQ(job.variables["http:status"], "500");
    reply = {502, {}, "<html><br></html>"};
    EXPECT_EQ(run_call(step + "}", ""), "http://a.example answered with status 502");
    reply.status = 200;
    EXPECT_THAT(run_call(step + "}", ""), HasSubstr("200, but the reply is not XML"));
    reply.body = envelope(old_soap, "<a/>", "<t:A e:mustUnderstand='1'/>");
    EXPECT_THAT(run_call(step + "}", ""), HasSubstr("{urn:t}A is not understood"));
}

}  // namespace
}  // namespace quoin::flow::web
