// The marks that a browse leaves on messages, for its own handle or for all that co-operate. They
// hide a message only from MQGMO_UNMARKED_BROWSE_MSG.
#pragma once

#include <memory>

#include "engine/core.hpp"
#include "engine/requests.hpp"
#include "engine/search_memory.hpp"

namespace quoin::engine {

/// The marks as one handle sees them. It counts among those that co-operate while it exists.
class Marks {
public:
    Marks(QueueReference queue, OpenOptions options);
    ~Marks();

    Marks(const Marks&) = delete;
    Marks& operator=(const Marks&) = delete;

    /// The first of the candidates after `after` that has no mark. See RefusedStretches::Search.
    const store::Message* find_unmarked(absl::FunctionRef<const store::Message*(Rank)> next,
                                        bool is_exhaustive, Rank after);

    /// Marks or unmarks a browsed message, as the options ask. The caller runs the wakeups.
    Outcome<void> apply(Core& core, GetOptions options, const store::Message& message);

private:
    QueueReference queue_;
    /// Null without MQOO_CO_OP.
    std::shared_ptr<SharedMarks> shared_;
    MessageSet own_;
    RefusedStretches marked_;
    RankJournal::Position unmarkings_seen_ = 0;
};

}  // namespace quoin::engine
