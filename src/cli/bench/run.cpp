#include "cli/bench/run.hpp"

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <mutex>
#include <random>
#include <thread>

#include "cli/bench/party.hpp"
#include "cli/terminal/interruption.hpp"

namespace quoin::cli::bench {
namespace {

/// Threads that start meanwhile never take a signal, which leaves them all to the main one.
class SignalsHeld {
public:
    SignalsHeld() {
        sigset_t all;
        sigfillset(&all);
        ::pthread_sigmask(SIG_BLOCK, &all, &usual_);
    }
    ~SignalsHeld() { ::pthread_sigmask(SIG_SETMASK, &usual_, nullptr); }

    SignalsHeld(const SignalsHeld&) = delete;
    SignalsHeld& operator=(const SignalsHeld&) = delete;

private:
    sigset_t usual_{};
};

/// Random, so that a channel that compresses is not flattered.
std::string random_body(std::size_t size, std::size_t seed) {
    std::mt19937_64 generator{seed};
    std::string body(size, '\0');
    std::ranges::generate(body, [&] { return static_cast<char>(generator()); });
    return body;
}

class Run {
public:
    Run(const Workload& workload, const std::string& request_queue, const std::string& reply_queue)
        : workload_(workload), request_queue_(request_queue), reply_queue_(reply_queue) {}

    ~Run() { end(); }

    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;

    Result<Measurement> make() {
        for (std::size_t number = 0; number < workload_.requesters && !stop_; ++number) {
            launch(request_queue_, reply_queue_,
                   [this](Party& party) { return party.answer_all(stop_); });
            launch(reply_queue_, request_queue_,
                   [this, number](Party& party) { return request(party, number); });
        }
        change([&] { timed_from_ = Clock::now() + workload_.warm_up; });
        await([&] { return finished_ == workload_.requesters; });
        end();
        if (failure_) {
            return fail(failure_->message);
        }
        return std::move(measurement_);
    }

private:
    template <typename Change>
    void change(Change apply) {
        const std::scoped_lock lock{mutex_};
        apply();
        changed_.notify_all();
    }

    /// The first failure is the cause, and any others follow from it.
    void abandon(const Error& error) {
        change([&] {
            failure_ = failure_.value_or(error);
            stop_ = true;
        });
    }

    /// For the main thread. It also returns once the run is abandoned.
    template <typename Condition>
    void await(Condition holds) {
        constexpr std::chrono::milliseconds between_looks{50};
        while (!was_interrupted()) {
            std::unique_lock lock{mutex_};
            if (changed_.wait_for(lock, between_looks, [&] { return stop_ || holds(); })) {
                return;
            }
        }
        abandon({"interrupted"});
    }

    /// Returns once it has connected, so that the queue manager meets no storm of logins.
    template <typename Work>
    void launch(const std::string& input, const std::string& output, Work work) {
        const auto take_part = [this, &input, &output, work] {
            Result<Party> party = Party::join(workload_, input, output);
            if (party) {
                change([&] { ++joined_; });
            }
            if (const Result<void> outcome = party.and_then(work); !outcome) {
                abandon(outcome.error());
            }
        };
        if (!stop_) {
            const SignalsHeld held;
            threads_.emplace_back([this, take_part] {
                try {
                    take_part();
                } catch (const std::exception& error) {  // Or the queues would be left behind.
                    abandon({error.what()});
                }
            });
        }
        await([&] { return joined_ == threads_.size(); });
    }

    Clock::time_point await_start() {
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [&] { return stop_ || timed_from_; });
        return timed_from_.value_or(Clock::now());
    }

    /// Counts each round trip that ends after the warm-up, up to the first to end after the time.
    Result<void> request(Party& party, std::size_t number) {
        std::string body = random_body(workload_.size, number);
        Latencies latencies;
        const Clock::time_point timed_from = await_start();
        Clock::time_point now = Clock::now();
        for (std::uint64_t serial = 0; !stop_; ++serial) {
            // So that the reply to an earlier request cannot pass for this one's.
            std::memcpy(body.data(), &serial, std::min(sizeof serial, body.size()));
            if (const Result<bool> answered = party.ask(body, stop_); !answered || !*answered) {
                return answered.map([](bool) {});
            }
            const Clock::time_point began = std::exchange(now, Clock::now());
            if (now >= timed_from) {
                latencies.add(now - began);
            }
            if (now >= timed_from + workload_.duration) {
                break;
            }
        }
        change([&] {
            measurement_.latencies.add(latencies);
            measurement_.elapsed = std::max(measurement_.elapsed, {now - timed_from});
            ++finished_;
        });
        return {};
    }

    void end() {
        change([&] { stop_ = true; });
        threads_.clear();
    }

    const Workload& workload_;
    const std::string& request_queue_;
    const std::string& reply_queue_;
    std::vector<std::jthread> threads_;

    /// Guards the rest, though `stop_` may be read without it.
    std::mutex mutex_;
    std::condition_variable changed_;
    std::atomic<bool> stop_ = false;
    std::size_t joined_ = 0;
    std::size_t finished_ = 0;
    std::optional<Clock::time_point> timed_from_;
    std::optional<Error> failure_;
    Measurement measurement_;
};

}  // namespace

Result<Measurement> measure(const Workload& workload, const std::string& request_queue,
                            const std::string& reply_queue) {
    try {
        return Run{workload, request_queue, reply_queue}.make();
    } catch (const std::exception& error) {  // Such as no more threads.
        return fail(std::string{"cannot start the requesters and responders: "} + error.what());
    }
}

}  // namespace quoin::cli::bench
