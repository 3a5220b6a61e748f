#include "flow/running/round.hpp"

#include <random>

#include "flow/junction.hpp"

namespace quoin::flow {
namespace {

/// A big-endian number within an identifier.
struct IdentifierPart {
    std::size_t offset;
    std::size_t size;

    void write(std::uint64_t value, kit::MessageId& identifier) const {
        for (std::size_t place = offset + size; place-- > offset; value >>= 8U) {
            identifier.at(place) = static_cast<MQBYTE>(value);
        }
    }

    [[nodiscard]] std::uint64_t read(const kit::MessageId& identifier) const {
        std::uint64_t value = 0;
        for (std::size_t place = offset; place < offset + size; ++place) {
            value = value << 8U | identifier.at(place);
        }
        return value;
    }
};

constexpr std::uint64_t round_mark = 0x5146;  // QF
constexpr IdentifierPart mark_part{0, 2};
constexpr IdentifierPart deadline_part{2, 6};
constexpr IdentifierPart run_part{8, 6};
constexpr IdentifierPart number_part{14, 6};
constexpr IdentifierPart leg_count_part{20, 2};
constexpr IdentifierPart leg_part{22, 2};

std::uint64_t random_run() {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>{0, (1ULL << 8 * run_part.size) - 1}(device);
}

}  // namespace

kit::MessageId Round::identifier(std::size_t leg) const {
    kit::MessageId bytes{};
    mark_part.write(round_mark, bytes);
    deadline_part.write(static_cast<std::uint64_t>(deadline.time_since_epoch().count()), bytes);
    run_part.write(run, bytes);
    number_part.write(number, bytes);
    leg_count_part.write(leg_count, bytes);
    leg_part.write(leg, bytes);
    return bytes;
}

std::optional<RoundLeg> RoundLeg::of(const kit::MessageId& identifier) {
    const RoundLeg found{
        {Moment{Moment::duration{deadline_part.read(identifier)}}, run_part.read(identifier),
         number_part.read(identifier), leg_count_part.read(identifier)},
        leg_part.read(identifier)};
    const bool is_ours = mark_part.read(identifier) == round_mark &&
                         found.round.leg_count <= Junction::most_legs &&
                         found.leg < found.round.leg_count;
    return is_ours ? std::optional{found} : std::nullopt;
}

Rounds::Rounds() : run_(random_run()) {}

}  // namespace quoin::flow
