// All that the log amounts to: the messages, where their content lies, and the definitions. A
// running store and recovery change it through the same calls. Engine thread only.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include "base/codec.hpp"
#include "base/result.hpp"
#include "store/message.hpp"
#include "store/segment_usage.hpp"

namespace quoin::store {

/// Part way through a checkpoint, recovery meets news of messages that it has yet to hear of. It
/// can let that pass, since their snapshot is still to come and will include it.
enum class Unknown : bool { is_an_error, is_expected };

class Catalog {
public:
    using Messages = absl::btree_map<Serial, std::unique_ptr<Message>>;
    using Definitions = absl::btree_map<std::string, Bytes, std::less<>>;
    using Holds = absl::btree_map<Serial, Holder>;

    explicit Catalog(Serial next_serial) { skip_serials_before(next_serial); }

    [[nodiscard]] const Messages& messages() const { return messages_; }
    [[nodiscard]] const Definitions& definitions() const { return definitions_; }
    [[nodiscard]] const Holds& holds() const { return holds_; }
    [[nodiscard]] SegmentUsage& usage() { return usage_; }
    [[nodiscard]] const SegmentUsage& usage() const { return usage_; }
    [[nodiscard]] Serial next_serial() const { return next_serial_; }

    /// Leaves out non-persistent messages, so every replica finds the same.
    [[nodiscard]] Serial next_logged_serial() const { return next_logged_serial_; }

    void skip_serials_before(Serial serial) {
        next_serial_ = std::max(next_serial_, serial);
        next_logged_serial_ = std::max(next_logged_serial_, serial);
    }

    /// Null if there is none.
    [[nodiscard]] Message* find(Serial serial) const;

    /// The serial must be new. A persistent message comes with its first piece.
    Message& add(Message message);
    void erase(Serial serial);

    [[nodiscard]] std::uint32_t piece_count(const Message& message) const;
    [[nodiscard]] Extent piece(const Message& message, std::uint32_t number) const;
    void add_piece(const Message& message, Extent extent);
    void move_piece(Message& message, std::uint32_t number, Extent extent);

    /// Carries out the effects of a commit.
    Result<void> apply(ByteView effects, Unknown unknown);

    /// The size of a checkpoint's items, or a little more.
    [[nodiscard]] std::uint64_t snapshot_bytes() const { return snapshot_bytes_; }
    static void snapshot_definition(Encoder& encoder, std::string_view key, ByteView value);
    void snapshot_message(Encoder& encoder, const Message& message) const;
    Result<void> restore(ByteView snapshot);

    /// Those that are staged, and neither committed nor held.
    [[nodiscard]] std::vector<Serial> uncommitted() const;

    /// Ends recovery: such a message was never put.
    void erase_uncommitted();

private:
    /// Adding or erasing a message spoils any other.
    using Cursor = Messages::const_iterator;

    Cursor add_before(Cursor hint, Message message);
    /// The first message from `serial` on.
    [[nodiscard]] Cursor seek(Cursor guess, Serial serial) const;
    void define(std::string_view key, ByteView value);
    void undefine(std::string_view key);
    void hold(Message& message, Holder holder);
    void release(Message& message);
    void apply_next(Decoder& effects, Unknown unknown, Cursor& next);
    void restore_message(Decoder& snapshot, Cursor& next);

    Messages messages_;
    /// Most messages have one piece, so the others are kept apart.
    absl::flat_hash_map<Serial, std::vector<Extent>> later_pieces_;
    Definitions definitions_;
    Holds holds_;
    SegmentUsage usage_;
    Serial next_serial_{};
    Serial next_logged_serial_{};
    std::uint64_t snapshot_bytes_ = 0;
};

}  // namespace quoin::store
