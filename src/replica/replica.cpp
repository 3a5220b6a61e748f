#include "replica/replica.hpp"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "replica/donor.hpp"
#include "replica/founding.hpp"
#include "replica/opening.hpp"
#include "replica/rebuilder.hpp"

namespace quoin::replica {
namespace {

constexpr int ticks_per_status = 4;
/// TCP itself would take minutes to give up, and as long to notice that the network is back.
constexpr int most_silent_ticks = 4 * ticks_per_timeout;

template <typename T, typename... Choices>
concept OneOf = (std::is_same_v<T, Choices> || ...);

}  // namespace

struct Replica::Parts : Surroundings {
    explicit Parts(Surroundings given) : Surroundings(std::move(given)) {}

    Peer& peer_named(std::string_view name) { return *std::ranges::find(peers, name, &Peer::name); }

    [[nodiscard]] const Followers* followers() const {
        return participant ? participant->followers() : nullptr;
    }

    void tick_later();
    void on_tick();
    void found_if_due();
    void note_obstacle(std::string text);

    void handle(Peer& peer, const Status& status);
    void handle(Peer& peer, const Patience& patience);
    template <typename Content>
    void handle(const Peer& peer, const Content& content);

    [[nodiscard]] Status status() const;
    [[nodiscard]] std::string remark(bool has_leader) const;

