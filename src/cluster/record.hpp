// What one member tells a cluster about one of its objects. Plain values.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/names.hpp"
#include "base/time.hpp"
#include "objects/definition.hpp"

namespace quoin {
class Decoder;
class Encoder;
}  // namespace quoin

namespace quoin::cluster {

using ClusterName = ShortText<48, struct ClusterNameTag>;

/// QMID. It ends with the time of creation, so of two with one name the greater is the newer.
using MemberId = ShortText<48, struct MemberIdTag>;

struct Member {
    QueueManagerName name;
    MemberId id;

    friend auto operator<=>(const Member&, const Member&) = default;
};

/// The numbers are stored and sent.
enum class Subject : std::uint8_t {
    /// A CLUSRCVR, which says how to reach its owner. To have one is to be a member.
    channel = 1,
    queue = 2,
    topic = 3,
    /// Its owner wants the publications that match the pattern in its name.
    subscription = 4,
};

inline constexpr std::size_t longest_record_name = 10'304;

struct Key {
    Subject subject{};
    std::string name;
    Member owner;

    friend auto operator<=>(const Key&, const Key&) = default;
};

/// Those that differ from the table's defaults. Any that a newer release has added are kept, so
/// that a repository can pass them on.
class Attributes {
public:
    /// Of all that an administrator may set, and the time of the last change.
    static Attributes of(const objects::Definition& definition);
    /// Of these alone.
    static Attributes of(const objects::Definition& definition,
                         std::initializer_list<objects::Selector> selectors);

    void set(objects::Selector selector, objects::Value value);
    void erase(objects::Selector selector);

    // A value of another type counts as missing.
    [[nodiscard]] std::int32_t integer(objects::Selector selector, std::int32_t otherwise) const;
    [[nodiscard]] std::string_view text(objects::Selector selector) const;
    [[nodiscard]] std::vector<std::string> names(objects::Selector selector) const;

    /// Sets each that the definition's kind has, if its value is one that the attribute can take.
    void apply_to(objects::Definition& definition) const;

    void encode(Encoder& output) const;
    void decode(Decoder& input);

    friend bool operator==(const Attributes&, const Attributes&) = default;

private:
    using Item = std::pair<objects::Selector, objects::Value>;

    template <typename Held>
    [[nodiscard]] const Held* find(objects::Selector selector) const;

    /// In order of selector.
    std::vector<Item> items_;
};

/// It rises with each change, and is never less than the microseconds since 1970 at the time. So a
/// member that has lost or restored its data still issues the newest.
using Version = std::uint64_t;

constexpr Version version_after(Version version) {
    return version + (version < UINT64_MAX ? 1 : 0);
}

constexpr Version version_at(WallTime time) {
    return static_cast<Version>(std::max<std::int64_t>(time.time_since_epoch().count(), 0));
}

/// Beside its definition's, a channel's record has MQIACF_Q_MGR_TYPE, MQIACF_SUSPEND, and as
/// MQCA_NAMES the queue managers at which its owner's own CLUSSDR channels point. A queue's has
/// MQIA_CLUSTER_Q_TYPE.
struct Record {
    Key key;
    Version version = 0;
    /// The object has gone. This is kept, so that an older version cannot bring it back.
    bool is_withdrawn = false;
    Attributes attributes;

    // For a channel's.
    /// Only its owner has told this partial repository of it. It serves to answer the owner by, and
    /// gives way to anything that a full repository says.
    [[nodiscard]] bool is_provisional() const { return version == 0; }
    [[nodiscard]] bool is_of_full_repository() const;
    [[nodiscard]] bool is_of_suspended_member() const;

    void encode(Encoder& output) const;
    /// Rejects a name that its subject cannot have. The subject may be one of a newer release.
    void decode(Decoder& input);

    friend bool operator==(const Record&, const Record&) = default;
};

}  // namespace quoin::cluster
