// mqExecute: sends a command to whatever serves the command queue, and collects the replies.

#include <algorithm>
#include <cstring>

#include "client/bags/arguments.hpp"
#include "client/bags/messaging.hpp"
#include "client/bags/packing.hpp"
#include "client/bags/registry.hpp"
#include "client/calls.hpp"
#include "client/entry.hpp"

namespace quoin::client::bags {
namespace {

constexpr std::string_view command_queue = "SYSTEM.ADMIN.COMMAND.QUEUE";
constexpr std::string_view reply_model = "SYSTEM.DEFAULT.MODEL.QUEUE";
constexpr MQLONG default_wait_milliseconds = 30'000;

struct Arguments {
    MQLONG command;
    MQHBAG options;
    MQHBAG request;
    MQHBAG response;
    MQHOBJ command_queue;
    MQHOBJ reply_queue;
};

Outcome<MQLONG> wait_interval(MQHBAG options) {
    if (options == MQHB_NONE) {
        return default_wait_milliseconds;
    }
    return bag_to_read(options).and_then([](const BagPointer& bag) -> Outcome<MQLONG> {
        const std::span items = bag->user_items();
        if (std::ranges::count(items, MQIACF_WAIT_INTERVAL, &Item::selector) != std::ssize(items)) {
            return refuse(Reason::options_error, "the only option is MQIACF_WAIT_INTERVAL");
        }
        if (items.empty()) {
            return default_wait_milliseconds;
        }
        const auto* interval = std::get_if<MQLONG>(&items.front().value);
        if (items.size() > 1 || interval == nullptr || *interval < MQWI_UNLIMITED) {
            return refuse(Reason::wait_interval_error,
                          "MQIACF_WAIT_INTERVAL is one integer: milliseconds, or MQWI_UNLIMITED");
        }
        return *interval;
    });
}

Outcome<Bytes> command_from(const Arguments& given) {
    return as_message(bag_to_read(given.request))
        .and_then([&](const BagPointer& bag) -> Outcome<Bytes> {
            pcf::Header header = bag->header();
            if (header.type != MQCFT_COMMAND && header.type != MQCFT_COMMAND_XR) {
                return refuse(Reason::command_type_error, "MQIASY_TYPE is not MQCFT_COMMAND");
            }
            header.command = given.command;
            return pack(*bag, header);
        });
}

/// One command's use of a connection. It closes the queues that it opened.
class Exchange {
public:
    Exchange(Channel& channel, const Arguments& given, MQLONG wait)
        : channel_(channel),
          command_queue_(given.command_queue),
          reply_queue_(given.reply_queue),
          wait_(wait) {}

    Verdict run(Bytes& command, Bag& response) {
        Verdict verdict = open_command_queue();
        if (!verdict.failed()) {
            verdict = open_reply_queue();
        }
        if (!verdict.failed()) {
            verdict = send(command);
        }
        if (!verdict.failed()) {
            verdict = collect(response);
        }
        for (auto& [handle, options] : opened_) {
            close(channel_, &handle, options);
        }
        return verdict;
    }

private:
    Verdict open_own(std::string_view name, MQLONG options, MQHOBJ& handle, MQLONG close_options) {
        MQOD object{MQOD_DEFAULT};
        name.copy(object.ObjectName, sizeof object.ObjectName);
        Verdict verdict = open(channel_, &object, options | MQOO_FAIL_IF_QUIESCING, &handle);
        if (!verdict.failed()) {
            opened_.emplace_back(handle, close_options);
        }
        return verdict;
    }

    /// A command that nobody serves now would be carried out whenever somebody did.
    Verdict open_command_queue() {
        if (command_queue_ != MQHO_NONE) {
            return {};
        }
        MQLONG selector = MQIA_OPEN_INPUT_COUNT;
        MQLONG servers = 0;
        Verdict verdict =
            open_own(command_queue, MQOO_OUTPUT | MQOO_INQUIRE, command_queue_, MQCO_NONE);
        if (!verdict.failed()) {
            verdict = inquire(channel_, command_queue_, {{1, &selector}, {1, &servers}, {}});
        }
        if (!verdict.failed() && servers == 0) {
            return refuse(Reason::cmd_server_not_available,
                          "nothing has " + std::string{command_queue} + " open for input");
        }
        return verdict;
    }

