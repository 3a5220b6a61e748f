#include "flow/running/instance.hpp"

#include <algorithm>
#include <thread>

#include "flow/handling.hpp"

namespace quoin::flow {
namespace {

using namespace std::chrono_literals;

class QueueReceiver final : public Instance {
public:
    using Instance::Instance;

private:
    void serve_one() override {
        const Flow& flow = bench_.flow();
        std::optional<kit::Message> whole =
            bench_.link().get(flow.input_queue, kit::StopSignals::interval);
        if (!whole) {
            return;
        }
        bench_.link().expect_get(flow.input_queue, kit::StopSignals::interval, bench_.crew().stop);
        const Sighting sighting{whole->descriptor, whole->token};
        const Message message = Message::unpack(std::move(*whole));
        Errand errand{{message, message}};
        bench_.handle(errand, sighting, [&](Job& job) { start_job(flow, job); });
    }
};

class WebReceiver final : public Instance {
public:
    using Instance::Instance;

private:
    void serve_one() override {
        // An idle connection would not hear that the queue manager is waiting for it to end.
        constexpr std::chrono::seconds longest_idleness{3};
        const auto now = std::chrono::steady_clock::now;
        if (std::optional<Visit> visit = bench_.crew().desk->next(kit::StopSignals::interval)) {
            serve(*visit);
            last_served_ = now();
        } else if (now() - last_served_ > longest_idleness) {
            bench_.recover();
        }
    }

    void serve(Visit& visit) {
        const Flow& flow = bench_.flow();
        Desk& desk = *bench_.crew().desk;
        Errand errand{.ticket = visit.ticket};
        const auto refuse = [&](const Failure& failure) {
            desk.respond(errand.ticket, fault_for(*flow.entrance, errand.job.variables, failure));
        };
        try {
            admit(*flow.entrance, visit.request, std::move(visit.body), errand.job);
            bench_.handle(errand, [&](Job& job) { start_job(flow, job); });
        } catch (const Failure& failure) {
            refuse(failure);
        } catch (const InDoubt& doubt) {
            bench_.recover();
            report(doubt);
            refuse({Failure::Blame::flow, doubt.what()});
        } catch (const Outage& outage) {
            // A request has no queue to stay on, so it is for the caller to try again.
            bench_.recover();
            report(outage);
            Failure unavailable{Failure::Blame::back_end, outage.what()};
            unavailable.status = static_cast<int>(http::Status::service_unavailable);
            refuse(unavailable);
        }
    }

    std::chrono::steady_clock::time_point last_served_ = std::chrono::steady_clock::now();
};

}  // namespace

bool Instance::report(const Outage& outage) {
    return bench_.crew().log.error_now_and_then(bench_.flow().name +
                                                " is held up: " + outage.what());
}

void Instance::run() {
    constexpr std::chrono::milliseconds first_pause = 10ms;
    constexpr std::chrono::milliseconds longest_pause = 5s;
    const kit::StopSignals& stop = bench_.crew().stop;
    std::chrono::milliseconds pause = first_pause;
    bool has_complained = false;
    while (!stop.is_raised() || bench_.has_got_ahead()) {
        try {
            serve_one();
            pause = first_pause;
            if (std::exchange(has_complained, false)) {
                bench_.crew().log.information(bench_.flow().name + " goes on");
            }
        } catch (const Outage& outage) {
            bench_.recover();
            has_complained |= report(outage);
            pause < kit::StopSignals::interval ? std::this_thread::sleep_for(pause)
                                               : stop.sleep(pause);
            pause = std::min(2 * pause, longest_pause);
        }
    }
}

std::unique_ptr<Instance> make_receiver(Flow flow, Crew& crew) {
    if (flow.entrance) {
        return std::make_unique<WebReceiver>(std::move(flow), crew);
    }
    return std::make_unique<QueueReceiver>(std::move(flow), crew);
}

}  // namespace quoin::flow
