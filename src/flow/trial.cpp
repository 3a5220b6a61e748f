#include "flow/trial.hpp"

#include <ranges>
#include <utility>

#include "flow/handling.hpp"

namespace quoin::flow {
namespace {

/// Plays the web services, and notes each call.
class Understudy final : public WebCaller {
public:
    Understudy(const BackEnds& back_ends, std::vector<WebRequest>& calls)
        : back_ends_(back_ends), calls_(calls) {}

    WebReply call(const WebRequest& request) override {
        calls_.push_back(request);
        // The longest start of the URL comes last.
        for (const auto& [start, answer] : std::views::reverse(back_ends_)) {
            if (request.url.starts_with(start)) {
                return {.body = answer};
            }
        }
        throw Failure{Failure::Blame::back_end,
                      "a test makes no call, and has no --answer for " + request.url};
    }

private:
    const BackEnds& back_ends_;
    std::vector<WebRequest>& calls_;
};

std::vector<Return> returns_for(const Pause& pause, const BackEnds& back_ends) {
    std::vector<Return> returns;
    for (const Leg& leg : pause.legs) {
        Return& added = returns.emplace_back(Return{leg.name, leg.is_repeated});
        if (const auto answer = back_ends.find(leg.request.queue); answer != back_ends.end()) {
            added.reply = Message{.body = Body::of_text(answer->second)};
        }
    }
    return returns;
}

class Rehearsal {
public:
    Rehearsal(const Flow& flow, const BackEnds& back_ends) : flow_(flow), back_ends_(back_ends) {}

    Trial run(Message message, const http::Request& request) {
        bool is_admitted = !flow_.entrance;
        try {
            if (flow_.entrance) {
                admit(*flow_.entrance, request, std::string{message.body.bytes()}, job_);
                is_admitted = true;
            } else {
                job_.original = job_.message = std::move(message);
            }
            run_all_stages();
            respond(nullptr);
        } catch (const Failure& failure) {
            trial_.failure = failure;
            if (is_admitted) {
                try_error_steps(failure);
            }
            if (flow_.entrance && !trial_.response) {
                trial_.response = fault_for(*flow_.entrance, job_.variables, failure);
            }
        }
        return std::move(trial_);
    }

private:
    void run_all_stages() {
        start_job(flow_, job_);
        while (const Pause* pause = find_effect<Pause>(job_)) {
            const Junction& junction = *pause->junction;
            const std::vector<Return> returns = returns_for(*pause, back_ends_);
            commit();
            job_ = {job_.original, job_.original, job_.variables, job_.caller};
            resume_job(flow_, junction, returns, job_);
        }
        commit();
    }

    void try_error_steps(const Failure& failure) {
        try {
            run_error_steps(flow_, failure, job_);
            commit();
        } catch (const Failure& second) {
            trial_.failure = after_failed_error_steps(failure, second);
        }
    }

    void commit() {
        if (const Answer* answer = find_effect<Answer>(job_)) {
            respond(answer);
        }
        trial_.effects.insert(trial_.effects.end(), job_.effects.begin(), job_.effects.end());
    }

    void respond(const Answer* answer) {
        if (flow_.entrance && !trial_.response) {
            trial_.response = response_for(*flow_.entrance, job_.variables, answer);
        }
    }

    const Flow& flow_;
    const BackEnds& back_ends_;
    Trial trial_;
    Understudy understudy_{back_ends_, trial_.calls};
    Job job_{.caller = &understudy_};
};

}  // namespace

Trial try_flow(const Flow& flow, Message message, const http::Request& request,
               const BackEnds& back_ends) {
    return Rehearsal{flow, back_ends}.run(std::move(message), request);
}

}  // namespace quoin::flow
