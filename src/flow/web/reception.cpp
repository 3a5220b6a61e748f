#include "flow/web/reception.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <random>
#include <thread>

#include <fmt/core.h>

#include "flow/web/paths.hpp"
#include "flow/web/session.hpp"
#include "http/crowd.hpp"
#include "http/limits.hpp"
#include "net/listener.hpp"

namespace quoin::flow {

class Reception::Service final : private net::Watcher {
public:
    explicit Service(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

    ~Service() {
        if (thread_.joinable()) {
            is_asked_to_stop_ = true;
            outbox_.ring();
            thread_.join();
        }
    }

    Service(const Service&) = delete;
    Service& operator=(const Service&) = delete;

    Result<Desk*> add(const WebEntrance& entrance, std::size_t size_limit) {
        const Result<net::Address> address = net::Address::parse(entrance.address, entrance.port);
        if (!address) {
            return failure_of(address);
        }
        Port& port = ports_.try_emplace(address->text(), Port{*address}).first->second;
        if (std::ranges::any_of(port.desks, [&](const web::FrontDesk* other) {
                return web::are_rivals(other->entrance, entrance);
            })) {
            return fail(fmt::format("two flows serve {} on {}", entrance.path, address->text()));
        }
        web::FrontDesk& desk = desks_.emplace_back(entrance, size_limit, outbox_);
        port.desks.push_back(&desk);
        std::ranges::sort(port.desks, std::greater{}, [](const web::FrontDesk* each) {
            return web::precedence_of(each->entrance);
        });
        connection_limit_ += entrance.most_callers;
        return &desk;
    }

    Result<void> start() {
        if (ports_.empty()) {
            return {};
        }
        // Half of the descriptors stay free for the flows' own connections and files.
        connection_limit_ = std::min(
            connection_limit_, net::raise_descriptor_limit() / 2 / http::descriptors_per_place);
        Result<void> started = make_loop();
        for (auto& [name, port] : ports_) {
            started = started.and_then([this, &each = port] { return listen(each); });
        }
        return started.map([this] {
            thread_ = std::thread{[this] {
                pthread_setname_np(pthread_self(), "reception");
                loop_->run();
            }};
        });
    }

private:
    /// For the last responses to be taken.
    static constexpr std::chrono::seconds parting_time{5};
    static constexpr std::chrono::minutes time_between_warnings{1};

    struct Port {
        net::Address address;
        std::vector<web::FrontDesk*> desks = {};
    };

    /// Tickets are kept on queues, so one from an earlier process must not name a caller of ours.
    static Ticket random_ticket() {
        std::random_device source;
        return std::uniform_int_distribution<Ticket>{0, Ticket{1} << 62}(source);
    }

    Result<void> make_loop() {
        return net::EventLoop::create().and_then([this](std::unique_ptr<net::EventLoop> loop) {
            loop_ = std::move(loop);
            surroundings_.emplace(web::Session::Surroundings{
                *loop_, random_ticket(), [this](const std::string& why) { note_overload(why); },
                [this](const web::Session* session) {
                    sessions_.remove(session);
                    stop_if_done();
                }});
            return loop_->watch(outbox_.doorbell().get(), *this, EPOLLIN | EPOLLET);
        });
    }

    Result<void> listen(const Port& port) {
        return net::bind_tcp(port.address).and_then([&](net::Descriptor bound) {
            const auto accepted = [this, &port](net::Descriptor socket) {
                accept(port, std::move(socket));
            };
            return listeners_.emplace_back(*loop_, diagnostics_, std::move(bound), accepted)
                .start()
                .map_error([&](const Error& error) {
                    return Error{fmt::format("{}, on {}", error.message, port.address.text())};
                });
        });
    }

    void accept(const Port& port, net::Descriptor socket) {
        if (!sessions_.make_room(connection_limit_)) {
            const std::string why = fmt::format(
                "{} connections are being answered, which is the limit", connection_limit_);
            note_overload(why);
            const http::Response busy =
                refusal_for({}, {}, {http::Status::service_unavailable, why});
            const std::string bytes =
                http::head_of(busy, loop_->wall_time(), true).append(text_of(busy.body.view()));
            ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
            return;
        }
        auto session =
            std::make_unique<web::Session>(*surroundings_, port.desks, std::move(socket));
        if (const Result<void> started = session->start()) {
            sessions_.add(std::move(session));
        } else {
            note_overload(started.error().message);
        }
    }

    void note_overload(const std::string& why) {
        if (const SteadyTime now = loop_->steady_time(); now >= next_warning_) {
            next_warning_ = now + time_between_warnings;
            diagnostics_.warning("Turning web callers away: " + why);
        }
    }

    void on_ready(std::uint32_t /*events*/) override {
        // Read first, so that every response that was given before the stop is collected.
        const bool must_stop = is_asked_to_stop_;
        for (auto& [ticket, response] : outbox_.collect()) {
            if (const auto found = surroundings_->waiting.find(ticket);
                found != surroundings_->waiting.end()) {
                found->second->respond(std::move(response));
            }
        }
        if (must_stop && !listeners_.empty()) {
            listeners_.clear();
            sessions_.wind_down();
            loop_->at(loop_->steady_time() + parting_time, [this] { loop_->stop(); });
            stop_if_done();
        }
    }

    void stop_if_done() {
        if (listeners_.empty() && sessions_.is_empty()) {
            loop_->stop();
        }
    }

    Diagnostics& diagnostics_;
    web::Outbox outbox_;
    std::list<web::FrontDesk> desks_;
    /// By address.
    std::map<std::string, Port> ports_;
    /// One for each caller who may wait, and some for those who are sending or idle.
    std::size_t connection_limit_ = http::limits::connections;
    std::atomic<bool> is_asked_to_stop_ = false;

    // Once the thread runs, these are its own.
    std::unique_ptr<net::EventLoop> loop_;
    std::optional<web::Session::Surroundings> surroundings_;
    http::Crowd<web::Session> sessions_;
    std::list<net::Listener> listeners_;
    SteadyTime next_warning_;

    std::thread thread_;
};

Reception::Reception(Diagnostics& diagnostics) : service_(std::make_unique<Service>(diagnostics)) {}

Reception::~Reception() = default;

Result<Desk*> Reception::add(const WebEntrance& entrance, std::size_t size_limit) {
    return service_->add(entrance, size_limit);
}

Result<void> Reception::start() {
    return service_->start();
}

}  // namespace quoin::flow
