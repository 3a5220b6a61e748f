#include "cli/dead_letters/handler.hpp"

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <deque>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "cli/terminal/interruption.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// A signal does not end a wait for a message, so it is looked for this often.
constexpr std::chrono::milliseconds longest_wait{500};

bool is_orderly_end(Reason reason) {
    return reason == Reason::q_mgr_quiescing || reason == Reason::q_mgr_stopping ||
           reason == Reason::connection_quiescing;
}

/// Whether no other message or rule would fare better.
bool ends_the_run(Reason reason) {
    return is_orderly_end(reason) || reason == Reason::connection_broken ||
           reason == Reason::hconn_error || reason == Reason::get_inhibited;
}

/// A dead letter, and how far it has got in the table.
struct Case {
    Token token;
    std::string message_id;
    dlq::Letter letter;
    std::size_t rule = 0;
    std::int32_t attempts = 0;
    Clock::time_point due = {};
};

class Handler {
public:
    Handler(const LetterQueue& queue, const dlq::RulesTable& table)
        : queue_(queue), table_(table) {}

    Outcome<void> run() {
        Outcome<void> going;
        while (going && !was_interrupted() && !is_finished_) {
            // One of each in turn, so that neither retries nor arrivals starve the other.
            going = retry_next().and_then([this] { return look(); });
        }
        return going;
    }

    [[nodiscard]] std::string summary() const {
        return fmt::format("{} retried, {} forwarded, {} discarded, {} left on {}.", retried_,
                           forwarded_, discarded_, left_ + waiting_.size(), queue_.name());
    }

private:
    Outcome<void> retry_next() {
        if (waiting_.empty() || waiting_.front().due > Clock::now()) {
            return {};
        }
        Case next = std::move(waiting_.front());
        waiting_.pop_front();
        return pursue(std::move(next));
    }

    /// When a retry is due, or else when the handler is to end if nothing comes.
    [[nodiscard]] Clock::time_point deadline() const {
        if (!waiting_.empty()) {
            return waiting_.front().due;
        }
        return table_.wait ? last_work_ + *table_.wait : Clock::time_point::max();
    }

    Outcome<void> look() {
        const auto wait = std::clamp<Clock::duration>(deadline() - Clock::now(), {}, longest_wait);
        auto found = queue_.next_unseen(std::chrono::ceil<std::chrono::milliseconds>(wait));
        if (!found && found.error().reason == Reason::object_damaged) {
            // The queue manager has set the message aside, so the next look passes it.
            report_on_dead_letters("A message cannot be read: " + describe(found.error()));
            return {};
        }
        return std::move(found).and_then([this](std::optional<Sighting> sighting) {
            is_finished_ = !sighting && waiting_.empty() && Clock::now() >= deadline();
            return sighting && !tried_.contains(sighting->token) ? take_up(std::move(*sighting))
                                                                 : Outcome<void>{};
        });
    }

    Outcome<void> take_up(Sighting sighting) {
        if (sighting.letter) {
            return pursue(
                {sighting.token, std::move(sighting.message_id), std::move(*sighting.letter)});
        }
        ++left_;
        report_on_dead_letters(fmt::format(
            "AMQ8721I: Dead-letter queue message not prefixed by a valid MQDLH. Message {} stays: "
            "{}.",
            sighting.message_id, sighting.letter.error().message));
        return {};
    }

    /// Goes on through the table, until a rule succeeds or has to be tried again later.
    Outcome<void> pursue(Case next) {
        for (; next.rule < table_.rules.size(); ++next.rule, next.attempts = 0) {
            const dlq::Rule& rule = table_.rules[next.rule];
            if (!rule.is_for(next.letter)) {
                continue;
            }
            if (rule.action == dlq::Action::ignore) {
                break;
            }
            Outcome<void> applied = queue_.apply(rule, next.token, next.letter);
            last_work_ = Clock::now();
            if (applied || applied.error().reason == Reason::no_msg_available) {
                count_of(rule.action) += applied ? 1 : 0;
                tried_.erase(next.token);
                return {};
            }
            if (ends_the_run(applied.error().reason)) {
                return applied;
            }
            note_failure(next, rule, applied.error());
            if (applied.error().reason == Reason::data_length_error) {
                break;  // The handler's own channel is at fault, so no later rule may discard it.
            }
            if (next.attempts < rule.attempts) {
                next.due = last_work_ + table_.retry_interval;
                waiting_.push_back(std::move(next));
                return {};
            }
        }
        ++left_;
        return {};
    }

    void note_failure(Case& failed, const dlq::Rule& rule, const Refusal& refusal) {
        ++failed.attempts;
        report_on_dead_letters(fmt::format(
            "AMQ8722W: Dead-letter queue handler unable to put message: Rule {} Reason {}. "
            "Message {}, attempt {} of {} by the rule on line {}: {}",
            failed.rule + 1, static_cast<int>(refusal.reason), failed.message_id, failed.attempts,
            rule.attempts, rule.line, describe(refusal)));
        if (tried_.size() > tidy_at_) {
            std::erase_if(tried_, [this](const Token& token) { return queue_.has_lost(token); });
            tidy_at_ = std::max(tidy_at_, 2 * tried_.size());
        }
        tried_.insert(failed.token);
    }

    std::size_t& count_of(dlq::Action action) {
        if (action == dlq::Action::discard) {
            return discarded_;
        }
        return action == dlq::Action::retry ? retried_ : forwarded_;
    }

    const LetterQueue& queue_;
    const dlq::RulesTable& table_;
    /// In order of time, since all wait equally long.
    std::deque<Case> waiting_;
    /// A failed attempt takes the mark off a message, which then looks new. These are not.
    std::set<Token> tried_;
    /// At this many, those that somebody else has taken are forgotten.
    std::size_t tidy_at_ = 1024;
    Clock::time_point last_work_ = Clock::now();
    bool is_finished_ = false;
    std::size_t retried_ = 0;
    std::size_t forwarded_ = 0;
    std::size_t discarded_ = 0;
    std::size_t left_ = 0;
};

}  // namespace

void report_on_dead_letters(std::string_view text) {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    localtime_r(&now, &local);
    // Anyone who can put a message may have written part of the text.
    fmt::print("{:02}/{:02}/{:02}  {:02}:{:02}:{:02}  {}\n", local.tm_mon + 1, local.tm_mday,
               local.tm_year % 100, local.tm_hour, local.tm_min, local.tm_sec,
               escaped(text, Layout::one_line));
    static_cast<void>(std::fflush(stdout));
}

bool handle_dead_letters(const LetterQueue& queue, const dlq::RulesTable& table) {
    note_interruptions();
    report_on_dead_letters(fmt::format(
        "AMQ8708I: Dead-letter queue handler started to process INPUTQ({}).", queue.name()));
    Handler handler{queue, table};
    const Outcome<void> ended = handler.run();
    const bool is_orderly = ended || is_orderly_end(ended.error().reason);
    if (!ended) {
        report_on_dead_letters((is_orderly
                                    ? "Asked to end: "
                                    : "AMQ8748E: Unable to get message from dead-letter queue: ") +
                               describe(ended.error()));
    }
    report_on_dead_letters(handler.summary());
    report_on_dead_letters("AMQ8709I: Dead-letter queue handler ending.");
    return is_orderly;
}

}  // namespace quoin::cli