    Verdict open_reply_queue() {
        if (reply_queue_ == MQHO_NONE) {
            Verdict opened = open_own(reply_model, MQOO_INPUT_EXCLUSIVE | MQOO_INQUIRE,
                                      reply_queue_, MQCO_DELETE_PURGE);
            if (opened.failed()) {
                return opened;
            }
        }
        MQLONG selector = MQCA_Q_NAME;
        return inquire(channel_, reply_queue_,
                       {{1, &selector}, {}, {MQ_Q_NAME_LENGTH, request_.ReplyToQ}});
    }

    Verdict send(Bytes& command) {
        std::memcpy(request_.Format, MQFMT_ADMIN, sizeof request_.Format);
        request_.MsgType = MQMT_REQUEST;
        // A temporary reply queue takes no persistent reply.
        request_.Persistence = MQPER_NOT_PERSISTENT;
        MQPMO options{MQPMO_DEFAULT};
        options.Options =
            MQPMO_NO_SYNCPOINT | MQPMO_NEW_MSG_ID | MQPMO_SYNC_RESPONSE | MQPMO_FAIL_IF_QUIESCING;
        const Array<void> data{static_cast<MQLONG>(command.size()), command.data()};
        return put(channel_, command_queue_, {&request_, &options, data});
    }

    Verdict next_reply(Bag& reply) {
        MQMD descriptor{MQMD_DEFAULT};
        std::memcpy(descriptor.CorrelId, request_.MsgId, sizeof descriptor.CorrelId);
        MQGMO options{MQGMO_DEFAULT};
        options.Options = MQGMO_WAIT | MQGMO_NO_SYNCPOINT | MQGMO_CONVERT | MQGMO_NO_PROPERTIES |
                          MQGMO_FAIL_IF_QUIESCING;
        options.WaitInterval = wait_;
        return receive(channel_, reply_queue_, descriptor, options, &reply);
    }

    Verdict collect(Bag& response) {
        bool command_failed = false;
        for (pcf::Header latest{.control = MQCFC_NOT_LAST}; latest.control != MQCFC_LAST;) {
            const BagPointer reply = create_system_bag(MQCBO_NONE);
            if (Verdict verdict = next_reply(*reply); verdict.failed()) {
                const bool has_some = !response.user_items().empty();
                return verdict.reason == Reason::no_msg_available && has_some
                           ? warning(verdict.reason)
                           : verdict;
            }
            if (const Outcome<void> kept = response.receive({MQHA_BAG_HANDLE, reply}); !kept) {
                return failure_of(kept);
            }
            latest = reply->header();
            command_failed = command_failed || latest.completion == MQCC_FAILED;
        }
        if (command_failed) {
            return refuse(Reason{MQRCCF_COMMAND_FAILED}, "the replies' MQIASY_REASON says why");
        }
        return {};
    }

    Channel& channel_;
    MQHOBJ command_queue_;
    MQHOBJ reply_queue_;
    MQLONG wait_;
    MQMD request_{MQMD_DEFAULT};
    /// Each with the options to close it.
    std::vector<std::pair<MQHOBJ, MQLONG>> opened_;
};

Verdict execute(Channel& channel, const Arguments& given) {
    const Outcome<MQLONG> wait = wait_interval(given.options);
    Outcome<Bytes> command = wait.and_then([&](MQLONG) { return command_from(given); });
    const auto response =
        command.and_then([&](const Bytes&) { return as_message(bag_to_change(given.response)); });
    if (!response) {
        return failure_of(response);
    }
    (*response)->clear();
    return Exchange{channel, given, *wait}.run(*command, **response);
}

}  // namespace

QUOIN_EXPORT void mqExecute(MQHCONN connection, MQLONG command, MQHBAG options, MQHBAG request,
                            MQHBAG response, MQHOBJ commands, MQHOBJ replies, PMQLONG completion,
                            PMQLONG reason) {
    run_on(connection, {"mqExecute", completion, reason}, execute,
           Arguments{command, options, request, response, commands, replies});
}

}  // namespace quoin::client::bags
