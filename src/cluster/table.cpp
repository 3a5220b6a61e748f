#include "cluster/table.hpp"

#include <algorithm>

namespace quoin::cluster {
namespace {

/// Those of one subject from `name` on, for as long as their names pass the test.
std::vector<const Entry*> run_of(const Table::Entries& entries, Subject subject,
                                 std::string_view name, auto test) {
    std::vector<const Entry*> found;
    for (auto next = entries.lower_bound({subject, std::string{name}, {}});
         next != entries.end() && next->first.subject == subject && test(next->first.name);
         ++next) {
        found.push_back(&next->second);
    }
    return found;
}

std::vector<const Entry*> without_withdrawn(std::vector<const Entry*> entries) {
    std::erase_if(entries, [](const Entry* entry) { return entry->record.is_withdrawn; });
    return entries;
}

}  // namespace

Entry* Table::find(const Key& key) {
    const auto found = entries_.find(key);
    return found == entries_.end() ? nullptr : &found->second;
}

std::vector<const Entry*> Table::starting_with(Subject subject, std::string_view prefix) const {
    return without_withdrawn(run_of(entries_, subject, prefix, [&](std::string_view name) {
        return name.starts_with(prefix);
    }));
}

std::vector<const Entry*> Table::named(Subject subject, std::string_view name) const {
    return without_withdrawn(
        run_of(entries_, subject, name, [&](std::string_view each) { return each == name; }));
}

std::span<const Entry* const> Table::channels_of(const QueueManagerName& name) const {
    const auto found = live_channels_.find(name);
    return found == live_channels_.end() ? std::span<const Entry* const>{} : found->second;
}

std::vector<const Entry*> Table::about(const Name& name) const {
    std::vector<const Entry*> found = run_of(entries_, Subject::queue, name.view(),
                                             [&](const auto& each) { return each == name.view(); });
    for (const auto* channels : {&live_channels_, &withdrawn_channels_}) {
        if (const auto owned = channels->find(QueueManagerName{name.view()});
            owned != channels->end()) {
            found.insert(found.end(), owned->second.begin(), owned->second.end());
        }
    }
    return found;
}

Entry& Table::put(Entry entry) {
    const auto [place, is_new] = entries_.try_emplace(entry.record.key);
    Entry& kept = place->second;
    if (!is_new) {
        unfile(kept);
    }
    kept = std::move(entry);
    log_[kept.change] = &kept;
    if (const Key& key = place->first; key.subject == Subject::channel) {
        auto& owned = channels_like(kept)[key.owner.name];
        // In order of key, so that nothing depends on the order in which they came.
        owned.insert(std::ranges::upper_bound(owned, key, {},
                                              [](const Entry* each) { return each->record.key; }),
                     &kept);
    }
    return kept;
}

void Table::erase(const Key& key) {
    if (const auto found = entries_.find(key); found != entries_.end()) {
        unfile(found->second);
        entries_.erase(found);
    }
}

Table::Channels& Table::channels_like(const Entry& entry) {
    return entry.record.is_withdrawn ? withdrawn_channels_ : live_channels_;
}

void Table::unfile(const Entry& entry) {
    log_.erase(entry.change);
    if (entry.record.key.subject == Subject::channel) {
        Channels& channels = channels_like(entry);
        const auto owned = channels.find(entry.record.key.owner.name);
        std::erase(owned->second, &entry);
        if (owned->second.empty()) {
            channels.erase(owned);
        }
    }
}

const Question* Questions::find(const Name& name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : &found->second;
}

const Question& Questions::put(Question question) {
    erase(question.name);
    const Question& kept = by_name_[question.name] = question;
    log_[kept.change] = &kept;
    return kept;
}

void Questions::erase(const Name& name) {
    if (const auto found = by_name_.find(name); found != by_name_.end()) {
        log_.erase(found->second.change);
        by_name_.erase(found);
    }
}

}  // namespace quoin::cluster
