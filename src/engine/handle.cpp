#include "engine/handle.hpp"

#include <utility>

#include <fmt/core.h>

#include "engine/marks.hpp"
#include "engine/sieve.hpp"

namespace quoin::engine {
namespace {

std::uint32_t generation_of(const QueueReference& named, const QueueReference& target) {
    return (named ? named->generation : 0) + (target ? target->generation : 0);
}

// Handles are numbered 2, 4, 6 and so on, as IBM's are.
HandleId id_of_slot(std::size_t slot) {
    return static_cast<HandleId>((slot + 1) * 2);
}

std::size_t slot_of(HandleId id) {
    return (static_cast<std::size_t>(id) / 2) - 1;
}

std::size_t weight_of(const Handle& handle) {
    return std::max<std::size_t>(handle.members.size(), 1);
}

tl::unexpected<Refusal> inhibited(const Queue& queue, objects::Selector selector) {
    const bool is_put = selector == MQIA_INHIBIT_PUT;
    return refuse(
        is_put ? Reason::put_inhibited : Reason::get_inhibited,
        fmt::format("{} has {}(DISABLED); allow it with {}", queue.name(), is_put ? "PUT" : "GET",
                    queue.alter_command(is_put ? "PUT(ENABLED)" : "GET(ENABLED)")));
}

}  // namespace

Handle::Handle(OpenOptions options, QueueReference named, QueueReference target, bool is_exclusive)
    : options_(options),
      named_(std::move(named)),
      target_(std::move(target)),
      is_exclusive_(is_exclusive),
      generation_(generation_of(named_, target_)) {
    count(+1);
    if (target_ && options_.has(MQOO_BROWSE)) {
        marks = std::make_unique<Marks>(target_, options_);
    }
}

Handle::~Handle() {
    count(-1);
}

void Handle::add_waypoint(QueueReference queue) {
    ++queue->handle_count;
    generation_ += queue->generation;
    waypoints_.push_back(std::move(queue));
}

void Handle::depend_on_default_route() {
    is_on_default_route_ = true;
    ++target_->default_route_count;
    generation_ += target_->default_route_generation;
}

Destination Handle::opened_as() const {
    return address ? *address : Destination{QueueName{named_ ? named_->name() : ""}, {}};
}

void Handle::count(std::int32_t change) {
    for (const QueueReference& queue : waypoints_) {
        queue->handle_count += change;
    }
    if (named_ && named_ != target_) {
        named_->handle_count += change;
    }
    if (!target_) {
        return;
    }
    target_->handle_count += change;
    target_->default_route_count += is_on_default_route_ ? change : 0;
    target_->input_count += options_.has(input_options) ? change : 0;
    target_->output_count += options_.has(MQOO_OUTPUT) ? change : 0;
    if (is_exclusive_) {
        target_->is_open_exclusively = change > 0;
    }
}

Outcome<void> Handle::require(std::int32_t options, std::string_view option_name,
                              Reason reason) const {
    if (!options_.has(options)) {
        if (subscription) {
            return refuse(Reason::hobj_error, "the handle is a subscription's Hsub, not its Hobj");
        }
        return refuse(reason,
                      fmt::format("{} was opened without {}",
                                  named_ ? opened_as().name.view() : "the object", option_name));
    }
    return {};
}

Outcome<void> Handle::check_current() const {
    if (target_ && target_->deleted) {
        return refuse(Reason::q_deleted,
                      fmt::format("dynamic queue {} has been deleted", target_->name()));
    }
    std::uint32_t generation = generation_of(named_, target_);
    for (const QueueReference& queue : waypoints_) {
        generation += queue->generation;
    }
    generation += is_on_default_route_ ? target_->default_route_generation : 0;
    if (generation_ != generation) {
        return refuse(Reason::object_changed,
                      fmt::format("{}{} was changed by force after it was opened; open it again",
                                  remote ? "the route of " : "", opened_as().name.view()));
    }
    return {};
}

Outcome<void> Handle::check_not_inhibited(objects::Selector selector) const {
    // In a cluster, that depends on the instance and the channel that each put is given.
    const auto is_inhibited = [&](const Queue& queue) {
        return queue.definition.integer(selector) != 0 &&
               !(course && (queue.is_stand_in || &queue == target_.get()));
    };
    for (const Queue* queue : {named_.get(), target_.get()}) {
        if (queue != nullptr && is_inhibited(*queue)) {
            return inhibited(*queue, selector);
        }
    }
    for (const QueueReference& queue : waypoints_) {
        // All that can lie on the way to a get is a queue manager's alias, which has no GET.
        if (selector == MQIA_INHIBIT_PUT && is_inhibited(*queue)) {
            return inhibited(*queue, selector);
        }
    }
    return {};
}

HandleId HandleTable::add(std::unique_ptr<Handle> handle) {
    if (free_slots_.empty()) {
        free_slots_.push_back(slots_.size());
        slots_.emplace_back();
    }
    const std::size_t slot = free_slots_.back();
    free_slots_.pop_back();
    size_ += weight_of(*handle);
    slots_[slot] = std::move(handle);
    return id_of_slot(slot);
}

Outcome<Handle*> HandleTable::find(HandleId id) const {
    const std::size_t slot = slot_of(id);
    if (slot >= slots_.size() || id_of_slot(slot) != id || !slots_[slot]) {
        return refuse(Reason::hobj_error, fmt::format("{} is not a handle that this connection "
                                                      "has open",
                                                      static_cast<std::int32_t>(id)));
    }
    return slots_[slot].get();
}

std::unique_ptr<Handle> HandleTable::remove(HandleId id) {
    free_slots_.push_back(slot_of(id));
    size_ -= weight_of(*slots_[slot_of(id)]);
    std::erase(in_syncpoint_, slots_[slot_of(id)].get());
    return std::move(slots_[slot_of(id)]);
}

std::vector<std::unique_ptr<Handle>> HandleTable::remove_all() {
    free_slots_.clear();
    size_ = 0;
    in_syncpoint_.clear();
    std::erase(slots_, nullptr);
    return std::exchange(slots_, {});
}

std::vector<HandleId> HandleTable::ids() const {
    std::vector<HandleId> open;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
        if (slots_[slot]) {
            open.push_back(id_of_slot(slot));
        }
    }
    return open;
}

void HandleTable::note_get_in_syncpoint(Handle& handle) {
    if (!handle.committed_get_progress) {
        handle.committed_get_progress = handle.get_progress;
        in_syncpoint_.push_back(&handle);
    }
}

void HandleTable::commit() {
    for (Handle* handle : in_syncpoint_) {
        handle->committed_get_progress.reset();
    }
    in_syncpoint_.clear();
}

void HandleTable::back_out() {
    for (Handle* handle : in_syncpoint_) {
        handle->get_progress = *handle->committed_get_progress;
    }
    commit();
}

}  // namespace quoin::engine
