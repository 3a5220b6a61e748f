#include "server/handshaker.hpp"

#include <utility>

#include <fmt/core.h>

namespace quoin::server {

using Progress = tls::Session::Progress;

constexpr std::size_t most_bytes = Handshaker::most_kibibytes * 1024;

/// The lane has all of this but `owner` while a step is in progress.
struct Handshaker::Work {
    tls::Session session;
    Handshaker* owner;
    Bytes input = {};
    Bytes output = {};
    Outcome<Progress> progress = Progress::needs_input;

    void step(KeyCache& keys, const std::optional<HandshakePlan>& plan) {
        if (plan) {
            const Outcome<void> ready =
                keys.get(plan->keys, plan->stand_in).and_then([&](const auto& keyring) {
                    return session.set_terms(*keyring, plan->terms);
                });
            if (!ready) {
                const ByteView alert = tls::handshake_failure_alert();
                output.assign(alert.begin(), alert.end());
                progress = failure_of(ready);
                return;
            }
        }
        ByteView unread = input;
        progress = session.shake_hands(unread, output);
        input = Bytes(unread.begin(), unread.end());
    }
};

Handshaker::Handshaker(Shared& shared, net::Stream& stream, Handler& handler, tls::Role role)
    : shared_(shared),
      stream_(stream),
      handler_(handler),
      work_(std::make_shared<Work>(Work{tls::Session{role}, this})),
      timer_(shared.runtime.at(shared.runtime.steady_time() + time_limit, [this] {
          give_up(fmt::format("it was not complete within {} seconds", time_limit.count()));
      })) {}

Handshaker::~Handshaker() {
    shared_.runtime.cancel(timer_);
    stop_waiting();
    if (work_) {
        work_->owner = nullptr;
    }
}

void Handshaker::receive(ByteView bytes) {
    received_ += bytes.size();
    if (has_failed_ && received_ > most_bytes) {
        stream_.close();
    } else if (!has_failed_) {
        work_->input.insert(work_->input.end(), bytes.begin(), bytes.end());
        start_step(std::nullopt);
    }
}

void Handshaker::give_up(std::string explanation) {
    fail({Reason::ssl_initialization_error, std::move(explanation)});
    stream_.close();
}

void Handshaker::on_closed(Job release) {
    if (is_working_) {
        release_ = std::move(release);
        return;
    }
    fail({Reason::connection_broken, "the peer closed the connection"});
    release();
}

void Handshaker::start_step(std::optional<HandshakePlan> plan) {
    stop_waiting();
    stream_.pause_reading();
    is_working_ = true;
    shared_.runtime.offload(
        Lane::handshakes,
        [work = work_, keys = shared_.keys, plan = std::move(plan)] { work->step(*keys, plan); },
        [work = work_] {
            if (work->owner != nullptr) {
                work->owner->finish_step();
            }
        });
}

void Handshaker::finish_step() {
    is_working_ = false;
    Work& work = *work_;
    stream_.send_copy(std::exchange(work.output, {}));
    stream_.resume_reading();
    // What is left unread does not count: a client may send its request along with its last step.
    if (received_ - work.input.size() > most_bytes) {
        give_up(fmt::format("it took more than {} KiB", most_kibibytes));
    } else if (!work.progress) {
        // The peer closes when it has read the alert. To close first could reset the connection
        // while it is still writing, and it would never learn why.
        fail(work.progress.error());
    }
    if (release_) {
        on_closed(std::exchange(release_, nullptr));
    } else if (has_failed_) {
        work_.reset();
    } else if (work.progress == Progress::needs_terms) {
        start_step(handler_.plan_for(work.session.requested_name()));
    } else if (work.progress == Progress::needs_input) {
        await_peer();
    } else {
        handler_.on_secured(std::move(work.session), work.input);
    }
}

void Handshaker::await_peer() {
    place_in_waiting_ = shared_.waiting.insert(shared_.waiting.end(), this);
    if (shared_.waiting.size() > most_waiting) {
        shared_.waiting.front()->give_up(
            fmt::format("the peer has stalled, and {} later handshakes are waiting", most_waiting));
    }
}

void Handshaker::stop_waiting() {
    if (place_in_waiting_) {
        shared_.waiting.erase(*std::exchange(place_in_waiting_, std::nullopt));
    }
}

void Handshaker::fail(const Refusal& refusal) {
    stop_waiting();
    if (!std::exchange(has_failed_, true)) {
        handler_.on_failed(refusal);
    }
}

}  // namespace quoin::server
