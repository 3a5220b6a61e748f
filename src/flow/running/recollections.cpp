#include "flow/running/recollections.hpp"

#include <utility>

namespace quoin::flow {

WebReply RecollectingCaller::call(const WebRequest& request) {
    if (count_ == made_.size() || made_[count_].url != request.url) {
        made_.resize(count_);
        try {
            made_.push_back({request.url, real_->call(request)});
        } catch (const Failure& failure) {
            made_.push_back({request.url, failure});
        }
    }
    const MadeCall& made = made_[count_++];
    if (const auto* failure = std::get_if<Failure>(&made.outcome)) {
        throw Failure{*failure};
    }
    return std::get<WebReply>(made.outcome);
}

void Recollections::keep(const std::string& occasion, Recollection recollection) {
    // Those of messages that another process has dealt with would pile up.
    constexpr std::size_t most = 1024;
    if (!recollection.verdict && recollection.calls.empty()) {
        return;
    }
    const std::scoped_lock lock{mutex_};
    if (kept_.size() >= most) {
        kept_.erase(kept_.begin());
    }
    kept_.insert_or_assign(occasion, std::move(recollection));
}

Recollection Recollections::take(const std::string& occasion) {
    const std::scoped_lock lock{mutex_};
    auto node = kept_.extract(occasion);
    return node ? std::move(node.mapped()) : Recollection{};
}

}  // namespace quoin::flow
