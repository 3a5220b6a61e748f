#include "tests/support/network/hop.hpp"

#include <fmt/core.h>

#include "tests/support/network/world.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::simulation {

Hop::Hop(Node& near, Node& far, Random& random)
    : from(near),
      to(far),
      channel(near.host + '.' + far.host),
      manner(static_cast<Manner>(random.below(manner_count))),
      is_fast(random.one_in(2)),
      random_(random) {
    define();
    if (manner <= Manner::server) {
        start(from);
    }
}

void Hop::define() {
    const char* sender = manner == Manner::server || manner == Manner::pulled ? "SVR" : "SDR";
    const char* receiver = has_requester() ? "RQSTR" : "RCVR";
    join(from, to, sender, receiver);
    const std::string both = std::string{is_fast ? "NPMSPEED(FAST)" : "NPMSPEED(NORMAL)"} +
                             choose({{"HBINT", {"2", "10", "300"}},
                                     {"SEQWRAP", {"100", "100", "999999999"}},
                                     {"COMPHDR", {"NONE", "SYSTEM"}},
                                     {"COMPMSG", {"NONE", "NONE", "RLE", "ZLIBFAST", "LZ4FAST"}}});
    const std::string sending = fmt::format("{}({}) {}", sender, channel.view(), both);
    from.define(sending + " SHORTRTY(5) LONGTMR(5) DISCINT(0)" +
                choose({{"BATCHSZ", {"1", "3", "7", "50"}},
                        {"BATCHINT", {"0", "0", "5", "3000"}},
                        {"BATCHLIM", {"0", "2", "5000"}},
                        {"BATCHHB", {"0", "1"}},
                        {"SHORTTMR", {"0", "1", "1"}}}));
    if (manner > Manner::server) {
        from.define(sending + choose({{"DISCINT", {"1", "20"}}}));
    }
    if (manner == Manner::pulled && random_.one_in(2)) {
        from.define(sending + " CONNAME()");
    }
    to.define(fmt::format("{}({}) {}", receiver, channel.view(), both) +
              choose({{"BATCHSZ", {"5", "50"}},
                      {"MRRTY", {"1", "10", "1000"}},
                      {"MRTMR", {"100", "1000"}}}));
    from.define(
        fmt::format("QLOCAL({}) {}", to.host,
                    manner == Manner::triggered ? "TRIGGER INITQ(SYSTEM.CHANNEL.INITQ)" : "") +
        choose({{"MAXDEPTH", {"8", "5000", "5000"}}, {"DEFPSIST", {"YES", "NO"}}}));
}

std::string Hop::choose(const std::vector<Choice>& choices) {
    std::string words;
    for (const auto& [keyword, values] : choices) {
        words += fmt::format(" {}({})", keyword, values[random_.below(values.size())]);
    }
    return words;
}

void Hop::start(Node& end) {
    if (end.channels().start(channel)) {
        is_stopped_.at(&end == &to ? 1 : 0) = false;
        end.rig().await_durable();
    }
}

void Hop::stop_an_end() {
    const std::size_t side = random_.below(2);
    const mover::StopOrder order{random_.one_in(2), random_.one_in(4)};
    Node& end = side == 0 ? from : to;
    if (end.is_ready() && end.channels().stop(channel, order)) {
        is_stopped_.at(side) = true;
        end.rig().await_durable();
    }
}

void Hop::reset() {
    if (from.is_up()) {
        std::ignore = from.channels().reset(channel, random_.one_of({1, 50, 100}));
    }
}

void Hop::tend() {
    if (from.is_ready() && is_stopped_[0]) {
        start(from);
    }
    if (to.is_ready() &&
        (is_stopped_[1] || (has_requester() && !to.channels().is_active(channel)))) {
        start(to);
    }
}

}  // namespace quoin::simulation
