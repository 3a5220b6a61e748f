// Numbered messages pass from a producer, through two movers, to a queue, while sockets are dropped
// and the server is killed. None of the three ever connects again by itself. A seed chooses the
// faults, though not how the threads interleave; QUOIN_SEED and QUOIN_MESSAGES change the run.
#include <future>
#include <random>

#include "tests/mqi/reconnection.hpp"

namespace quoin::mqi_test {
namespace {

constexpr int batch = 5;

int number_in(const char* variable, int otherwise) {
    const char* value = std::getenv(variable);
    return value != nullptr ? std::stoi(value) : otherwise;
}

class ExactlyOnce : public Reconnection {
protected:
    /// Says whether a call under syncpoint succeeded. It may fail only by losing its unit of work.
    bool holds(MQLONG reason) {
        backed_out += reason == MQRC_BACKED_OUT ? 1 : 0;
        interrupted += reason == MQRC_CALL_INTERRUPTED ? 1 : 0;
        if (reason != MQRC_NONE && reason != MQRC_BACKED_OUT && reason != MQRC_CALL_INTERRUPTED) {
            ADD_FAILURE() << "reason " << reason;
            is_over = true;
        }
        return reason == MQRC_NONE;
    }

    /// Each unit of work replaces a message that has the next number. That settles an interrupted
    /// commit, and shows whether every other answer was true.
    void produce(Application& app) {
        const MQHOBJ place = app.open("PLACE");
        const MQHOBJ output = app.open("Q");
        std::array possible{0, 0};
        while (!is_over) {
            const Got got =
                app.get(place, {.options = MQGMO_SYNCPOINT | MQGMO_WAIT, .wait = 60'000});
            const int next = holds(got.reason) ? std::stoi(got.data) : count;
            EXPECT_TRUE(next == possible[0] || next == possible[1]) << next;
            if (next >= count) {
                return;
            }
            bool is_whole = holds(app.put(place, std::to_string(next + batch), MQPMO_SYNCPOINT));
            for (int number = next; is_whole && number < next + batch; ++number) {
                const MQLONG response = number % 2 == 0 ? MQPMO_ASYNC_RESPONSE : MQPMO_NONE;
                is_whole =
                    holds(app.put(output, std::to_string(number), MQPMO_SYNCPOINT | response));
            }
            const MQLONG reason = app.commit();
            EXPECT_TRUE(is_whole || reason == MQRC_BACKED_OUT) << reason;
            possible = {holds(reason) ? next + batch : next,
                        reason == MQRC_BACKED_OUT ? next : next + batch};
        }
    }

    /// It heeds no failure: the library alone must keep half a unit of work from being committed.
    void pass_on(Application& app, MQHOBJ output, const std::string& data) {
        holds(app.put(output, data, MQPMO_SYNCPOINT));
        if (std::stoi(data) % 3 == 0) {
            holds(app.commit());
        }
    }

    void move_by_getting(Application& app) {
        const MQHOBJ input = app.open("Q");
        const MQHOBJ output = app.open("R");
        while (!is_over) {
            const Got got = app.get(input, {.options = MQGMO_SYNCPOINT | MQGMO_WAIT, .wait = 20});
            if (got.reason != MQRC_NO_MSG_AVAILABLE && holds(got.reason)) {
                pass_on(app, output, got.data);
            } else {
                holds(app.commit());
            }
        }
    }

    void run_until_all_have_arrived() {
        for (bool is_done = false; !is_done && !is_over;) {
            wait_until([&] {
                Application other{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
                is_done = other.inquire(other.open("R"), MQIA_CURRENT_Q_DEPTH) >= count &&
                          other.inquire(other.open("Q"), MQIA_CURRENT_Q_DEPTH) == 0;
                return is_done || is_over || kills < kills_wanted;
            });
            if (kills < kills_wanted) {
                restart();
                ++kills;
            }
        }
    }

    const int seed = number_in("QUOIN_SEED", 1);
    const int count = number_in("QUOIN_MESSAGES", 1000) / batch * batch;
    std::atomic<bool> is_over = false;
    std::atomic<int> backed_out = 0;
    std::atomic<int> interrupted = 0;
    std::atomic<int> drops = 0;
    std::atomic<int> kills_wanted = 0;
    int kills = 0;
};

TEST_F(ExactlyOnce, ThroughKillsAndDroppedSockets) {
    SCOPED_TRACE("QUOIN_SEED=" + std::to_string(seed));
    server.mqsc(
        "DEFINE QLOCAL(PLACE) DEFPSIST(YES)\nALTER QLOCAL(Q) MAXDEPTH(999999)\n"
        "ALTER QLOCAL(R) MAXDEPTH(999999)");
    load("PLACE", "0");
    Application producer{channel, reconnectable};
    Application getter{channel, reconnectable};
    Application listener{channel, reconnectable};
    const MQHOBJ output = listener.open("R");
    Consumer consumer{listener, listener.open("Q"), MQGMO_SYNCPOINT | MQGMO_WAIT, 20};
    consumer.then = [&](const Heard& call) {
        call.is_message() ? pass_on(listener, output, call.data) : void(holds(listener.commit()));
    };
    consumer.manage();

    relay.set_trap([&, random = std::mt19937(seed)](int /*type*/) mutable {
        kills_wanted += random() % 500 == 0 ? 1 : 0;
        return random() % 70 == 0 && ++drops > 0;
    });
    control(listener, MQOP_START);
    auto producing = std::async(std::launch::async, [&] { produce(producer); });
    auto moving = std::async(std::launch::async, [&] { move_by_getting(getter); });
    EXPECT_NO_THROW(run_until_all_have_arrived());

    // A queue's depth counts what is not committed, so the movers may have some left to do.
    relay.set_trap(nullptr);
    std::vector<int> arrivals(count);
    Application checker{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
    const MQHOBJ results = checker.open("R");
    for (int index = 0; index < count && !is_over; ++index) {
        const Got got =
            checker.get(results, {.options = MQGMO_SYNCPOINT | MQGMO_WAIT, .wait = 60'000});
        arrivals.at(holds(got.reason) ? std::stoi(got.data) : 0) += 1;
        holds(index % 1000 == 0 ? checker.commit() : MQRC_NONE);
    }
    checker.commit();
    is_over = true;
    producing.get();
    moving.get();
    control(listener, MQOP_STOP);
    listener.commit();
    getter.commit();

    EXPECT_EQ(std::ranges::count(arrivals, 1), count);
    EXPECT_EQ(drain("Q") + drain("R"), "");
    EXPECT_GT(std::min({kills, drops.load(), backed_out.load(), interrupted.load()}), 3);
    std::printf("%d messages, %d kills, %d dropped sockets; 2003 came %d times, and 2549 %d\n",
                count, kills, drops.load(), backed_out.load(), interrupted.load());
}

}  // namespace
}  // namespace quoin::mqi_test
