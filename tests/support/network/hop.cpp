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
    const std::string both =
        fmt::format("NPMSPEED({}) HBINT({}) SEQWRAP({}) COMPHDR({}) COMPMSG({})",
                    is_fast ? "FAST" : "NORMAL", random_.one_of({2, 10, 300}),
                    random_.one_of({100, 100, 999'999'999}), random_.one_of({"NONE", "SYSTEM"}),
                    random_.one_of({"NONE", "NONE", "NONE", "RLE", "ZLIBFAST", "LZ4FAST"}));
    from.define(fmt::format(
        "{}({}) {} BATCHSZ({}) BATCHINT({}) BATCHLIM({}) BATCHHB({}) DISCINT({}) "
        "SHORTRTY(5) SHORTTMR({}) LONGTMR(5) {}",
        sender, channel.view(), both, random_.one_of({1, 3, 7, 50}),
        random_.one_of({0, 0, 5, 3000}), random_.one_of({0, 2, 5000}), random_.one_of({0, 1}),
        manner <= Manner::server ? 0 : random_.one_of({1, 20}), random_.one_of({0, 1, 1}),
        manner == Manner::pulled && random_.one_in(2) ? "CONNAME()" : ""));
    to.define(fmt::format("{}({}) {} BATCHSZ({}) MRRTY({}) MRTMR({})", receiver, channel.view(),
                          both, random_.one_of({5, 50}), random_.one_of({1, 10, 1000}),
                          random_.one_of({100, 1000})));
    from.define(
        fmt::format("QLOCAL({}) MAXDEPTH({}) DEFPSIST({}) {}", to.host,
                    random_.one_of({8, 5000, 5000}), random_.one_of({"YES", "NO"}),
                    manner == Manner::triggered ? "TRIGGER INITQ(SYSTEM.CHANNEL.INITQ)" : ""));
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
