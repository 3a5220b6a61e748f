#include "sizing/measuring/itinerary.hpp"

#include <algorithm>
#include <set>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "base/bytes.hpp"
#include "sizing/measuring/inputs.hpp"

namespace quoin::sizing {
namespace {

constexpr const char* publications_queue = "MEASURE.PUBLICATIONS";
constexpr const char* topic_alias = "MEASURE.TOPIC";

std::string in_mqsc(std::string_view text) {
    return "'" + absl::StrReplaceAll(std::string{text}, {{"'", "''"}}) + "'";
}

/// Gathers an itinerary from the effects of a trial.
class ItineraryWriter {
public:
    ItineraryWriter(const flow::Flow& flow, const Workload& workload)
        : flow_(flow), workload_(workload) {
        itinerary_.error_queue = flow.error_queue;
        itinerary_.is_persistent = workload.is_persistent;
        for (const flow::QueueUse& use : flow.queues) {
            define(use.name, use.queue_manager);
        }
        for (const std::string& queue : {flow.input_queue, flow.error_queue}) {
            define(queue);
        }
    }

    void operator()(const flow::Put& put) {
        define(put.queue, put.queue_manager);
        expect(put.queue, put.message);
    }

    void operator()(const flow::Publication& publication) {
        if (topics_.insert(publication.topic).second) {
            define(publications_queue);
            const std::string subscription = fmt::format("SUB(MEASURE.{})", topics_.size());
            prepare(fmt::format("DEFINE {} TOPICSTR({}) DEST({})", subscription,
                                in_mqsc(publication.topic), publications_queue));
            itinerary_.removals.push_back("DELETE " + subscription);
        }
        expect(publications_queue, publication.message);
    }

    void operator()(const flow::Pause& pause) {
        for (const flow::Leg& leg : pause.legs) {
            define(leg.request.queue, leg.request.queue_manager);
            back_end_at(leg.request.queue)
                .requests.bodies.emplace_back(leg.request.message.body.bytes());
        }
        is_end_seen_ = false;
    }

    void operator()(const flow::Answer& /*answer*/) {}
    void operator()(const flow::LogEntry& /*entry*/) {}

    Itinerary by_web(flow::WebRequest request, const http::Response& response) && {
        itinerary_.visit = WebVisit{std::move(request), static_cast<int>(response.status),
                                    std::string{text_of(response.body.view())}};
        return std::move(itinerary_);
    }

    Result<Itinerary> by_queue(kit::Message message) && {
        itinerary_.message = std::move(message);
        itinerary_.input_queue = flow_.input_queue;
        if (flow_.subscription) {
            enter_by_topic();
        }
        if (!is_end_seen_) {
            if (!itinerary_.back_ends.empty()) {
                return fail(
                    "the flow puts nothing once its back ends have answered, so nothing would show "
                    "when it has finished with a message. End it with a put");
            }
            await_receipt();
        }
        return std::move(itinerary_);
    }

private:
    void prepare(std::string command) { itinerary_.preparations.push_back(std::move(command)); }

    /// Another queue manager becomes an alias for this one.
    void define(const std::string& queue, const std::string& queue_manager = {}) {
        if (!queue.empty() && defined_.insert(queue).second) {
            prepare(fmt::format("DEFINE QLOCAL({}) MAXDEPTH(999999) MAXMSGL({}) REPLACE",
                                in_mqsc(queue), flow::Flow::largest_size_limit));
        }
        if (!queue_manager.empty() && queue_manager != measuring_queue_manager &&
            defined_.insert(queue_manager).second) {
            prepare(fmt::format("DEFINE QREMOTE({}) RQMNAME({}) REPLACE", in_mqsc(queue_manager),
                                measuring_queue_manager));
        }
    }

