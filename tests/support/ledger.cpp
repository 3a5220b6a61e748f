// An MQI application that writes down all that it is told, one line of JSON for each unit of work.
// history.py checks the result. It ends at the first failure, such as a broken connection.
//
//   ledger QM WORKER put QUEUE COUNT SIZE [non-persistent]
//   ledger QM WORKER get QUEUE COUNT
//   ledger QM WORKER mix SEED RARE-QUEUE QUEUE...
//   ledger QM WORKER endure SEED QUEUE...
//
// The last reconnects, and goes on until its input ends. Each of its units of work has a put.
//
// A MsgId is the text `WORKER.NUMBER.SIZE`. A body repeats its MsgId, each time followed by the
// offset, so that any receiver can tell whether every byte is right.
#include <poll.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <map>
#include <random>
#include <span>
#include <string>
#include <vector>

#include <cmqc.h>

namespace {

constexpr std::size_t largest_body = 4'000'000;

std::string body_of(std::string id) {
    const std::size_t size = std::stoul(id.substr(id.rfind('.') + 1));
    id.resize(MQ_MSG_ID_LENGTH, ' ');
    std::string body;
    body.reserve(size + 2 * id.size());
    for (std::size_t offset = 0; offset < size; offset = body.size()) {
        body.append(id).append(reinterpret_cast<const char*>(&offset), sizeof offset);
    }
    body.resize(size);
    return body;
}

/// Once a call has failed, the others do nothing.
class Ledger {
public:
    Ledger(std::string queue_manager, std::string worker, MQLONG options)
        : worker_(std::move(worker)) {
        queue_manager.resize(MQ_Q_MGR_NAME_LENGTH);
        MQCNO connecting = {MQCNO_DEFAULT};
        connecting.Options = options;
        MQCONNX(queue_manager.data(), &connecting, &connection_, &completion_, &reason_);
    }

    [[nodiscard]] bool ok() const { return reason_ == MQRC_NONE; }

    void put(const std::string& queue, std::size_t size, MQLONG options, MQLONG persistence) {
        const MQHOBJ handle = open(queue);
        if (!ok()) {
            return;
        }
        const std::string id =
            worker_ + "." + std::to_string(++count_) + "." + std::to_string(size);
        std::string body = body_of(id);
        MQMD descriptor = {MQMD_DEFAULT};
        descriptor.Persistence = persistence;
        std::memcpy(descriptor.MsgId, id.data(), std::min(id.size(), sizeof descriptor.MsgId));
        MQPMO put_options = {MQPMO_DEFAULT};
        put_options.Options = options;
        add(puts_, entry(id, queue) + "}");
        MQPUT(connection_, handle, &descriptor, &put_options, static_cast<MQLONG>(size),
              body.data(), &completion_, &reason_);
        if (options == MQPMO_NO_SYNCPOINT) {
            write_unit(outcome_of_commit());
        }
    }

    /// Whether there was a message.
    bool get(const std::string& queue) {
        const MQHOBJ handle = open(queue);
        if (!ok()) {
            return false;
        }
        MQMD descriptor = {MQMD_DEFAULT};
        MQGMO options = {MQGMO_DEFAULT};
        options.Options = MQGMO_SYNCPOINT;
        MQLONG length = 0;
        MQGET(connection_, handle, &descriptor, &options, static_cast<MQLONG>(buffer_.size()),
              buffer_.data(), &length, &completion_, &reason_);
        if (!ok()) {
            reason_ = reason_ == MQRC_NO_MSG_AVAILABLE ? MQRC_NONE : reason_;
            return false;
        }
        const char* const field = reinterpret_cast<const char*>(descriptor.MsgId);
        const std::string id{field, strnlen(field, sizeof descriptor.MsgId)};
        const bool whole =
            std::string_view{buffer_.data(), static_cast<std::size_t>(length)} == body_of(id);
        const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
        add(gets_, entry(id, queue) + R"(,"time":)" + std::to_string(now) + R"(,"whole":)" +
                       (whole ? "true}" : "false}"));
        return true;
    }

    void commit() {
        if (ok()) {
            MQCMIT(connection_, &completion_, &reason_);
            write_unit(outcome_of_commit());
        }
    }

    void back_out() {
        if (ok()) {
            MQBACK(connection_, &completion_, &reason_);
            write_unit("backed_out");
        }
    }

    void carry_on_if_reconnected() {
        if (reason_ == MQRC_BACKED_OUT || reason_ == MQRC_CALL_INTERRUPTED) {
            write_unit("backed_out");
            MQBACK(connection_, &completion_, &reason_);
        }
    }

    /// The last line holds whatever was never offered for commit, and the reason for stopping.
    void finish() {
        write_unit("backed_out");
        MQBACK(connection_, &completion_, &reason_);
        MQDISC(&connection_, &completion_, &reason_);
    }

private:
    MQHOBJ open(const std::string& queue) {
        if (ok() && !handles_.contains(queue)) {
            MQOD object = {MQOD_DEFAULT};
            queue.copy(object.ObjectName, sizeof object.ObjectName);
            MQOPEN(connection_, &object, MQOO_OUTPUT | MQOO_INPUT_SHARED, &handles_[queue],
                   &completion_, &reason_);
        }
        return handles_[queue];
    }

