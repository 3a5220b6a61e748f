// `quoin flow test`: one message through a flow, with nothing around it.
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "cli/flow.hpp"
#include "cli/messaging/content.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "document/text_file.hpp"
#include "flow/descriptor_field.hpp"
#include "flow/trial_report.hpp"

namespace quoin::cli {
namespace {

enum class Split : bool { at_first, at_last };

Result<std::vector<http::Field>> read_pairs(std::string_view option,
                                            const std::vector<std::string>& typed,
                                            Split split = Split::at_first) {
    std::vector<http::Field> pairs;
    for (const std::string& text : typed) {
        const std::size_t equals = split == Split::at_first ? text.find('=') : text.rfind('=');
        if (equals == std::string::npos) {
            return fail(fmt::format("{} {}: it has no =", option, text));
        }
        pairs.push_back({text.substr(0, equals), text.substr(equals + 1)});
    }
    return pairs;
}

Result<std::string> read_body_file(const std::string& path) {
    // One byte more, so that the flow's own limit is what refuses it.
    return document::read_file(path, flow::Flow::largest_size_limit + 1);
}

class FlowTest final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "flow test",
            .summary =
                "Run one message through a flow without a queue manager, and show the outcome",
            .options = {flow_file_option(path_),
                        {"MESSAGE", &message_path_,
                         "A file with the message's body, if not standard input"},
                        {"--flow", &name_, "The flow, if the file has several", "NAME"},
                        {"--property", &properties_, "A property, as for `quoin put`",
                         "NAME=VALUE"},
                        {"--descriptor", &fields_, "A field of the MQMD, such as Priority=7",
                         "FIELD=VALUE"},
                        {"--header", &headers_, "A header of the HTTP request", "NAME=VALUE"},
                        {"--query", &query_, "A parameter of the HTTP request", "NAME=VALUE"},
                        {"--answer", &answers_,
                         "What a back end replies, by its queue or the start of its URL",
                         "WHERE=FILE"},
                        {"--json", &is_json_, "Print the outcome as JSON"}},
            .details =
                R"(Nothing is put, called or logged. The message has the reply queue CALLER. A back end's queue
that has no --answer times out at once.

  quoin flow test orders.yaml order.xml --property Region=EU
  quoin flow test quotes.yaml trip.xml --answer AIRLINE=fare.xml

Exit codes: 0 handled, 1 the message failed, 2 bad command line or file.)"};
    }

    int run() override {
        const std::optional<flow::FlowFile> file = read_flow_file(path_);
        if (!file) {
            return exit_misused;
        }
        const Result<const flow::Flow*> flow = file->find(name_);
        const Result<void> prepared =
            flow.and_then([&](const flow::Flow* found) { return prepare(*found); });
        if (!prepared) {
            return complain("flow test", prepared.error(), exit_misused);
        }
        const flow::Trial trial = flow::try_flow(**flow, message_, request_, back_ends_);
        const document::Json report = flow::report_on(trial, **flow, message_);
        const Result<void> written =
            StandardOutput{}.write(is_json_ ? report.write(document::Json::Layout::indented) + '\n'
                                            : flow::in_words(report));
        if (!written) {
            return complain("flow test", written.error());
        }
        return trial.failure ? exit_failed : 0;
    }

private:
    Result<void> prepare(const flow::Flow& flow) {
        if (flow.entrance ? !properties_.empty() || !fields_.empty()
                          : !headers_.empty() || !query_.empty()) {
            return fail(flow.entrance ? "a web request has no --property or --descriptor"
                                      : "a message from a queue has no --header or --query");
        }
        return read_answers()
            .and_then([&] { return flow.entrance ? read_request(*flow.entrance) : Result<void>{}; })
            .and_then([&] { return read_body_file(message_path_); })
            .and_then([&](std::string body) { return read_message(std::move(body)); });
    }

    Result<void> read_message(std::string body) {
        kit::Message whole{std::move(body)};
        pad_into(whole.descriptor.Format, is_text(whole.body) ? MQFMT_STRING : MQFMT_NONE);
        pad_into(whole.descriptor.ReplyToQ, "CALLER");
        whole.descriptor.Priority = 0;
        whole.descriptor.Persistence = MQPER_NOT_PERSISTENT;
        std::ranges::copy(std::string_view{"TEST"}, whole.descriptor.MsgId);
        const auto fields = read_pairs("--descriptor", fields_);
        for (const auto& [name, value] : fields.value_or(std::vector<http::Field>{})) {
            const Result<void> set =
                flow::find_descriptor_field(name).and_then([&, &value = value](const auto* field) {
                    return flow::set_field(*field, whole.descriptor, value);
                });
            if (!set) {
                return set;
            }
        }
        message_ = flow::Message::unpack(std::move(whole));
        return fields.and_then(
            [&](const auto&) { return read_properties(properties_, message_.properties); });
    }

    Result<void> read_request(const flow::WebEntrance& entrance) {
        request_ = flow::plain_request(entrance);
        const auto headers = read_pairs("--header", headers_);
        const auto query = read_pairs("--query", query_);
        if (!headers || !query) {
            return failure_of(headers ? query : headers);
        }
        for (const auto& [name, value] : *headers) {
            const std::string lower = absl::AsciiStrToLower(name);
            std::erase_if(request_.headers,
                          [&](const http::Field& old) { return old.name == lower; });
            request_.headers.push_back({lower, value});
        }
        request_.query = *query;
        return {};
    }

    Result<void> read_answers() {
        const auto answers = read_pairs("--answer", answers_, Split::at_last);
        if (!answers) {
            return failure_of(answers);
        }
        for (const auto& [where, path] : *answers) {
            Result<std::string> body = read_body_file(path);
            if (!body) {
                return failure_of(body);
            }
            back_ends_[where] = std::move(*body);
        }
        return {};
    }

    std::string path_;
    std::string message_path_ = "-";
    std::string name_;
    std::vector<std::string> properties_;
    std::vector<std::string> fields_;
    std::vector<std::string> headers_;
    std::vector<std::string> query_;
    std::vector<std::string> answers_;
    bool is_json_ = false;

    flow::Message message_;
    http::Request request_;
    flow::BackEnds back_ends_;
};

}  // namespace

std::unique_ptr<Subcommand> make_flow_test() {
    return std::make_unique<FlowTest>();
}

}  // namespace quoin::cli
