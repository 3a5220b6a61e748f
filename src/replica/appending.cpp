#include "replica/appending.hpp"

namespace quoin::replica {
namespace {

RaftMessage following(RaftMessage message, store::EntryNumber previous) {
    message.index = previous.index;
    message.index_term = previous.term;
    return message;
}

Result<void> add(std::vector<AppendStep>& steps, const ArrivedEntry& arrived) {
    const std::optional<ByteView> members = membership_in(arrived.entry);
    if (const AppendStep& last = steps.back(); !last.entries.empty()) {
        const store::EntryNumber previous = last.entries.back().entry.number;
        if (members || last.membership || previous.term != arrived.entry.number.term) {
            steps.push_back({following(last.message, previous)});
        }
    }
    steps.back().entries.push_back(arrived);
    if (!members) {
        return {};
    }
    return decode_membership(*members).map(
        [&](Membership membership) { steps.back().membership = std::move(membership); });
}

}  // namespace

Result<std::vector<AppendStep>> steps_of(const RaftFrame& append, store::EntryNumber base) {
    const RaftMessage& message = append.message;
    std::vector<AppendStep> steps{
        {message.index < base.index ? following(message, base) : message}};
    store::EntryNumber previous{message.index, message.index_term};
    for (ByteView rest = append.body; !rest.empty();) {
        const Result<store::Entry> entry = store::decode_entry(rest);
        if (!entry) {
            return failure_of(entry);
        }
        const store::EntryNumber number = entry->number;
        if (entry->kind < store::EntryKind::stage || entry->kind > store::EntryKind::commit ||
            number.index != previous.index + 1 || number.term < previous.term ||
            number.term > message.term) {
            return fail("an entry is out of place");
        }
        if (number.index > base.index) {
            if (const Result<void> added = add(steps, {*entry, rest.first(entry->size())});
                !added) {
                return failure_of(added);
            }
        }
        previous = number;
        rest = rest.subspan(entry->size());
    }
    return steps;
}

}  // namespace quoin::replica
