// Retained publications. Each is an ordinary message on SYSTEM.RETAINED.PUB.QUEUE, so it commits
// with the publication's other copies, and expires and survives a restart as any message does. Its
// MsgId stands for its topic, and a record in the store says for which.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/btree_map.h>

#include "engine/staging.hpp"
#include "engine/topics/pattern.hpp"
#include "engine/topics/publication_header.hpp"

namespace quoin::engine {

/// What a cluster needs to know of a retained publication. It lies in the message's GroupId, so it
/// commits with the message and is known without reading the disk.
struct Stamp {
    /// The numbers are stored.
    enum class Source : std::uint8_t { here_alone = 0, here_for_all = 1, another_member = 2 };

    /// Zero if the topic was not shared.
    Edition edition = 0;
    Source source = Source::here_alone;

    static Stamp of(const store::Message& retained);
};

class Retained {
public:
    static constexpr std::string_view queue_name = "SYSTEM.RETAINED.PUB.QUEUE";

    explicit Retained(Core& core) : core_(core) {}

    /// Reads the records, and finishes any replacement that a crash cut short.
    void recover();

    /// Holds a place for the publication that is to replace the topic's present one.
    Outcome<void> add(Staging& staging, const std::string& topic, message::Descriptor descriptor,
                      SharedBytes body, Stamp stamp);

    /// That of the topic's publication, or of a later one that `work` has yet to commit.
    Edition edition_of(std::string_view topic, const UnitOfWork* work);

    /// Higher than that of the topic's publication, and than any that it has given before.
    Edition next_edition(std::string_view topic, WallTime now);

    /// Notes that the publication just added is sure to commit, and has been offered to every
    /// subscription up to this number.
    void note_offer(std::string_view topic, std::uint64_t subscription_number);
    [[nodiscard]] bool was_offered(std::string_view topic, std::uint64_t subscription_number) const;

    /// Whether a publication may be on its way to replace one.
    [[nodiscard]] bool is_changing() const;

    /// Of the committed messages with this MsgId, removes all but the one that was put last.
    /// Gives that one, or null.
    const store::Message* settle(const MessageId& key);

    /// Null if the topic has none.
    const store::Message* find(std::string_view topic);

    /// The topics that match, and that have one.
    std::vector<std::string> topics_matching(const TopicPattern& pattern);

    /// Says how many there were.
    std::size_t clear(const TopicPattern& pattern);

private:
    struct Entry {
        MessageId key;
        /// Only a persistent publication needs the record.
        bool is_stored = false;
        std::uint64_t offered_up_to = 0;
    };

    void forget_if_unused(const std::string& topic);
    void forget_all_unused();

    Core& core_;
    absl::btree_map<std::string, Entry, std::less<>> topics_;
    /// Topics whose publications have expired are forgotten when there come to be this many.
    std::size_t tidy_at_ = 0;
    Edition last_edition_ = 0;
};

}  // namespace quoin::engine
