#include "sizing/measuring/players.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace quoin::sizing {
namespace {

std::string_view beginning_of(std::string_view body) {
    constexpr std::size_t enough = 400;
    return body.substr(0, enough);
}

}  // namespace

void Inspector::inspect(const Outlet& outlet, kit::Message message) {
    const flow::Message output = flow::Message::unpack(std::move(message));
    const std::string_view body = output.body.bytes();
    if (std::ranges::none_of(outlet.bodies,
                             [&](const auto& one) { return !one || *one == body; })) {
        note_surprise("a message on " + outlet.queue, body);
    }
    if (is_strict_ && (output.descriptor.Persistence == MQPER_PERSISTENT) != is_persistent_) {
        throw std::runtime_error{"a message on " + outlet.queue + " has the wrong persistence"};
    }
}

void Inspector::inspect(const WebVisit& visit, const flow::WebReply& reply) {
    if (reply.status != visit.status) {
        throw std::runtime_error{fmt::format("the service answered with status {}, not {}: {}",
                                             reply.status, visit.status, beginning_of(reply.body))};
    }
    if (reply.body != visit.response) {
        note_surprise("the service's answer", reply.body);
    }
}

void Inspector::note_surprise(const std::string& what, std::string_view body) {
    if (is_strict_) {
        throw std::runtime_error{
            fmt::format("{} is not what the flow should make: {}", what, beginning_of(body))};
    }
    ++surprises_;
}

Sender::Sender(const Itinerary& itinerary, Inspector& inspector)
    : itinerary_(itinerary), inspector_(inspector) {
    if (itinerary.visit) {
        caller_ = flow::make_web_caller();
    } else {
        input_.emplace(connection_, itinerary.input_queue, MQOO_OUTPUT);
    }
    for (const Outlet& outlet : itinerary.outlets) {
        outlets_.emplace_back(connection_, outlet.queue, MQOO_INPUT_SHARED);
    }
}

void Sender::send_one(const std::atomic<bool>& is_over) {
    if (itinerary_.visit) {
        inspector_.inspect(*itinerary_.visit, caller_->call(itinerary_.visit->request));
    } else {
        input_->put(itinerary_.message);
    }
    for (std::size_t index = 0; index < outlets_.size(); ++index) {
        collect(itinerary_.outlets[index], outlets_[index], is_over);
    }
}

void Sender::collect(const Outlet& outlet, const kit::Queue& queue,
                     const std::atomic<bool>& is_over) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (std::size_t missing = outlet.bodies.size(); missing > 0 && !is_over;) {
        if (std::optional<kit::Message> message = queue.get(glance)) {
            inspector_.inspect(outlet, std::move(*message));
            --missing;
        } else if (std::chrono::steady_clock::now() > deadline) {
            throw Stall{fmt::format("nothing came to {} in {} s", outlet.queue, patience.count())};
        }
    }
}

Responder::Responder(const BackEnd& back_end, Inspector& inspector)
    : back_end_(back_end),
      inspector_(inspector),
      requests_(connection_, back_end.requests.queue, MQOO_INPUT_SHARED) {}

void Responder::serve_until(const std::atomic<bool>& is_over) {
    while (!is_over) {
        kit::UnitOfWork work{connection_};
        std::optional<kit::Message> request;
        while (!request && !is_over) {
            request = requests_.get(glance);
        }
        if (request) {
            connection_.reply(*request, {back_end_.answer});
            work.commit();
            inspector_.inspect(back_end_.requests, std::move(*request));
        }
    }
}

}  // namespace quoin::sizing
