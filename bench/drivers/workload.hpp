// The round-trip workload, the same for every broker. A driver supplies its two kinds of client;
// this runs each on a thread of its own, checks every reply and times it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace quoin::bench {

constexpr std::size_t message_size = 2048;

/// A reply that takes this long counts as lost, and fails the run.
constexpr std::chrono::milliseconds reply_patience{60'000};

/// How often an idle responder looks whether the run is over.
constexpr std::chrono::milliseconds responder_patience{250};

struct Settings {
    std::string address;  ///< Whatever the driver needs to find its broker.
    bool persistent = false;
    std::size_t requesters = 0;
    std::chrono::milliseconds warm_up{};
    std::chrono::milliseconds duration{};
};

class Requester {
public:
    virtual ~Requester() = default;

    /// Sends a request and waits for its reply, which stays valid until the next call.
    virtual std::string_view round_trip(std::string_view request) = 0;
};

class Responder {
public:
    virtual ~Responder() = default;

    /// Echoes one request, or returns after `responder_patience` without one.
    virtual void answer_one() = 0;
};

/// Both are called on the thread that will use the client, which has a connection to itself.
struct Driver {
    std::function<std::unique_ptr<Requester>(const Settings&, std::size_t number)> make_requester;
    std::function<std::unique_ptr<Responder>(const Settings&)> make_responder;
};

template <typename ItsRequester, typename ItsResponder>
Driver driver_of() {
    return {[](const Settings& settings, std::size_t number) {
                return std::make_unique<ItsRequester>(settings, number);
            },
            [](const Settings& settings) { return std::make_unique<ItsResponder>(settings); }};
}

/// The `main` of a driver, whose arguments are the fields of Settings. It prints `connected`, and
/// waits for a line of input if BENCH_INSPECTS is set. Then it prints `begin` when the timed part
/// starts, `end` when that is over, and the figures as one line of JSON.
int run_workload(int argc, char** argv, const Driver& driver);

/// Ends the process at once, from any thread: a run with a fault has no figures.
[[noreturn]] void fail(std::string_view what);

std::size_t parse_count(std::string_view text);

/// Fills a body with incompressible bytes that depend only on the seed.
void fill_body(std::span<char> body, std::uint64_t seed);

}  // namespace quoin::bench
