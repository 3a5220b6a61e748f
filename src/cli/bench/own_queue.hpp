// A dynamic queue that a run makes for itself, so that it never meets an application's messages.
// Main thread only.
#pragma once

#include <string>
#include <string_view>

#include "cli/bench/workload.hpp"

namespace quoin::cli::bench {

class OwnQueue {
public:
    /// `role` goes into the name. The session and the workload must outlive the queue.
    static Result<OwnQueue> make(const Session& session, const Workload& workload,
                                 std::string_view role);

    /// Removes it, if that has not been tried.
    ~OwnQueue();

    OwnQueue(OwnQueue&& other) noexcept;
    OwnQueue& operator=(OwnQueue&&) = delete;

    [[nodiscard]] const std::string& name() const { return queue_.name; }
    [[nodiscard]] const std::string& queue_manager() const { return queue_manager_; }

    /// With its messages, none of which may be in a unit of work. The error says how to do it by
    /// hand.
    Result<void> remove();

private:
    OwnQueue(const Destination& destination, OpenObject queue, std::string queue_manager);

    [[nodiscard]] Outcome<void> remove_by_new_connection() const;

    const Destination& destination_;
    OpenObject queue_;
    std::string queue_manager_;
    bool is_temporary_ = false;
    bool needs_removal_ = true;
};

}  // namespace quoin::cli::bench
