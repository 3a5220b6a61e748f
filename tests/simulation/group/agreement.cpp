#include "tests/simulation/group/agreement.hpp"

#include <absl/hash/hash.h>

#include "store/replicated_log.hpp"
#include "tests/simulation/model.hpp"

namespace quoin::simulation {
namespace {

const store::ReplicatedLog* replicated_log_of(const Machine& machine) {
    store::Store* const store =
        machine.state == Machine::State::running ? machine.replica->store() : nullptr;
    return store == nullptr ? nullptr : &store->replicated_log();
}

/// Bodies are left to the audits, which read them on each replica that comes to lead.
std::size_t digest_of(const store::Catalog& catalog) {
    std::size_t digest = 0;
    for (const auto& [key, value] : catalog.definitions()) {
        digest = absl::HashOf(digest, key, std::hash<std::string_view>{}(text_of(value)));
    }
    for (const auto& [serial, message] : catalog.messages()) {
        if (message->is_persistent()) {
            digest = absl::HashOf(digest, serial, message->summary.queue, message->body_size,
                                  message->summary.message_id.bytes, message->delivery_count,
                                  message->committed, catalog.piece_count(*message));
        }
    }
    for (const auto& [serial, holder] : catalog.holds()) {
        digest = absl::HashOf(digest, serial, holder);
    }
    return digest;
}

}  // namespace

Agreement::Seen& Agreement::seen_of(const Machine& machine) {
    Seen& seen = seen_[&machine];
    if (seen.life != machine.lives) {
        seen = {.life = machine.lives};
    }
    return seen;
}

void Agreement::check_log(const Machine& machine) {
    const store::ReplicatedLog* const log = replicated_log_of(machine);
    if (log == nullptr) {
        return;
    }
    Seen& seen = seen_of(machine);
    const store::History& history = log->history();
    expect(log->agreed_index() <= history.last_index(), "only entries that exist are agreed");
    for (std::uint64_t index = std::max(seen.agreed_index + 1, history.base().index);
         index <= log->agreed_index(); ++index) {
        const std::uint64_t term = history.number_of(index).term;
        expect(agreed_terms_.emplace(index, term).first->second == term,
               "an entry that was agreed is never replaced", index);
    }
    seen.agreed_index = log->agreed_index();
    if (machine.is_active()) {
        expect(leaders_.try_emplace(machine.active_term, machine.name()).first->second ==
                   machine.name(),
               "a term has one leader");
    }
}

void Agreement::check_content(const Machine& machine) {
    const store::ReplicatedLog* const log = replicated_log_of(machine);
    if (log == nullptr) {
        return;
    }
    const store::EntryNumber last = log->history().number_of(log->history().last_index());
    const Entry entry{last.index, last.term};
    if (std::exchange(seen_of(machine).content, entry) != entry) {
        const std::size_t digest = digest_of(log->catalog());
        const auto [known, is_new] = digests_.emplace(entry, digest);
        expect(known->second == digest, "the same log makes the same store", last.index);
        comparisons_ += is_new ? 0 : 1;
    }
}

}  // namespace quoin::simulation
