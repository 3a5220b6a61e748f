// What is known of messages that have been backed out, for whichever instance gets them next. One
// that has failed is then set aside at once, and a web call that has been made is not made again.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "flow/failure.hpp"
#include "flow/job.hpp"

namespace quoin::flow {

struct Verdict {
    Failure failure;
    /// As they were then, for `on_error`.
    Variables variables = {};
    bool have_error_steps_failed = false;
};

struct MadeCall {
    /// Not the URL, which may hold the time.
    std::string step;
    std::variant<WebReply, Failure> outcome;
};

struct Recollection {
    std::optional<Verdict> verdict;
    /// Those of the flow's steps, or of `on_error` once there is a verdict.
    std::vector<MadeCall> calls = {};
};

/// Answers from `made` for as long as the same calls come again. It passes on others, and adds
/// them.
class RecollectingCaller final : public WebCaller {
public:
    /// `real` may be null if no call will come.
    RecollectingCaller(WebCaller* real, std::vector<MadeCall>& made) : real_(real), made_(made) {}

    WebReply call(const WebRequest& request) override;

private:
    WebCaller* real_;
    std::vector<MadeCall>& made_;
    std::size_t count_ = 0;
};

/// For any thread.
class Recollections {
public:
    /// One instance's use of what is known of a message. The queue manager hands a message out
    /// again as soon as a connection breaks, so the next instance waits here until the first has
    /// done.
    class Loan {
    public:
        /// The occasion outlives it.
        Loan(Recollections& lender, const std::string& occasion);
        /// Gives `known` back.
        ~Loan();

        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;

        Recollection known;

    private:
        Recollections& lender_;
        const std::string& occasion_;
    };

private:
    std::mutex mutex_;
    std::condition_variable given_back_;
    std::set<std::string_view> lent_;
    std::map<std::string, Recollection> kept_;
};

}  // namespace quoin::flow
