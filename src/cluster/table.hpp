// The records that a repository holds, and the questions that it has asked or been asked. Each
// bears the number of the change that put it here, so one number says how much another member has
// been told.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "cluster/letter.hpp"

namespace quoin::cluster {

/// Rises from 1 within one repository, and means nothing to another.
using Change = std::uint64_t;

struct Entry {
    Record record;
    Change change = 0;
    /// When this repository first heard of it, and when of this version.
    WallTime learned;
    WallTime updated;
    /// Who told it, and so need not be told.
    QueueManagerName source;

    // The rest is not stored.

    /// REFRESH CLUSTER has asked for it again, and it goes unless that brings it.
    bool is_doubted = false;
    /// Its owner should have renewed it, and the log has said so.
    bool is_overdue = false;
};

/// An entry stays where it is until it is erased.
class Table {
public:
    using Entries = std::map<Key, Entry>;
    using Log = std::map<Change, const Entry*>;

    [[nodiscard]] const Entries& all() const { return entries_; }
    [[nodiscard]] const Log& log() const { return log_; }
    [[nodiscard]] Entry* find(const Key& key);

    // These leave out what has been withdrawn.

    [[nodiscard]] std::vector<const Entry*> starting_with(Subject subject,
                                                          std::string_view prefix) const;
    [[nodiscard]] std::vector<const Entry*> named(Subject subject, std::string_view name) const;
    /// Those of every queue manager that has had the name.
    [[nodiscard]] std::span<const Entry* const> channels_of(const QueueManagerName& name) const;

    /// All that answers a question, withdrawn or not.
    [[nodiscard]] std::vector<const Entry*> about(const Name& name) const;

    /// Replaces any entry of the same key.
    Entry& put(Entry entry);
    void erase(const Key& key);

private:
    using Channels = std::map<QueueManagerName, std::vector<const Entry*>>;

    Channels& channels_like(const Entry& entry);
    void unfile(const Entry& entry);

    Entries entries_;
    Log log_;
    Channels live_channels_;
    Channels withdrawn_channels_;
};

struct Question {
    Name name;
    Change change = 0;
    WallTime asked;
    bool is_answered = false;
};

class Questions {
public:
    [[nodiscard]] std::size_t size() const { return by_name_.size(); }
    [[nodiscard]] const std::map<Name, Question>& all() const { return by_name_; }
    [[nodiscard]] const std::map<Change, const Question*>& log() const { return log_; }
    [[nodiscard]] const Question* find(const Name& name) const;

    /// Replaces any question of the same name.
    const Question& put(Question question);
    void erase(const Name& name);

private:
    std::map<Name, Question> by_name_;
    std::map<Change, const Question*> log_;
};

}  // namespace quoin::cluster
