// All that one member's repository knows of one cluster, and the stored form of each part.
// docs/storage-format.md has the layouts.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cluster/table.hpp"

namespace quoin::cluster {

/// Another member, with which this one exchanges letters.
struct Correspondent {
    MemberId id;
    /// The subject of the first certificate that came with its name.
    std::string certificate;

    // What its last letter said.
    bool has_written = false;
    bool is_full = false;
    bool subscribes = false;

    /// One of this member's own CLUSSDR channels has led to it, or one of a trusted repository's.
    bool is_trusted = false;
    /// It is told of this member's objects, asked its questions, and believed about all members.
    bool is_upstream = false;

    std::uint64_t letters_sent = 0;
    std::uint64_t letters_heard = 0;
    /// It has been sent all that concerns it up to here.
    Change told = 0;
    /// It may have lost anything up to here, even what it had said itself.
    Change retold = 0;
    /// The next letter to it begins to tell everything again.
    bool is_owed_retelling = false;
    /// That letter also asks it to do the same.
    bool owes_retelling = false;
    /// A letter from it has been lost, and that has not been mended yet.
    bool is_out_of_step = false;

    /// What it wants to be kept current about.
    Questions interests;

    // The rest is not stored.

    /// It has sent a fresh letter, and not yet a complete one.
    bool is_retelling = false;
    /// Changes whenever `told` is set back.
    std::uint64_t round = 0;
    /// Since the last sweep.
    int mend_count = 0;
};

/// Where a CLUSSDR that an administrator has defined has led.
struct Introduction {
    /// Its CONNAME at the time. Another may lead elsewhere.
    std::string connection_name;
    QueueManagerName partner;

    friend bool operator==(const Introduction&, const Introduction&) = default;
};

struct Standing {
    /// It has a CLUSRCVR in the cluster.
    bool is_member = false;
    bool is_full = false;
    bool is_suspended = false;
    /// The suspension has stopped its CLUSRCVR channels.
    bool is_forced = false;
    std::map<ChannelName, Introduction> introductions;
};

/// Values to be stored under their keys, or else to be removed.
using Writes = std::map<std::string, std::optional<Bytes>>;

/// Whoever changes a part then saves it, which adds to the writes.
class State {
public:
    /// Every key in the store begins with this, the cluster's name and a blank.
    static constexpr std::string_view key_prefix = "cluster/";

    explicit State(const ClusterName& name) : cluster(name) {}

    ClusterName cluster;
    Standing standing;
    Table table;
    Questions questions;
    std::map<QueueManagerName, Correspondent> correspondents;
    Change last_change = 0;
    Writes writes;

    static ClusterName cluster_in(std::string_view key);
    Result<void> load(std::string_view key, ByteView value);

    void save_standing();
    void save(const Entry& entry);
    void save(const Question& question);
    void save(const QueueManagerName& name, const Correspondent& correspondent);
    void save(const QueueManagerName& name, const Question& interest);

    // These remove it from memory too.
    void forget(const Key& key);
    void forget_question(const Name& name);
    void forget_interests(const QueueManagerName& name);
    void forget_correspondent(const QueueManagerName& name);

private:
    [[nodiscard]] std::string key_of(char part, std::string_view rest = {}) const;
    [[nodiscard]] std::string key_of(const Key& key) const;
    [[nodiscard]] std::string key_of(const QueueManagerName& name, const Name& interest) const;
};

}  // namespace quoin::cluster
