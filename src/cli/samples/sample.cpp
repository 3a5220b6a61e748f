#include "cli/samples/sample.hpp"

#include <unistd.h>

#include <cstdlib>

#include <fmt/core.h>

#include "cli/terminal/input.hpp"

namespace quoin::cli {
namespace {

constexpr int exit_bad_arguments = 99;

}  // namespace

int exit_code_for(const Refusal& refusal) {
    const int low_byte = static_cast<int>(refusal.reason) % 256;
    return low_byte == 0 ? exit_failed : low_byte;
}

Usage Sample::usage_with(std::string_view summary, const std::vector<Option>& more,
                         std::string_view details) {
    std::vector<Option> options{
        {"QUEUE", &queue_, "The queue, in its own letter case"},
        {"MANAGER", &destination_.queue_manager, "The queue manager, if not the default one"},
    };
    options.insert(options.end(), more.begin(), more.end());
    summary_ = fmt::format("{}{}", summary, name_.ends_with('c') ? ", as a client" : "");
    return {.name = name_,
            .summary = summary_,
            .options = std::move(options),
            .details = details,
            .syntax = Syntax::ibm,
            .misuse_code = exit_bad_arguments};
}

std::vector<Option> Sample::open_and_close_options() {
    return {
        {"OPEN", Number{&open_options_, 0, INT32_MAX}, "MQOPEN's options, as a number"},
        {"CLOSE", Number{&close_options_, 0, INT32_MAX}, "MQCLOSE's options, as a number"},
    };
}

int Sample::run() {
    output_.emplace();
    print(greeting());
    if (queue_.empty()) {
        print("Required parameter missing - queue name\n");
        return exit_bad_arguments;
    }
    if (const auto asked = ask_for_login(); !asked) {
        give_up(asked.error());
        return exit_failed;
    }
    // With no binding named, the library heeds MQ_CONNECT_TYPE, as it does for any application.
    destination_.binding = name_.ends_with('c') ? MQCNO_CLIENT_BINDING : MQCNO_NONE;
    destination_.may_reconnect = true;
    const auto session = Session::connect(destination_);
    if (!session) {
        report("MQCONNX", session.error());
        return exit_code_for(session.error());
    }
    const int exit_code = use(*session);
    return has_given_up_ ? exit_failed : exit_code;
}

Result<void> Sample::ask_for_login() {
    const char* user = std::getenv("MQSAMP_USER_ID");
    if (user == nullptr || *user == '\0') {
        return {};
    }
    if (::isatty(STDIN_FILENO) != 1) {  // A terminal is prompted as it is read.
        print("Enter password: ");
    }
    return read_password().map(
        [&](std::string password) { destination_.login = Login{user, std::move(password)}; });
}

std::string Sample::failure_line(std::string_view verb, int reason) const {
    return fmt::format("{} ended with reason code {}\n", verb, reason);
}

Outcome<OpenObject> Sample::open(const Session& session, const Outcome<MQOD>& object,
                                 MQLONG usual_options) {
    if (open_options_) {
        print(fmt::format("open options are {}\n", *open_options_));
    }
    const auto options = static_cast<MQLONG>(open_options_.value_or(usual_options));
    const auto handle = object.and_then([&](MQOD named) { return session.open(named, options); });
    if (!handle) {
        report("MQOPEN", handle.error());
        return failure_of(handle);
    }
    return OpenObject{session.handle(), *handle, queue_};
}

void Sample::close(OpenObject& queue) {
    if (close_options_) {
        print(fmt::format("close options are {}\n", *close_options_));
    }
    const auto closed = queue.close(static_cast<MQLONG>(close_options_.value_or(MQCO_NONE)));
    if (!closed) {
        report("MQCLOSE", closed.error());
    }
}

bool Sample::print(std::string_view text) {
    if (!has_output_failed_) {
        if (const auto written = output_->write(text); !written) {
            has_output_failed_ = true;
            give_up(written.error());
        }
    }
    return !has_output_failed_;
}

void Sample::report(std::string_view verb, const Refusal& refusal) {
    print(failure_line(verb, static_cast<int>(refusal.reason)));
    fmt::print(stderr, "{}: {}\n", name_, escaped(describe(refusal)));
}

void Sample::give_up(const Error& error) {
    has_given_up_ = true;
    fmt::print(stderr, "{}: {}\n", name_, escaped(error.message));
}

}  // namespace quoin::cli
