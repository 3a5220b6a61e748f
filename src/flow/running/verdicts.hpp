// Why messages have failed whose work had to be backed out first, as when the second of two puts
// was refused. Whichever instance gets such a message next sets it aside at once. For any thread.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "flow/failure.hpp"
#include "flow/job.hpp"

namespace quoin::flow {

struct Verdict {
    Failure failure;
    /// As they were then, for `on_error`.
    Variables variables = {};
    bool have_error_steps_failed = false;
};

class Verdicts {
public:
    void note(const kit::MessageToken& token, Verdict verdict) {
        // Those that another process has dealt with would pile up. To forget one costs only a try.
        constexpr std::size_t most = 1024;
        const std::scoped_lock lock{mutex_};
        if (verdicts_.size() >= most) {
            verdicts_.clear();
        }
        verdicts_.insert_or_assign(token, std::move(verdict));
    }

    std::optional<Verdict> find(const kit::MessageToken& token) {
        const std::scoped_lock lock{mutex_};
        const auto found = verdicts_.find(token);
        return found == verdicts_.end() ? std::nullopt : std::optional{found->second};
    }

    void forget(const kit::MessageToken& token) {
        const std::scoped_lock lock{mutex_};
        verdicts_.erase(token);
    }

private:
    std::mutex mutex_;
    std::map<kit::MessageToken, Verdict> verdicts_;
};

}  // namespace quoin::flow
