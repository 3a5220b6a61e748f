// POST /quoin/v1/mqi/VERB: one call of the MQI, on a connection that lasts between requests. A call
// that the queue manager refuses is still answered with 200.
#include <fmt/core.h>

#include "engine/connection.hpp"
#include "rest/bodies.hpp"
#include "rest/call.hpp"
#include "rest/console/verbs.hpp"
#include "rest/resources.hpp"

namespace quoin::rest {
namespace {

using http::Json;

constexpr std::size_t longest_arguments = 256 * 1024;

void answer_verb(const Call& call, const Outcome<VerbResult>& outcome) {
    const Reason reason = outcome ? outcome->warning : outcome.error().reason;
    const int unless_failed = reason == Reason::none ? MQCC_OK : MQCC_WARNING;
    call.exchange.respond(response_of(
        Json::object({{"completionCode", Json::number(outcome ? unless_failed : MQCC_FAILED)},
                      {"reasonCode", Json::number(static_cast<int>(reason))},
                      {"explanation", Json::string(outcome ? "" : outcome.error().explanation)},
                      {"outputs", Json::object(outcome ? outcome->outputs : Json::Members{})}})));
}

void make_call(Call& call, std::int32_t number, VerbCall verb) {
    Surroundings& surroundings = call.surroundings;
    Exercises::Exercise* const exercise = surroundings.exercises.find(number, call.identity.user);
    if (exercise == nullptr) {
        answer_verb(call, refuse(Reason::hconn_error,
                                 "there is no such connection, or it has been idle for too long"));
        return;
    }
    if (std::exchange(exercise->is_in_call, true)) {
        answer_verb(call, refuse(Reason::call_in_progress, "an earlier call has not ended"));
        return;
    }
    exercise->last_used = surroundings.runtime.steady_time();
    auto answer = call.if_alive([&call](const Outcome<VerbResult>& outcome) {
        if (!outcome) {
            call.log_refusal("call " + call.place.name.value_or(""), outcome.error());
        }
        answer_verb(call, outcome);
    });
    // A completion never runs once its connection has gone, and the exercise with it.
    verb(*exercise->connection,
         [&exercises = surroundings.exercises, exercise, number, answer,
          is_last = call.place.name == "MQDISC"](const Outcome<VerbResult>& outcome) mutable {
             exercise->is_in_call = false;
             answer(outcome);
             if (is_last) {
                 exercises.remove(number);
             }
         });
}

}  // namespace

void connect_exerciser(Call& call) {
    Runtime& runtime = call.surroundings.runtime;
    const std::int32_t number = call.surroundings.exercises.add(
        runtime, {call.identity.user, std::move(call.connection), runtime.steady_time()});
    answer_verb(call, VerbResult{{{"Hconn", Json::number(number)}}});
}

void exercise_verb(Call& call) {
    if (const auto typed = check_is_json(call.request()); !typed) {
        call.fail(typed.error());
        return;
    }
    call.exchange.read_body(longest_arguments, [&call](const SharedBytes& body) {
        std::int32_t number = 0;
        Checked<VerbCall> verb =
            read_fields(quoin::text_of(body.view())).and_then([&](Fields fields) {
                fields.take("Hconn", number);
                return prepare_verb(call.place.name.value_or(""), std::move(fields));
            });
        verb ? make_call(call, number, std::move(*verb)) : call.fail(verb.error());
    });
}

}  // namespace quoin::rest
