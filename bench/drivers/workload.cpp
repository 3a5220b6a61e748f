#include "bench/drivers/workload.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <latch>
#include <thread>
#include <vector>

#include <fmt/core.h>

namespace quoin::bench {
namespace {

using Clock = std::chrono::steady_clock;
using Latencies = std::vector<Clock::duration>;

enum class Phase { warming_up, measuring, over };

void announce(std::string_view line) {
    fmt::print("{}\n", line);
    std::fflush(stdout);
}

/// Gives the benchmark as long as it needs to look at our connections.
void await_inspection() {
    announce("connected");
    if (std::getenv("BENCH_INSPECTS") != nullptr && std::getchar() == EOF) {
        fail("the run was called off");
    }
}

Latencies send_requests(Requester& requester, std::size_t number, const std::atomic<Phase>& phase) {
    std::string request(message_size, '\0');
    fill_body(request, number);
    Latencies latencies;
    for (std::uint64_t sequence = 0; phase != Phase::over; ++sequence) {
        std::memcpy(request.data(), &sequence, sizeof sequence);
        const auto sent = Clock::now();
        if (requester.round_trip(request) != request) {
            fail(fmt::format("requester {} got a wrong reply to request {}", number, sequence));
        }
        if (phase == Phase::measuring) {
            latencies.push_back(Clock::now() - sent);
        }
    }
    return latencies;
}

void report(const std::vector<Latencies>& by_requester, std::chrono::duration<double> elapsed) {
    Latencies all;
    for (const Latencies& latencies : by_requester) {
        all.insert(all.end(), latencies.begin(), latencies.end());
    }
    if (all.empty()) {
        fail("no round trip ended in the time allowed");
    }
    std::ranges::sort(all);
    const auto microseconds_at = [&](std::size_t per_mille) {
        return std::chrono::duration<double, std::micro>(all[all.size() * per_mille / 1000])
            .count();
    };
    announce(fmt::format(R"({{"round_trips": {}, "seconds": {}, "latencies": [{}, {}, {}]}})",
                         all.size(), elapsed.count(), microseconds_at(500), microseconds_at(990),
                         microseconds_at(999)));
}

void run(const Settings& settings, const Driver& driver) {
    std::atomic<Phase> phase = Phase::warming_up;
    std::latch connected(static_cast<std::ptrdiff_t>(2 * settings.requesters + 1));
    std::vector<Latencies> latencies(settings.requesters);

    // The requesters end first, each with its last reply, so that every queue is left empty.
    std::vector<std::jthread> responders;
    std::vector<std::jthread> requesters;
    for (std::size_t number = 0; number < settings.requesters; ++number) {
        responders.emplace_back([&](const std::stop_token& stop) {
            const auto responder = driver.make_responder(settings);
            connected.arrive_and_wait();
            while (!stop.stop_requested()) {
                responder->answer_one();
            }
        });
        requesters.emplace_back([&, number] {
            const auto requester = driver.make_requester(settings, number);
            connected.arrive_and_wait();
            latencies[number] = send_requests(*requester, number, phase);
        });
    }

    connected.arrive_and_wait();
    await_inspection();
    std::this_thread::sleep_for(settings.warm_up);
    announce("begin");
    const auto begun = Clock::now();
    phase = Phase::measuring;
    std::this_thread::sleep_for(settings.duration);
    phase = Phase::over;
    const auto elapsed = Clock::now() - begun;
    announce("end");

    requesters.clear();
    for (std::jthread& responder : responders) {
        responder.request_stop();
    }
    responders.clear();
    report(latencies, elapsed);
}

}  // namespace

int run_workload(int argc, char** argv, const Driver& driver) {
    if (argc != 6) {
        fail("arguments: ADDRESS PERSISTENT(0|1) REQUESTERS WARM_UP_MILLISECONDS MILLISECONDS");
    }
    run({.address = argv[1],
         .persistent = parse_count(argv[2]) != 0,
         .requesters = parse_count(argv[3]),
         .warm_up = std::chrono::milliseconds(parse_count(argv[4])),
         .duration = std::chrono::milliseconds(parse_count(argv[5]))},
        driver);
    return EXIT_SUCCESS;
}

void fail(std::string_view what) {
    fmt::print(stderr, "bench: {}\n", what);
    std::_Exit(EXIT_FAILURE);
}

std::size_t parse_count(std::string_view text) {
    std::size_t count = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
    if (error != std::errc{} || end != text.end()) {
        fail(fmt::format("'{}' is not a count", text));
    }
    return count;
}

void fill_body(std::span<char> body, std::uint64_t seed) {
    // Xorshift, which is quick enough not to slow a flow of gigabytes. Its state is never zero.
    std::uint64_t state = (2 * seed + 1) * 0x9E3779B97F4A7C15;
    for (std::size_t offset = 0; offset < body.size(); offset += sizeof state) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        std::memcpy(&body[offset], &state, std::min(sizeof state, body.size() - offset));
    }
}

}  // namespace quoin::bench