    Opened opened;
    std::optional<Participant> participant;
    std::optional<Donor> donor;
    std::optional<Rebuilder> rebuilder;
    std::uint64_t ticks = 0;
    /// What keeps it out of a group until an operator steps in.
    std::string obstacle;
};

void Replica::Parts::tick_later() {
    runtime.at(runtime.steady_time() + tick(), [this] {
        if (!is_halted) {
            tick_later();
            on_tick();
        }
    });
}

void Replica::Parts::on_tick() {
    for (Peer& peer : peers) {
        if (peer.is_linked && ++peer.silent_ticks == most_silent_ticks) {
            log.warning(fmt::format("Replica {} has fallen silent", peer.name));
            links.drop(peer.name);
        }
    }
    if (participant) {
        participant->tick();
        donor->tick();
    } else if (opened.standing != Standing::broken) {
        found_if_due();
    }
    if (rebuilder && !is_halted) {
        rebuilder->tick();
    }
    if (++ticks % ticks_per_status == 0) {
        const Frame frame = status();
        for (const Peer& peer : peers) {
            send(peer, frame);
        }
    }
}

void Replica::Parts::found_if_due() {
    const Result<bool> is_due = is_founder(*this, opened.standing);
    if (!is_due) {
        note_obstacle(is_due.error().message);
    } else if (*is_due && require(open_store(*this).map([this](std::unique_ptr<store::Store> made) {
                   opened.store = std::move(made);
               }))) {
        found_group(*this, *opened.store);
    }
}

void Replica::Parts::note_obstacle(std::string text) {
    if (text != obstacle) {
        log.error(text);
        obstacle = std::move(text);
    }
}

Status Replica::Parts::status() const {
    Status own{.standing = opened.standing,
               .group = state.group,
               .id = state.id,
               .term = state.term,
               .soundness = state.soundness,
               .is_full = participant && opened.store->is_full()};
    if (const Followers* const led = followers()) {
        own.is_leader = true;
        own.kept_after = participant->kept_after();
        own.progress = led->progress();
    }
    return own;
}

void Replica::Parts::handle(Peer& peer, const Status& status) {
    peer.status = status;
    if (state.group != 0 && status.group != 0 && status.group != state.group) {
        note_obstacle(fmt::format(
            "Replica {} is in another group than this one. Stop those whose data is not wanted, "
            "delete it with dltmqm, and start them again",
            peer.name));
    } else if (state.id != 0 && status.id == state.id) {
        peer.status->standing = Standing::alone;
        note_obstacle(fmt::format(
            "Replica {} has a copy of this replica's folder. A new replica must start with none",
            peer.name));
    } else if (status.is_leader && status.store_format > store::format_version) {
        note_obstacle(fmt::format(
            "Replica {} leads, with a later release whose data this one cannot read: upgrade it",
            peer.name));
    }
}

void Replica::Parts::handle(Peer& peer, const Patience& patience) {
    constexpr std::chrono::milliseconds longest = std::chrono::minutes{10};
    peer.silent_ticks = -static_cast<int>(
        std::min(std::chrono::milliseconds{patience.milliseconds}, longest) / tick());
}

template <typename Content>
void Replica::Parts::handle(const Peer& peer, const Content& content) {
    if constexpr (OneOf<Content, RaftFrame>) {
        if (participant && peer.is_member_of(state.group)) {
            participant->receive(peer, content);
        }
    } else if constexpr (OneOf<Content, ImageRequest, PartRequest>) {
        if (donor) {
            donor->receive(peer, content);
        }
    } else if constexpr (OneOf<Content, ImageOffer, Part, ImageRefusal>) {
        Copying* const copying = rebuilder ? rebuilder->copying() : nullptr;
        if (copying != nullptr && &copying->donor == &peer) {
            copying->receive(content);
        }
    }
}

std::string Replica::Parts::remark(bool has_leader) const {
    if (const Copying* const copying = rebuilder ? rebuilder->copying() : nullptr) {
        return fmt::format("fetching a copy of the store, {}% done", copying->progress());
    }
    if (has_leader && participant) {
        return followers() == nullptr || participant->is_active() ? "" : "waiting for the others";
    }
    if (!obstacle.empty()) {
        return obstacle;
    }
    std::vector<std::string> absent;
    for (const Peer& peer : peers) {
        if (!peer.status) {
            absent.push_back(peer.name);
        }
    }
    return absent.empty() ? "waiting for a leader"
                          : "waiting for a leader, with no link to " + absl::StrJoin(absent, ", ");
}

Replica::Replica(Setup setup, store::Disk& disk, Runtime& runtime, Diagnostics& log, Links& links,
                 Owner& owner)
    : parts_(std::make_unique<Parts>(
          Surroundings{std::move(setup), disk, runtime, log, links, owner})) {
    for (const std::string& name : parts_->setup.names) {
        if (name != parts_->setup.name) {
            parts_->peers.push_back({name});
        }
    }
}

Replica::~Replica() = default;

Result<void> Replica::start() {
    Parts& parts = *parts_;
    return check_consensus_library()
        .and_then([&] { return open_folder(parts); })
        .map([&](Opened opened) {
            parts.opened = std::move(opened);
            if (parts.opened.standing == Standing::member) {
                parts.participant.emplace(parts, *parts.opened.store, parts.opened.membership);
                parts.donor.emplace(parts, *parts.participant);
                parts.participant->start();
            }
            // The data of one that stands alone is never replaced.
            if (parts.opened.standing != Standing::alone) {
                parts.rebuilder.emplace(parts, parts.participant ? &*parts.participant : nullptr);
            }
            parts.tick_later();
        });
}

void Replica::on_linked(std::string_view name) {
    Peer& peer = parts_->peer_named(name);
    peer.is_linked = true;
    parts_->send(peer, parts_->status());
}

void Replica::on_unlinked(std::string_view name) {
    Peer& peer = parts_->peer_named(name);
    if (parts_->participant) {
        parts_->participant->on_unlinked(peer);
        parts_->donor->on_unlinked(peer);
    }
    if (parts_->rebuilder && !parts_->is_halted) {
        parts_->rebuilder->on_unlinked(peer);
    }
    peer = {peer.name};
}

void Replica::on_frame(std::string_view name, ByteView bytes) {
    Peer& peer = parts_->peer_named(name);
    if (parts_->is_halted) {
        return;
    }
    const Result<Frame> frame = decode_frame(bytes);
    if (!frame) {
        parts_->disown(peer, frame.error().message);
        return;
    }
    peer.silent_ticks = 0;
    std::visit([&](const auto& content) { parts_->handle(peer, content); }, *frame);
}

Result<void> Replica::check_successor(std::string_view name) const {
    const Followers* const followers = parts_->followers();
    if (followers == nullptr) {
        const Peer* const leader = parts_->claimed_leader();
        return fail(leader == nullptr ? "no replica leads just now"
                                      : fmt::format("replica {} leads: ask there", leader->name));
    }
    if (name == parts_->setup.name) {
        return fail(fmt::format("replica {} leads already", name));
    }
    if (std::ranges::any_of(followers->successors(), [&](const Feed* feed) {
            return name.empty() || feed->peer.name == name;
        })) {
        return {};
    }
    if (name.empty()) {
        return fail("no other replica is in sync");
    }
    const bool is_known = std::ranges::count(parts_->setup.names, name) > 0;
    return fail(fmt::format("replica {} is not in {}", name, is_known ? "sync" : "the group"));
}

void Replica::resign(std::string successor) {
    if (!parts_->is_halted) {
        parts_->participant ? parts_->participant->resign(std::move(successor))
                            : parts_->end_life();
    }
}

Report Replica::report() const {
    const Parts& parts = *parts_;
    const Peer* const leader =
        parts.participant ? parts.participant->leader() : parts.claimed_leader();
    const Status told = leader == nullptr ? parts.status() : *leader->status;
    const std::string& leader_name = leader == nullptr ? parts.setup.name : leader->name;
    Report report{.name = parts.setup.name,
                  .term = parts.state.term,
                  .has_leader = told.is_leader,
                  .remark = parts.remark(told.is_leader)};
    for (const std::string& name : parts.setup.names) {
        const auto peer = std::ranges::find(parts.peers, name, &Peer::name);
        InstanceReport& instance = report.instances.emplace_back(InstanceReport{
            .name = name, .is_linked = peer == parts.peers.end() || peer->is_linked});
        const auto progress = std::ranges::find(told.progress, name, &Progress::name);
        if (progress != told.progress.end()) {
            const Role role = name == leader_name ? Role::active : Role::replica;
            instance.role = progress->is_linked ? role : Role::unknown;
            instance.is_linked_to_leader = progress->is_linked;
            instance.is_in_sync = progress->is_in_sync;
            instance.backlog_bytes = progress->backlog_bytes;
        }
    }
    return report;
}

store::Store* Replica::store() const {
    return parts_->participant ? parts_->opened.store.get() : nullptr;
}

}  // namespace quoin::replica
