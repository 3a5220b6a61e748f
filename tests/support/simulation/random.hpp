// Seeded choices. The standard's distributions differ between libraries, and a seed must replay
// anywhere, so only its generator is used.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace quoin::simulation {

class Random {
public:
    explicit Random(std::uint64_t seed) : generator_(seed) {}

    std::uint64_t below(std::uint64_t limit) { return generator_() % limit; }

    /// Both ends are possible.
    std::uint64_t between(std::uint64_t low, std::uint64_t high) {
        return low + below(high - low + 1);
    }

    bool one_in(std::uint64_t odds) { return below(odds) == 0; }
    bool percent(std::uint64_t chance) { return below(100) < chance; }

    template <typename T>
    T one_of(std::initializer_list<T> choices) {
        return *std::next(choices.begin(), static_cast<std::ptrdiff_t>(below(choices.size())));
    }

private:
    std::mt19937_64 generator_;
};

}  // namespace quoin::simulation