    [[nodiscard]] const char* outcome_of_commit() const {
        if (ok()) {
            return "committed";
        }
        return reason_ == MQRC_CONNECTION_BROKEN || reason_ == MQRC_CALL_INTERRUPTED ? "in_doubt"
                                                                                     : "backed_out";
    }

    static std::string entry(const std::string& id, const std::string& queue) {
        return R"({"id":")" + id + R"(","queue":")" + queue + '"';
    }

    static void add(std::string& list, const std::string& item) {
        list += (list.empty() ? "" : ",") + item;
    }

    void write_unit(const char* outcome) {
        std::printf(R"({"outcome":"%s","reason":%d,"puts":[%s],"gets":[%s]})"
                    "\n",
                    outcome, reason_, puts_.c_str(), gets_.c_str());
        std::fflush(stdout);
        puts_.clear();
        gets_.clear();
    }

    std::string worker_;
    MQHCONN connection_ = MQHC_UNUSABLE_HCONN;
    MQLONG completion_ = MQCC_OK;
    MQLONG reason_ = MQRC_NONE;
    std::map<std::string, MQHOBJ> handles_;
    std::vector<char> buffer_ = std::vector<char>(largest_body);
    unsigned count_ = 0;
    std::string puts_;
    std::string gets_;
};

/// Messages linger on the rare queue, so that the store has something to compact.
void mix(Ledger& ledger, unsigned long seed, const std::string& rare_queue,
         std::span<const std::string> queues) {
    std::mt19937_64 random{seed};
    const auto up_to = [&](std::size_t most) { return random() % (most + 1); };
    const auto queue = [&](std::size_t rare_in_100) {
        return up_to(99) < rare_in_100 ? rare_queue : queues[up_to(queues.size() - 1)];
    };
    const auto size = [&] {
        const std::size_t roll = up_to(99);
        return roll < 10 ? 0 : up_to(roll < 80 ? 4'000 : roll < 97 ? 200'000 : largest_body);
    };
    while (ledger.ok()) {
        if (up_to(9) == 0) {
            ledger.put(queue(3), size(), MQPMO_NO_SYNCPOINT, MQPER_PERSISTENT);
        }
        for (std::size_t steps = 1 + up_to(6); steps > 0; --steps) {
            if (up_to(99) < 52) {
                ledger.get(queue(1));
            } else {
                ledger.put(queue(3), size(), MQPMO_SYNCPOINT, MQPER_PERSISTENT);
            }
        }
        up_to(9) == 0 ? ledger.back_out() : ledger.commit();
    }
}

void endure(Ledger& ledger, unsigned long seed, std::span<const std::string> queues) {
    std::mt19937_64 random{seed};
    const auto queue = [&] { return queues[random() % queues.size()]; };
    for (pollfd input{.fd = 0, .events = POLLIN, .revents = 0};
         ledger.ok() && poll(&input, 1, 2) == 0;) {
        for (std::size_t gets = random() % 4; gets > 0; --gets) {
            ledger.get(queue());
        }
        for (std::size_t puts = 1 + (random() % 2); puts > 0; --puts) {
            const std::size_t roll = random() % 50;
            const std::size_t size = roll < 3 ? 0 : random() % (roll == 49 ? 600'000 : 4'000);
            ledger.put(queue(), size, MQPMO_SYNCPOINT, MQPER_PERSISTENT);
        }
        random() % 10 == 0 ? ledger.back_out() : ledger.commit();
        ledger.carry_on_if_reconnected();
    }
}

}  // namespace

int main(int count, char** values) {
    const std::vector<std::string> arguments{values, values + count};
    const std::string& verb = arguments.at(3);
    Ledger ledger{arguments.at(1), arguments.at(2),
                  verb == "endure" ? MQCNO_RECONNECT_Q_MGR : MQCNO_NONE};
    if (verb == "endure") {
        endure(ledger, std::stoul(arguments.at(4)), std::span{arguments}.subspan(5));
    } else if (verb == "mix") {
        mix(ledger, std::stoul(arguments.at(4)), arguments.at(5), std::span{arguments}.subspan(6));
    } else {
        const std::string& queue = arguments.at(4);
        const MQLONG persistence = count > 7 ? MQPER_NOT_PERSISTENT : MQPER_PERSISTENT;
        for (long left = std::stol(arguments.at(5)); left > 0 && ledger.ok(); --left) {
            if (verb == "put") {
                ledger.put(queue, std::stoul(arguments.at(6)), MQPMO_SYNCPOINT, persistence);
            } else if (!ledger.get(queue)) {
                break;
            }
            ledger.commit();
        }
    }
    ledger.finish();
}
