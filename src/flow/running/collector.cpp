// The second unit of work of a request or an aggregation. Whoever has got a round's state owns the
// round, and the state leaves its queue with the commit of the answer. So there is exactly one.

#include <algorithm>

#include "flow/handling.hpp"
#include "flow/running/instance.hpp"
#include "flow/running/state.hpp"

namespace quoin::flow {
namespace {

/// Time passes for a message that waits in a state, as it would on a queue.
void count_down_expiry(MQMD& descriptor, Moment since) {
    using Tenths = std::chrono::duration<std::int64_t, std::deci>;
    if (descriptor.Expiry > 0) {
        const std::int64_t waited = std::chrono::floor<Tenths>(present_moment() - since).count();
        descriptor.Expiry -=
            static_cast<MQLONG>(std::clamp<std::int64_t>(waited, 0, descriptor.Expiry - 1));
    }
}

class Collector final : public Instance {
public:
    Collector(Flow flow, Crew& crew, std::size_t junction, Watch& watch)
        : Instance(std::move(flow), crew),
          junction_(*bench_.flow().junctions.at(junction)),
          watch_(watch) {}

private:
    /// One for each leg.
    using Replies = std::vector<std::optional<Message>>;

    void serve_one() override {
        if (!due_) {
            due_ = watch_.next(bench_.crew().stop);
        }
        if (!due_) {
            return;
        }
        // After an outage this starts again, from a copy that has lost nothing.
        Due due = *due_;
        due.is_last_look ? clear_away(due) : end_round(due);
        if (!due.replies.empty()) {
            watch_.look_again(std::move(due));
        }
        due_.reset();
    }

    std::optional<kit::Message> get_state(const Round& round) {
        return bench_.link().get_by_message_id(junction_.state_queue, round.identifier());
    }

    /// Strikes off each reply that it gets.
    Replies get_replies(Due& due) {
        Replies replies(due.round->leg_count);
        for (std::size_t leg = 0; leg < replies.size(); ++leg) {
            if (auto whole = bench_.link().get_by_correlation_id(junction_.reply_queue,
                                                                 due.round->identifier(leg))) {
                std::erase(due.replies, whole->token);
                replies[leg] = Message::unpack(std::move(*whole));
            }
        }
        return replies;
    }

    void end_round(Due& due) {
        const Round& round = *due.round;
        std::optional<kit::Message> stored = get_state(round);
        if (!stored) {
            return;
        }
        const Replies replies = get_replies(due);
        if (!std::ranges::all_of(replies, &std::optional<Message>::has_value) &&
            present_moment() < round.deadline) {
            // One that was seen has expired, or lacks a segment. The watch will see the rest again.
            bench_.link().back_out_excused();
            return;
        }
        resume(std::move(*stored), round, replies);
    }

    void resume(kit::Message stored, const Round& round, const Replies& replies) {
        Errand errand;
        for (const std::optional<Message>& reply : replies) {
            if (reply) {
                errand.replies.push_back(*reply);
            }
        }
        Result<State> state = State::decode(stored, round);
        if (!state) {
            errand.replies.insert(errand.replies.begin(), Message::unpack(std::move(stored)));
            set_aside(errand.replies, state.error().message);
            return;
        }
        for (std::size_t leg = 0; leg < replies.size(); ++leg) {
            state->returns[leg].reply = replies[leg];
        }
        count_down_expiry(state->original.descriptor, round.deadline - junction_.timeout);
        errand.job = {state->original, state->original, std::move(state->variables)};
        // A ticket means nothing to another process.
        const Crew& crew = bench_.crew();
        errand.ticket = round.run == crew.rounds.run() && crew.desk != nullptr ? state->ticket : 0;
        bench_.handle(errand, {stored.descriptor, stored.token},
                      [&](Job& job) { resume_job(bench_.flow(), junction_, state->returns, job); });
    }

    void clear_away(Due& due) {
        std::vector<Message> unwanted;
        for (const Token& token : std::exchange(due.replies, {})) {
            if (auto whole = bench_.link().get_by_token(junction_.reply_queue, token)) {
                unwanted.push_back(Message::unpack(std::move(*whole)));
            }
        }
        if (unwanted.empty()) {
            return;
        }
        if (due.round && get_state(*due.round)) {
            // Whoever had the state has given it back.
            bench_.link().back_out_excused();
            return;
        }
        set_aside(unwanted, due.round ? "this reply came too late, or twice"
                                      : "the CorrelId of this reply is not that of any request");
    }

    void set_aside(const std::vector<Message>& messages, const std::string& cause) {
        Failure failure{Failure::Blame::back_end, cause};
        failure.step = junction_.title;
        bench_.set_aside(messages, failure);
    }

    const Junction& junction_;
    Watch& watch_;
    /// In hand.
    std::optional<Due> due_;
};

}  // namespace

std::unique_ptr<Instance> make_collector(Flow flow, Crew& crew, std::size_t junction,
                                         Watch& watch) {
    return std::make_unique<Collector>(std::move(flow), crew, junction, watch);
}

}  // namespace quoin::flow
