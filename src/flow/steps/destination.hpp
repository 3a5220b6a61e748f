// The queue to which a step puts: its `queue`, `queue_manager`, `jms` and `keep_context`.
#pragma once

#include <optional>

#include "flow/builder.hpp"

namespace quoin::flow {

class Destination {
public:
    Destination(const Yaml& queue, const Fields& fields, QueueUse::Role role,
                const Builder& builder);

    /// The names come from the job, which may have another message.
    [[nodiscard]] Put address(Message message, const Job& job) const;

private:
    Template queue_;
    Template queue_manager_;
    std::optional<bool> for_jms_;
    bool keeps_context_;
};

}  // namespace quoin::flow
