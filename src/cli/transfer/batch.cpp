#include "cli/transfer/batch.hpp"

#include <iterator>

namespace quoin::cli {
namespace {

constexpr std::int64_t usual_bytes = 16 * 1024 * 1024;

bool has_successor(MQLONG flags) {
    return (flags & (MQMF_SEGMENT | MQMF_LAST_SEGMENT)) == MQMF_SEGMENT ||
           (flags & (MQMF_MSG_IN_GROUP | MQMF_LAST_MSG_IN_GROUP)) == MQMF_MSG_IN_GROUP;
}

}  // namespace

void Batch::add(const MQMD& descriptor, std::size_t length) {
    ++count_;
    bytes_ += static_cast<std::int64_t>(length);
    if (descriptor.MsgFlags != MQMF_NONE) {
        std::string group{std::begin(descriptor.GroupId), std::end(descriptor.GroupId)};
        if (has_successor(descriptor.MsgFlags)) {
            unfinished_.insert(std::move(group));
        } else {
            unfinished_.erase(group);
        }
    }
    if (is_whole()) {
        whole_count_ = count_;
    }
}

bool Batch::is_full() const {
    return count_ >= largest_count_ ||
           (is_whole() && (count_ >= usual_count_ || bytes_ >= usual_bytes));
}

}  // namespace quoin::cli
