#include "mover/greeting.hpp"

#include <fmt/core.h>

#include "channel/tls_rules.hpp"
#include "engine/queue_manager.hpp"
#include "mover/admission.hpp"
#include "mover/ping.hpp"
#include "mover/receiver.hpp"
#include "mover/resynchronisation.hpp"
#include "mover/switchboard.hpp"
#include "mover/terms.hpp"

namespace quoin::mover {
namespace {

using wire::InitialData;
using wire::SegmentType;
namespace flag = wire::flag;

/// The second offer should be accepted.
constexpr int most_offers = 3;

std::optional<InitialData> read_terms(Run& run, const wire::Segment& segment) {
    if (segment.header.type != SegmentType::initial_data) {
        refuse_out_of_turn(run, segment);
        return std::nullopt;
    }
    return read_flow<InitialData>(run, segment, "its flow of terms");
}

void begin_work(Run& run, security::Identity identity) {
    if (sends(run.settings().kind)) {
        run.begin<Resynchronisation>(std::move(identity));
    } else {
        run.begin<Receiver>(std::move(identity));
    }
}

InitialData terms_of(const objects::Definition& channel, const Run& run, bool has_request) {
    InitialData terms = own_terms(channel, run.surroundings().queue_manager.definition());
    terms.capabilities |= has_request ? wire::capability::requests_messages : 0;
    return terms;
}

}  // namespace

Caller::Caller(Run& run, Profile channel, std::optional<std::size_t> ping_length)
    : run_(run),
      channel_(std::move(channel)),
      ping_length_(ping_length),
      ours_(terms_of(channel_.definition, run, receives(channel_.settings.kind))) {}

void Caller::start() {
    run_.assume(channel_.settings);
    if (receives(channel_.settings.kind)) {
        run_.status().state = State::requesting;
    }
    const auto is_trusted = channel::check_tls_of_called(
        run_.peer(), channel_.definition, run_.surroundings().queue_manager.definition());
    if (is_trusted) {
        offer(ours_);
    } else {
        run_.end(own_refusal(is_trusted.error().code, is_trusted.error().explanation));
    }
}

void Caller::offer(InitialData terms) {
    ++offers_made_;
    terms.objections = 0;
    terms.refused = 0;
    run_.line().send(SegmentType::initial_data, flag::whole | flag::confirm, terms);
}

Checked<void> Caller::check_partner(const InitialData& answer) const {
    const QueueManagerName& expected = channel_.settings.partner;
    if (are_of_cluster(ours_) && !are_of_cluster(answer)) {
        return trouble(amq::wrong_type,
                       fmt::format("the channel at {} is no CLUSRCVR of Quoin's, and a cluster "
                                   "can have no other",
                                   answer.queue_manager.view()),
                       wire::StatusCode::wrong_channel_type);
    }
    if (!expected.empty() && answer.queue_manager != expected) {
        return trouble(amq::partner_unavailable,
                       fmt::format("the channel leads to {0}, and {1} has answered instead; check "
                                   "the CONNAME of the CLUSRCVR at {0}",
                                   expected.view(), answer.queue_manager.view()));
    }
    return {};
}

void Caller::receive(const wire::Segment& segment) {
    const std::optional<InitialData> answer = read_terms(run_, segment);
    if (!answer) {
        return;
    }
    const Checked<InitialData> terms =
        check_partner(*answer).and_then([&] { return compromise(ours_, *answer); });
    if (!terms) {
        run_.end(terms.error());
    } else if (segment.header.has(flag::error) && offers_made_ < most_offers) {
        offer(*terms);
    } else if (segment.header.has(flag::error) || !changes_nothing(*terms)) {
        run_.end(own_refusal(wire::StatusCode::negotiation_failed,
                             "the partner keeps to terms that this end cannot accept"));
    } else {
        run_.agree(*answer, segment.header.encoding);
        go_on();
    }
}

void Caller::go_on() {
    if (ping_length_) {
        run_.begin<Ping>(*ping_length_);
        return;
    }
    run_.line().hold();
    look_up_ = find_identity(run_, run_.settings().user, [this](security::Identity identity) {
        run_.line().release();
        begin_work(run_, std::move(identity));
    });
}

void Answerer::receive(const wire::Segment& segment) {
    const std::optional<InitialData> offer = read_terms(run_, segment);
    if (!offer) {
        return;
    }
    if (!identity_) {
        screen(*offer, segment.header.encoding);
    } else if (offer->queue_manager == partner_) {
        answer(*offer, segment.header.encoding);
    } else {
        run_.end(broken_protocol("it changed its name"));
    }
}

void Answerer::screen(const InitialData& offer, std::int32_t encoding) {
    const Checked<objects::Definition> channel = find_called_channel(run_, offer);
    if (!channel) {
        run_.end(channel.error());
        return;
    }
    run_.assume(settings_of(*channel));
    if (const Checked<void> checked = check_call(run_, *channel, offer); !checked) {
        run_.end(checked.error());
        return;
    }
    ours_ = terms_of(*channel, run_, sends(channel->kind()));
    partner_ = offer.queue_manager;
    run_.line().hold();
    look_up_ = admit(run_, partner_, [this, offer, encoding](security::Identity identity) {
        identity_ = std::move(identity);
        run_.line().release();
        answer(offer, encoding);
    });
}

void Answerer::answer(const InitialData& offer, std::int32_t encoding) {
    const Checked<InitialData> terms = compromise(ours_, offer);
    if (!terms) {
        run_.end(terms.error());
        return;
    }
    const bool is_agreed = changes_nothing(*terms);
    run_.line().send(SegmentType::initial_data, is_agreed ? 0 : flag::error, *terms);
    if (is_agreed) {
        run_.agree(offer, encoding);
        go_on();
    }
}

void Answerer::go_on() {
    if (run_.settings().kind != objects::Kind::sender_channel) {
        begin_work(run_, std::move(*identity_));
        return;
    }
    // A sender sends only to its own CONNAME, whoever may have asked.
    run_.switchboard().strike_off(run_);
    run_.close(wire::StatusCode::closed);
    run_.switchboard().call_back(run_.settings().channel);
}

}  // namespace quoin::mover
