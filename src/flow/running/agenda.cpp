#include "flow/running/agenda.hpp"

namespace quoin::flow {

Agenda::Key Agenda::key_of(const Round& round) const {
    return {is_foreign(round) ? round.deadline + grace : round.deadline, round};
}

Agenda::Progress& Agenda::progress_of(const Round& round) {
    return rounds_
        .try_emplace(key_of(round), Progress{std::vector<bool>(round.leg_count), round.leg_count})
        .first->second;
}

Due Agenda::take(const Key& key) {
    auto node = rounds_.extract(key);
    return {node.key().second, std::move(node.mapped().replies)};
}

std::optional<Due> Agenda::note_reply(const kit::MessageId& correlation_id,
                                      const kit::MessageToken& token) {
    const std::optional<RoundLeg> found = RoundLeg::of(correlation_id);
    if (!found) {
        return Due{.replies = {token}, .is_last_look = true};
    }
    Progress& progress = progress_of(found->round);
    progress.replies.push_back(token);
    if (!progress.has_come[found->leg]) {
        progress.has_come[found->leg] = true;
        --progress.missing;
    }
    if (progress.missing > 0 || is_foreign(found->round)) {
        return std::nullopt;
    }
    return take(key_of(found->round));
}

void Agenda::look_again(Due due, Moment now) {
    due.is_last_look = true;
    doubts_.emplace_back(now + grace, std::move(due));
}

std::optional<Due> Agenda::take_overdue(Moment now) {
    if (!rounds_.empty() && rounds_.begin()->first.first <= now) {
        return take(rounds_.begin()->first);
    }
    if (doubts_.empty() || doubts_.front().first > now) {
        return std::nullopt;
    }
    Due due = std::move(doubts_.front().second);
    doubts_.pop_front();
    return due;
}

}  // namespace quoin::flow
