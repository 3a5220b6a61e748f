#include "flow/running/recollections.hpp"

#include <utility>

namespace quoin::flow {

WebReply RecollectingCaller::call(const WebRequest& request) {
    if (count_ == made_.size() || made_[count_].step != request.step) {
        made_.resize(count_);
        try {
            made_.push_back({request.step, real_->call(request)});
        } catch (const Failure& failure) {
            made_.push_back({request.step, failure});
        }
    }
    const MadeCall& made = made_[count_++];
    if (const auto* failure = std::get_if<Failure>(&made.outcome)) {
        throw Failure{*failure};
    }
    return std::get<WebReply>(made.outcome);
}

Recollections::Loan::Loan(Recollections& lender, const std::string& occasion)
    : lender_(lender), occasion_(occasion) {
    std::unique_lock lock{lender.mutex_};
    lender.given_back_.wait(lock, [&] { return lender.lent_.insert(occasion).second; });
    if (auto node = lender.kept_.extract(occasion)) {
        known = std::move(node.mapped());
    }
}

Recollections::Loan::~Loan() {
    // Those of messages that another process has dealt with would pile up.
    constexpr std::size_t most = 1024;
    const std::scoped_lock lock{lender_.mutex_};
    if (known.verdict || !known.calls.empty()) {
        if (lender_.kept_.size() >= most) {
            lender_.kept_.erase(lender_.kept_.begin());
        }
        lender_.kept_.insert_or_assign(occasion_, std::move(known));
    }
    lender_.lent_.erase(occasion_);
    lender_.given_back_.notify_all();
}

}  // namespace quoin::flow
