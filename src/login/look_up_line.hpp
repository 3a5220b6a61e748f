// Look-ups that wait their turn on one lane. One that nobody wants any longer is skipped, and those
// that ask the same are answered together, so a flood of connections leaves no backlog behind it.
//
// Engine thread only. The runtime must stop before this is destroyed.
#pragma once

#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "base/runtime.hpp"

namespace quoin::login {

template <typename Question, typename Answer>
class LookUpLine {
public:
    /// `look_up` runs on the lane, for one question at a time.
    LookUpLine(Runtime& runtime, Lane lane, absl::AnyInvocable<Answer(const Question&)> look_up)
        : runtime_(runtime), lane_(lane), look_up_(std::move(look_up)) {}

    /// `done` runs later if the result is still kept, with what was true after this call.
    [[nodiscard]] std::shared_ptr<void> ask(Question question, Callback<const Answer&> done) {
        const auto asker = std::make_shared<Asker>(Asker{std::move(question), std::move(done)});
        waiting_.push_back(asker);
        serve();
        return asker;
    }

private:
    struct Asker {
        Question question;
        Callback<const Answer&> done;
    };

    struct Turn {
        Question question;
        std::vector<std::weak_ptr<Asker>> askers = {};
        Answer answer = {};
    };

    /// Null if nobody waits.
    std::shared_ptr<Turn> take_turn() {
        std::shared_ptr<Turn> turn;
        std::deque<std::weak_ptr<Asker>> later;
        for (const std::weak_ptr<Asker>& each : waiting_) {
            if (const auto asker = each.lock()) {
                turn = turn ? turn : std::make_shared<Turn>(Turn{asker->question});
                asker->question == turn->question ? turn->askers.push_back(each)
                                                  : later.push_back(each);
            }
        }
        waiting_ = std::move(later);
        return turn;
    }

    void serve() {
        const std::shared_ptr<Turn> turn = is_busy_ ? nullptr : take_turn();
        if (!turn) {
            return;
        }
        is_busy_ = true;
        runtime_.offload(
            lane_, [this, turn] { turn->answer = look_up_(turn->question); },
            [this, turn] {
                for (const std::weak_ptr<Asker>& each : turn->askers) {
                    if (const auto asker = each.lock()) {
                        std::exchange(asker->done, nullptr)(turn->answer);
                    }
                }
                is_busy_ = false;
                serve();
            });
    }

    Runtime& runtime_;
    Lane lane_;
    absl::AnyInvocable<Answer(const Question&)> look_up_;
    std::deque<std::weak_ptr<Asker>> waiting_;
    bool is_busy_ = false;
};

}  // namespace quoin::login