    Outlet& outlet_at(const std::string& queue) {
        std::vector<Outlet>& outlets = itinerary_.outlets;
        const auto found = std::ranges::find(outlets, queue, &Outlet::queue);
        return found != outlets.end() ? *found : outlets.emplace_back(Outlet{queue});
    }

    BackEnd& back_end_at(const std::string& queue) {
        for (BackEnd& back_end : itinerary_.back_ends) {
            if (back_end.requests.queue == queue) {
                return back_end;
            }
        }
        return itinerary_.back_ends.emplace_back(BackEnd{{queue}, workload_.back_ends.at(queue)});
    }

    void expect(const std::string& queue, const flow::Message& message) {
        outlet_at(queue).bodies.emplace_back(message.body.bytes());
        is_end_seen_ = true;
    }

    /// Through an alias, so that a sender need not know the difference.
    void enter_by_topic() {
        const std::string topic =
            absl::StrReplaceAll(flow_.subscription->topic, {{"#", "any"}, {"+", "any"}});
        prepare(fmt::format("DEFINE TOPIC({}) TOPICSTR({})", topic_alias, in_mqsc(topic)));
        prepare(fmt::format("DEFINE QALIAS({0}) TARGTYPE(TOPIC) TARGET({0})", topic_alias));
        itinerary_.removals.push_back(fmt::format("DELETE QALIAS({})", topic_alias));
        itinerary_.removals.push_back(fmt::format("DELETE TOPIC({})", topic_alias));
        itinerary_.input_queue = topic_alias;
    }

    /// For a flow that only logs or calls: the queue manager reports the commit of its get.
    void await_receipt() {
        itinerary_.message.descriptor.Report |= MQRO_COD;
        define(senders_reply_queue);
        outlet_at(senders_reply_queue).bodies.emplace_back();
    }

    const flow::Flow& flow_;
    const Workload& workload_;
    Itinerary itinerary_;
    std::set<std::string> defined_;
    std::set<std::string> topics_;
    /// Whether the latest unit of work puts something that a sender can wait for.
    bool is_end_seen_ = false;
};

Result<void> check_trial(const flow::Trial& trial, const flow::BackEnds& back_ends) {
    std::vector<std::string> asked;
    for (const flow::Effect& effect : trial.effects) {
        if (const auto* pause = std::get_if<flow::Pause>(&effect)) {
            for (const flow::Leg& leg : pause->legs) {
                asked.push_back(leg.request.queue);
            }
        }
    }
    for (const flow::WebRequest& call : trial.calls) {
        // An answer serves every URL that begins with its own.
        const auto serves = [&](const auto& answer) { return call.url.starts_with(answer.first); };
        if (std::ranges::none_of(back_ends, serves)) {
            asked.push_back(call.url);
        }
    }
    for (const std::string& name : asked) {
        if (!back_ends.contains(name)) {
            return fail(
                fmt::format("the flow asks {0}. Give its answer with --answer {0}=FILE", name));
        }
    }
    if (const auto& failure = trial.failure) {
        return fail(fmt::format("the flow fails this message{}{}: {}",
                                failure->step.empty() ? "" : " in ", failure->step,
                                failure->what()));
    }
    return {};
}

}  // namespace

Result<Itinerary> plan_itinerary(const flow::Flow& flow, const Workload& workload) {
    const flow::Message message = message_for(flow, workload);
    const http::Request request = flow.entrance ? request_for(flow, workload) : http::Request{};
    const flow::Trial trial = flow::try_flow(flow, message, request, workload.back_ends);
    if (const Result<void> checked = check_trial(trial, workload.back_ends); !checked) {
        return failure_of(checked);
    }
    ItineraryWriter writer{flow, workload};
    for (const flow::Effect& effect : trial.effects) {
        std::visit(writer, effect);
    }
    if (flow.entrance) {
        return std::move(writer).by_web(call_of(flow, request, message), *trial.response);
    }
    return std::move(writer).by_queue(message.pack());
}

}  // namespace quoin::sizing
