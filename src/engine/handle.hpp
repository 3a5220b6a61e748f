// An object that a connection has open, and the table of them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/group_progress.hpp"
#include "engine/queue.hpp"
#include "engine/requests.hpp"

namespace quoin::engine {

inline constexpr std::int32_t input_options =
    MQOO_INPUT_AS_Q_DEF | MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE;

struct Course;
struct Publisher;
struct Subscription;
class Marks;
class Sieve;

struct SavedContext {
    message::IdentityContext identity;
    message::OriginContext origin;
};

/// It counts among its queues' open handles for as long as it exists.
class Handle {
public:
    /// `named` is the queue that was asked for, and `target` the local queue that it leads to. A
    /// handle on the queue manager or a process has neither, and one that only inquires or sets may
    /// lack a target.
    Handle(OpenOptions options, QueueReference named, QueueReference target, bool is_exclusive);
    ~Handle();

    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    [[nodiscard]] OpenOptions options() const { return options_; }
    [[nodiscard]] const QueueReference& named() const { return named_; }
    [[nodiscard]] const QueueReference& target() const { return target_; }

    /// The other definitions that lie between those two, if there is a remote queue on the way.
    [[nodiscard]] const std::vector<QueueReference>& waypoints() const { return waypoints_; }
    void add_waypoint(QueueReference queue);

    /// Its target was chosen by DEFXMITQ, so a change to that ends it.
    void depend_on_default_route();

    /// The names that were asked for. The queue manager's is blank unless it is another's.
    [[nodiscard]] Destination opened_as() const;

    /// Refuses unless it was opened with one of `options`, which are called `option_name`.
    [[nodiscard]] Outcome<void> require(std::int32_t options, std::string_view option_name,
                                        Reason reason) const;

    /// Refuses if its queue has been deleted, or changed by force.
    [[nodiscard]] Outcome<void> check_current() const;

    /// Refuses if MQIA_INHIBIT_PUT or MQIA_INHIBIT_GET is set anywhere on the way to the target.
    [[nodiscard]] Outcome<void> check_not_inhibited(objects::Selector selector) const;

    /// Set if its puts are for another queue manager. The target is then a transmission queue.
    std::optional<Destination> remote;
    /// Set if the open itself named that queue manager. `named` is then the first definition on the
    /// way: an alias for the queue manager, or the transmission queue.
    std::optional<Destination> address;
    /// Set if a cluster says where its puts go. The target is then the local instance, or else the
    /// transmission queue that the cluster's channels share.
    std::shared_ptr<Course> course;
    /// Empty unless it is a process that is open.
    std::string process;
    /// Empty unless it is a namelist.
    std::string namelist;
    /// Set if puts through it are publications.
    std::shared_ptr<Publisher> publisher;
    /// Set if it is what MQSUB calls an Hsub.
    std::shared_ptr<Subscription> subscription;
    /// For a distribution list, each destination's handle, or why it has none.
    std::vector<Outcome<std::unique_ptr<Handle>>> members;
    /// Whether the open made the queue, from a model.
    bool is_creator = false;
    /// Stands in the default context of its puts, if it was opened with alternate user authority.
    std::optional<UserName> alternate_user;
    /// Set if it has a selector.
    std::unique_ptr<Sieve> sieve;
    /// Set if it can browse.
    std::unique_ptr<Marks> marks;
    /// The segments of the message that it has locked.
    std::vector<Rank> locked;
    Rank cursor = Rank::before_all;
    /// Where a browse goes on. In logical order that is after the first item of the cursor's group.
    Rank browse_from = Rank::before_all;
    GroupProgress put_progress;
    GroupProgress get_progress;
    GroupProgress browse_progress;
    /// As it was before the unit of work's first get. A backout returns to it.
    std::optional<GroupProgress> committed_get_progress;
    /// Of the last message that it got, if it saves context and has not browsed since.
    std::optional<SavedContext> context;

private:
    void count(std::int32_t change);

    OpenOptions options_;
    QueueReference named_;
    QueueReference target_;
    std::vector<QueueReference> waypoints_;
    bool is_exclusive_;
    bool is_on_default_route_ = false;
    std::uint32_t generation_;
};

class HandleTable {
public:
    /// What counts against MAXHANDS, as each destination of a distribution list does.
    [[nodiscard]] std::size_t size() const { return size_; }

    HandleId add(std::unique_ptr<Handle> handle);
    [[nodiscard]] Outcome<Handle*> find(HandleId id) const;
    std::unique_ptr<Handle> remove(HandleId id);
    std::vector<std::unique_ptr<Handle>> remove_all();
    [[nodiscard]] std::vector<HandleId> ids() const;

    // These keep each handle's place in a group in step with the unit of work.
    void note_get_in_syncpoint(Handle& handle);
    void commit();
    void back_out();

private:
    std::vector<std::unique_ptr<Handle>> slots_;
    std::vector<std::size_t> free_slots_;
    std::size_t size_ = 0;
    /// Those that have a committed_get_progress.
    std::vector<Handle*> in_syncpoint_;
};

}  // namespace quoin::engine
