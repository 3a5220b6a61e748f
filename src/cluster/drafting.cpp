// What a repository has to tell each of its correspondents.

#include <algorithm>
#include <limits>

#include "base/codec.hpp"
#include "cluster/repository.hpp"

namespace quoin::cluster {
namespace {

constexpr Change no_change = std::numeric_limits<Change>::max();

/// The first item of a log after a change, or null.
template <typename Item>
const Item* item_after(const std::map<Change, const Item*>& log, Change change) {
    const auto next = log.upper_bound(change);
    return next == log.end() ? nullptr : next->second;
}

Change change_of(const auto* item) {
    return item != nullptr ? item->change : no_change;
}

std::size_t length_of(const Record& record) {
    Bytes bytes;
    Encoder output{bytes};
    record.encode(output);
    return bytes.size();
}

/// A letter that is being written.
struct Page {
    Letter& letter;
    std::size_t length = 0;

    void add(const Entry& entry) { length += length_of(letter.records.emplace_back(entry.record)); }

    void add(std::vector<Name>& names, const Name& name) {
        length += 1 + names.emplace_back(name).view().size();
    }
};

}  // namespace

bool Repository::concerns(const Entry& entry, const QueueManagerName& name,
                          const Correspondent& reader) const {
    const Record& record = entry.record;
    const Key& key = record.key;
    const bool is_channel = key.subject == Subject::channel;
    if (key.owner == self_ && (reader.is_upstream || (reader.subscribes && is_channel))) {
        return true;
    }
    if (!standing().is_full || !reader.subscribes) {
        return false;
    }
    const bool is_retold = entry.change <= reader.retold;
    if (key.owner == Member{name, reader.id}) {
        // So that it can correct what it no longer has.
        return is_retold;
    }
    // A withdrawal always goes back, in case the reader has meanwhile been sent what it withdraws,
    // and has not kept it for long enough to tell.
    if (entry.source == name && !is_retold && !record.is_withdrawn) {
        return false;
    }
    if (reader.is_full || key.subject == Subject::topic || key.subject == Subject::subscription ||
        (is_channel && record.is_of_full_repository())) {
        return true;
    }
    // The answer to a later question will bring it.
    const Question* interest =
        reader.interests.find(Name{is_channel ? key.owner.name.view() : key.name});
    return interest != nullptr && interest->change < entry.change;
}

std::vector<QueueManagerName> Repository::readers_due() const {
    // One that has left still tells of that.
    if (!standing().is_member &&
        std::ranges::none_of(table().about(Name{self_.name.view()}),
                             [&](const Entry* each) { return each->record.key.owner == self_; })) {
        return {};
    }
    std::vector<QueueManagerName> due;
    for (const auto& [name, reader] : state_.correspondents) {
        if (reader.is_owed_retelling || reader.told < state_.last_change) {
            due.push_back(name);
        }
    }
    return due;
}

/// Goes through three logs in the order of their changes. Says whether it reached their ends.
bool Repository::fill(Draft& draft, const Correspondent& reader, std::size_t length) const {
    const bool asks = reader.is_upstream && !standing().is_full;
    const bool answers = reader.subscribes && standing().is_full;
    Page page{draft.letter};
    while (true) {
        const Entry* entry = item_after(table().log(), draft.told);
        const Question* question = asks ? item_after(state_.questions.log(), draft.told) : nullptr;
        const Question* interest =
            answers ? item_after(reader.interests.log(), draft.told) : nullptr;
        const Change next = std::min({change_of(entry), change_of(question), change_of(interest)});
        if (next == no_change) {
            return true;
        }
        if (next == change_of(entry) && !concerns(*entry, draft.reader, reader)) {
            draft.told = next;
            continue;
        }
        if (page.length > 0 && page.length >= length) {
            return false;
        }
        draft.told = next;
        if (next == change_of(entry)) {
            page.add(*entry);
        } else if (next == change_of(question)) {
            page.add(draft.letter.questions, question->name);
        } else {
            for (const Entry* each : table().about(interest->name)) {
                page.add(*each);
            }
            page.add(draft.letter.answers, interest->name);
        }
    }
}

std::optional<Draft> Repository::draft(const QueueManagerName& name, std::size_t length) {
    const auto found = state_.correspondents.find(name);
    if (found == state_.correspondents.end()) {
        return std::nullopt;
    }
    Correspondent& reader = found->second;
    Draft draft{.reader = name,
                .letter = {.cluster = state_.cluster,
                           .writer = self_.id,
                           .number = reader.letters_sent + 1,
                           .is_full = standing().is_full,
                           .subscribes = reader.is_upstream,
                           .is_fresh = reader.is_owed_retelling,
                           .wants_retelling = reader.owes_retelling},
                .told = reader.told,
                .round = reader.round};
    Letter& letter = draft.letter;
    letter.is_complete = fill(draft, reader, length);
    if (letter.is_complete) {
        draft.told = state_.last_change;
    }
    if (!letter.is_fresh && letter.records.empty() && letter.questions.empty() &&
        letter.answers.empty()) {
        // There is no need to store this: after a restart it would find the same.
        reader.told = draft.told;
        return std::nullopt;
    }
    return draft;
}

void Repository::note_sent(const Draft& draft) {
    const auto found = state_.correspondents.find(draft.reader);
    if (found == state_.correspondents.end()) {
        return;
    }
    Correspondent& reader = found->second;
    reader.letters_sent = draft.letter.number;
    if (reader.round == draft.round) {
        reader.told = draft.told;
        reader.is_owed_retelling = reader.owes_retelling = false;
    }
    state_.save(draft.reader, reader);
}

void Repository::note_unreachable(const QueueManagerName& name) {
    if (const auto found = state_.correspondents.find(name); found != state_.correspondents.end() &&
                                                             found->second.letters_sent > 0 &&
                                                             !found->second.is_owed_retelling) {
        start_afresh(name, Ways::both);
    }
}

void Repository::note_forgetful(const QueueManagerName& name) {
    if (state_.correspondents.contains(name)) {
        start_afresh(name, Ways::both);
    }
}

}  // namespace quoin::cluster
