#include "flow/running/workbench.hpp"

#include <utility>

#include <fmt/core.h>

#include "flow/handling.hpp"

namespace quoin::flow {
namespace {

/// Whatever else a step throws, such as a lack of memory, is taken to be its message's fault.
std::optional<Failure> failure_in(const auto& steps) {
    try {
        steps();
        return std::nullopt;
    } catch (const Failure& failure) {
        return failure;
    } catch (const Outage&) {
        throw;
    } catch (const std::exception& error) {
        return Failure{Failure::Blame::flow, error.what()};
    }
}

void open_queues(Link& link, const Flow& flow) {
    std::map<QueueUse::Role, std::string> resolved;
    for (const QueueUse& use : flow.queues) {
        resolved[use.role] = link.open(use);
    }
    if (!flow.input_queue.empty() &&
        resolved[QueueUse::Role::errors] == resolved[QueueUse::Role::input]) {
        throw Outage{
            flow.error_queue +
            " leads to the input queue, so a message that failed would come back for ever"};
    }
}

std::optional<Verdict> verdict_on_backouts(const Flow& flow, MQLONG backouts) {
    if (backouts < flow.backout_limit) {
        return std::nullopt;
    }
    // If it has come back even from being set aside, `on_error` may be what ends the process.
    return Verdict{{Failure::Blame::flow,
                    fmt::format("it has been backed out {} times, and backout_limit is {}",
                                backouts, flow.backout_limit)},
                   {},
                   backouts > flow.backout_limit + 1};
}

std::string occasion_of(const Sighting& message) {
    // A queue manager that is restored from a backup gives out some tokens again.
    const MQMD& descriptor = message.descriptor;
    return std::string{message.token.begin(), message.token.end()}
        .append(std::begin(descriptor.MsgId), std::end(descriptor.MsgId))
        .append(std::begin(descriptor.PutDate), std::end(descriptor.PutDate))
        .append(std::begin(descriptor.PutTime), std::end(descriptor.PutTime));
}

}  // namespace

Workbench::Workbench(Flow flow, Crew& crew)
    : flow_(std::move(flow)),
      crew_(crew),
      logbook_(flow_.name, flow_.logs),
      caller_(flow_.calls_web ? make_web_caller() : nullptr) {
    if (flow_.needs_queue_manager) {
        open_queues(link(), flow_);
    }
}

Link& Workbench::link() {
    return link_ ? *link_ : link_.emplace(crew_.queue_manager);
}

void Workbench::recover() {
    if (link_) {
        link_->back_out_excused();
        link_.reset();
    }
}

void Workbench::handle(Errand& errand, const Sighting& message, Work work) {
    errand.occasion = occasion_of(message);
    Recollections::Loan loan{crew_.recollections, errand.occasion};
    if (!loan.known.verdict) {
        loan.known.verdict = verdict_on_backouts(flow_, message.descriptor.BackoutCount);
    }
    if (attempt(errand, loan.known, work)) {
        loan.known = {};
    } else {
        link().back_out();
    }
}

void Workbench::handle(Errand& errand, Work work) {
    errand.occasion = fmt::format("{} {}", crew_.rounds.run(), errand.ticket);
    Recollection known;
    const auto settle = [&](Work steps) {
        while (!attempt(errand, known, steps)) {
            if (link_) {
                link_->back_out();
            }
        }
    };
    try {
        settle(work);
    } catch (const Refused& refusal) {
        if (refusal.reason != MQRC_CONNECTION_BROKEN) {
            throw;
        }
        // It may have broken while it was idle. The steps need no connection, so they have run.
        recover();
        settle([](Job&) {});
    }
}

std::optional<Failure> Workbench::run(Job& job, std::vector<MadeCall>& calls, Work work) {
    RecollectingCaller caller{caller_.get(), calls};
    job.caller = &caller;
    std::optional<Failure> failure = failure_in([&] { work(job); });
    job.caller = nullptr;
    return failure;
}

bool Workbench::attempt(Errand& errand, Recollection& known, Work work) {
    Job& job = errand.job;
    if (known.verdict) {
        job.variables.merge(Variables{known.verdict->variables});
    } else if (std::optional<Failure> failure = run(job, known.calls, work)) {
        known = {Verdict{std::move(*failure), job.variables}};
    }
    try {
        known.verdict ? fail(errand, *known.verdict, known.calls) : succeed(errand);
        return true;
    } catch (const Failure& refusal) {
        const std::optional<Verdict>& first = known.verdict;
        known = {Verdict{first ? after_failed_error_steps(first->failure, refusal) : refusal,
                         job.variables, first.has_value()}};
        return false;
    }
}

void Workbench::respond(Ticket ticket, http::Response response) {
    if (!crew_.desk->is_waiting(ticket)) {
        crew_.log.warning(flow_.name + ": a request was handled, but its caller had gone");
    }
    crew_.desk->respond(ticket, std::move(response));
}

void Workbench::succeed(Errand& errand) {
    const Job& job = errand.job;
    const Answer* answer = find_effect<Answer>(job);
    std::optional<http::Response> response;
    if (errand.ticket != 0 && (answer != nullptr || find_effect<Pause>(job) == nullptr)) {
        response = response_for(*flow_.entrance, job.variables, answer);
    }
    // A log is written between the puts and the commit. And a caller is told whether a commit was
    // tried, which a broken connection would hide if it went with the puts.
    if (errand.ticket == 0 && find_effect<LogEntry>(job) == nullptr) {
        Consignment puts;
        gather(errand, puts);
        puts.send_and_commit(link());
        return;
    }
    perform(errand, "steps");
    if (link_) {
        link_->commit();
    }
    if (response) {
        respond(errand.ticket, std::move(*response));
    }
}

void Workbench::fail(Errand& errand, Verdict& verdict, std::vector<MadeCall>& calls) {
    Job& job = errand.job;
    if (!verdict.have_error_steps_failed) {
        if (const auto second = run(job, calls, [&](Job& failed) {
                run_error_steps(flow_, verdict.failure, failed);
            })) {
            verdict = {after_failed_error_steps(verdict.failure, *second), {}, true};
        }
    }
    if (verdict.have_error_steps_failed) {
        job.effects.clear();
    }
    std::optional<http::Response> response;
    if (errand.ticket != 0) {
        const Answer* answer = find_effect<Answer>(job);
        response = answer != nullptr ? response_for(*flow_.entrance, job.variables, answer)
                                     : fault_for(*flow_.entrance, job.variables, verdict.failure);
    }
    perform(errand, "on_error");
    std::vector<Message> messages{job.original};
    messages.insert(messages.end(), errand.replies.begin(), errand.replies.end());
    set_aside(messages, verdict.failure);
    if (response) {
        respond(errand.ticket, std::move(*response));
    }
}

void Workbench::set_aside(const std::vector<Message>& messages, const Failure& failure) {
    const bool has_queue = !flow_.error_queue.empty();
    for (const Message& message : has_queue ? messages : std::span<const Message>{}) {
        dispatch_error(link(), flow_, message, failure);
    }
    if (link_) {
        for (kit::Message& segment : link_->take_leftover_segments()) {
            dispatch_error(*link_, flow_, Message::unpack(std::move(segment)), failure);
        }
        link_->commit();
    }
    const auto identifier =
        MessageId::from(std::as_bytes(std::span{messages.front().descriptor.MsgId}));
    crew_.log.warning(
        fmt::format("{}: {} {}{}{}: {}", flow_.name,
                    identifier.is_none() ? "a request" : "message " + to_hex(identifier.bytes),
                    has_queue ? "went to " + flow_.error_queue : "failed",
                    failure.step.empty() ? "" : ", from ", failure.step, failure.what()));
}

/// It makes any publications, after the puts that come before them.
void Workbench::gather(const Errand& errand, Consignment& puts) {
    const Job& job = errand.job;
    for (const Effect& effect : job.effects) {
        if (const auto* put = std::get_if<Put>(&effect)) {
            puts.add(*put);
        } else if (const auto* publication = std::get_if<Publication>(&effect)) {
            puts.send(link());
            dispatch(link(), *publication);
        } else if (const auto* pause = std::get_if<Pause>(&effect)) {
            const Ticket still_waiting = find_effect<Answer>(job) == nullptr ? errand.ticket : 0;
            puts.add(*pause, crew_.rounds.begin(pause->junction->timeout, pause->legs.size()),
                     {job.original, job.variables, still_waiting});
        }
    }
}

void Workbench::perform(const Errand& errand, std::string_view stage) {
    Consignment puts;
    gather(errand, puts);
    if (!puts.is_empty()) {
        puts.send(link());
    }
    write_logs(errand, stage);  // Last, because it cannot be undone.
}

void Workbench::write_logs(const Errand& errand, std::string_view stage) {
    // Files come after tables, which are likelier to refuse and can tell a repeat.
    for (const bool is_for_files : {false, true}) {
        for (std::size_t place = 0; const Effect& effect : errand.job.effects) {
            const auto* entry = std::get_if<LogEntry>(&effect);
            place += entry != nullptr ? 1 : 0;
            if (entry != nullptr &&
                (entry->target->kind == LogTarget::Kind::file) == is_for_files) {
                logbook_.write(*entry, fmt::format("{} {} {}", errand.occasion, stage, place));
            }
        }
    }
}

}  // namespace quoin::flow
