#include "sizing/measuring/load.hpp"

#include <algorithm>
#include <thread>

namespace quoin::sizing {
namespace {

/// Hands out the messages of a spell to whichever senders are free. For any thread.
class Turns {
public:
    explicit Turns(const Spell& spell) : spell_(spell) {}

    /// Waits for the next message's moment. False if there is to be none.
    bool await_next() {
        const std::size_t turn = next_++;
        const Seconds moment = spell_.rate > 0 ? moment_of(turn) : elapsed();
        if (turn >= spell_.most || (turn >= spell_.fewest && moment >= spell_.length)) {
            return false;
        }
        sleep_until(moment);
        ++taken_;
        return !is_over;
    }

    /// Once all the senders have ended. A paced message has the pause after it as well.
    [[nodiscard]] Tally finish() const {
        if (spell_.rate > 0) {
            sleep_until(moment_of(taken_));
        }
        return {taken_, elapsed()};
    }

    std::atomic<bool> is_over = false;

private:
    [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

    [[nodiscard]] Seconds moment_of(std::size_t turn) const {
        return Seconds{static_cast<double>(turn) / spell_.rate};
    }

    void sleep_until(Seconds moment) const {
        while (!is_over && elapsed() < moment) {
            std::this_thread::sleep_for(std::min<Seconds>(moment - elapsed(), glance));
        }
    }

    Spell spell_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::atomic<std::size_t> next_ = 0;
    std::atomic<std::size_t> taken_ = 0;
};

void send_in_turn(Sender& sender, Turns& turns) {
    try {
        while (turns.await_next()) {
            sender.send_one(turns.is_over);
        }
    } catch (...) {
        turns.is_over = true;
        throw;
    }
}

}  // namespace

Load::Load(const Itinerary& itinerary, Inspector& inspector, std::size_t senders,
           std::size_t responders)
    : itinerary_(itinerary) {
    while (senders_.size() < senders) {
        senders_.emplace_back(itinerary, inspector);
    }
    for (const BackEnd& back_end : itinerary.back_ends) {
        for (std::size_t count = 0; count < responders; ++count) {
            responders_.emplace_back(back_end, inspector);
        }
    }
    try {
        for (Responder& responder : responders_) {
            responding_.push_back(std::async(std::launch::async, &Responder::serve_until,
                                             &responder, std::cref(is_closing_)));
        }
    } catch (...) {
        is_closing_ = true;
        throw;
    }
}

Tally Load::run(const Spell& spell, const std::function<void()>& watch) {
    Turns turns{spell};
    std::vector<std::future<void>> sending;
    try {
        for (Sender& sender : senders_) {
            sending.push_back(
                std::async(std::launch::async, send_in_turn, std::ref(sender), std::ref(turns)));
        }
        for (std::future<void>& thread : sending) {
            while (thread.wait_for(glance) != std::future_status::ready) {
                check_responders();
                watch();
            }
            thread.get();
        }
    } catch (...) {
        turns.is_over = true;
        throw;
    }
    check_responders();
    return turns.finish();
}

void Load::check_responders() {
    for (std::future<void>& thread : responding_) {
        // Only an error ends one this early.
        if (thread.wait_for(Seconds::zero()) == std::future_status::ready) {
            thread.get();
        }
    }
}

void Load::check_nothing_is_left() const {
    const kit::Connection connection{measuring_queue_manager};
    for (const Outlet& outlet : itinerary_.outlets) {
        if (kit::Queue{connection, outlet.queue, MQOO_INPUT_SHARED}.get()) {
            throw std::runtime_error{"the flow put more messages to " + outlet.queue +
                                     " than it did in its trial"};
        }
    }
}

}  // namespace quoin::sizing
