#include "http/conversation.hpp"

#include <utility>

#include <fmt/core.h>

#include "http/limits.hpp"

namespace quoin::http {

Conversation::Conversation(Site& site, Transport& transport, Runtime& runtime, Peer peer)
    : site_(site), transport_(transport), runtime_(runtime), peer_(std::move(peer)) {
    await_request();
}

Conversation::~Conversation() {
    task_.reset();
    cancel_timer();
}

void Conversation::receive(ByteView bytes) {
    if (stage_ == Stage::ending || bytes.empty()) {
        return;
    }
    unparsed_ += text_of(bytes);
    if (stage_ == Stage::idle || stage_ == Stage::head) {
        parse_head();
    } else if (stage_ == Stage::body) {
        parse_body();
    } else {
        // Reading goes on where it can, because that is how a peer is found to have gone.
        drop_taken(unparsed_);
    }
}

void Conversation::drained() {
    if (stage_ == Stage::sending && transport_.is_open()) {
        enter(Stage::answered);
        std::exchange(sent_, nullptr)();
    }
}

void Conversation::wind_down() {
    is_last_ = true;
    if (waiting_since()) {
        close();
    }
}

std::optional<SteadyTime> Conversation::waiting_since() const {
    const bool is_our_turn =
        stage_ == Stage::working || stage_ == Stage::sending || stage_ == Stage::answered;
    return is_our_turn ? std::nullopt : std::optional{stage_began_};
}

void Conversation::enter(Stage next) {
    cancel_timer();
    stage_ = next;
    stage_began_ = runtime_.steady_time();
}

void Conversation::after(std::chrono::seconds delay, void (Conversation::*step)()) {
    cancel_timer();
    timer_ = runtime_.at(runtime_.steady_time() + delay, [this, step] { (this->*step)(); });
}

/// For a step that may end the task, because the task may be the caller. A timer of no length would
/// do, but costs two system calls and an interrupt.
void Conversation::soon(void (Conversation::*step)()) {
    cancel_timer();
    due_ = std::make_shared<bool>();
    runtime_.soon([this, step, due = std::weak_ptr{due_}] {
        if (!due.expired()) {
            (this->*step)();
        }
    });
}

void Conversation::cancel_timer() {
    due_.reset();
    if (timer_) {
        runtime_.cancel(*timer_);
        timer_.reset();
    }
}

void Conversation::await_request() {
    task_.reset();
    if (is_last_) {
        enter(Stage::ending);
        if (is_whole_ && unparsed_.empty()) {
            soon(&Conversation::close);
        } else {
            after(limits::linger_time, &Conversation::close);
        }
        drop_taken({});
        return;
    }
    parser_ = {};
    is_whole_ = false;
    enter(Stage::idle);
    after(limits::idle_time, &Conversation::close);
    if (!unparsed_.empty()) {
        parse_head();
    }
}

void Conversation::parse_head() {
    if (stage_ == Stage::idle) {
        enter(Stage::head);
        after(limits::head_time, &Conversation::time_out);
    }
    std::string_view rest = unparsed_;
    const Parser::Progress progress = parser_.read_head(rest);
    drop_taken(rest);
    if (!progress) {
        reject(progress.error());
    } else if (*progress) {
        enter(Stage::working);
        is_last_ = !parser_.allows_another_request();
        task_ = site_.serve(*this);
    }
}

void Conversation::read_body(std::size_t limit, Callback<SharedBytes> done) {
    body_limit_ = limit;
    body_read_ = std::move(done);
    soon(&Conversation::begin_body);
}

void Conversation::begin_body() {
    parse_body();
    if (stage_ == Stage::body && parser_.awaits_permission()) {
        transport_.send(bytes_of("HTTP/1.1 100 Continue\r\n\r\n"), {});
    }
}

void Conversation::parse_body() {
    const Parser::Progress progress = take_body(body_limit_);
    if (!progress) {
        reject(progress.error());
    } else if (*progress) {
        enter(Stage::working);
        std::exchange(body_read_, nullptr)(SharedBytes{parser_.take_body()});
    } else {
        enter(Stage::body);
        after(limits::stall_time, &Conversation::time_out);
    }
}

Parser::Progress Conversation::take_body(std::size_t limit) {
    std::string_view rest = unparsed_;
    Parser::Progress progress = parser_.read_body(rest, limit);
    drop_taken(rest);
    is_whole_ = progress.value_or(false);
    return progress;
}

void Conversation::drop_taken(std::string_view rest) {
    unparsed_.erase(0, unparsed_.size() - rest.size());
    if (unparsed_.empty()) {
        unparsed_.shrink_to_fit();
    }
    transport_.set_reading(unparsed_.size() < limits::unasked_bytes);
}

void Conversation::time_out() {
    reject({Status::request_timeout,
            stage_ == Stage::head ? fmt::format("The headers did not come within {} seconds.",
                                                limits::head_time.count())
                                  : fmt::format("Nothing more of the body came for {} seconds.",
                                                limits::stall_time.count())});
}

void Conversation::reject(const Rejection& rejection) {
    is_last_ = true;
    send(site_.explain(peer_, rejection), [this] { finish(); });
}

void Conversation::respond(Response response) {
    respond_and_confirm(std::move(response), [this] { finish(); });
}

void Conversation::respond_and_confirm(Response response, Job sent) {
    // A body that nobody wanted is dropped if it is here, and otherwise not waited for.
    if (!is_whole_ && !take_body(limits::unasked_bytes).value_or(false)) {
        is_last_ = true;
    }
    send(response, std::move(sent));
}

void Conversation::send(const Response& response, Job sent) {
    enter(Stage::sending);
    sent_ = std::move(sent);
    transport_.send(bytes_of(head_of(response, runtime_.wall_time(), is_last_)),
                    request().method == "HEAD" ? SharedBytes{} : response.body);
    last_backlog_ = transport_.backlog();
    if (last_backlog_ == 0) {
        drained();
    } else {
        after(limits::stall_time, &Conversation::watch_backlog);
    }
}

void Conversation::watch_backlog() {
    if (std::exchange(last_backlog_, transport_.backlog()) == transport_.backlog()) {
        close();
    } else {
        after(limits::stall_time, &Conversation::watch_backlog);
    }
}

void Conversation::finish() {
    soon(&Conversation::await_request);
}

void Conversation::close() {
    enter(Stage::ending);
    task_.reset();
    transport_.close();
}

}  // namespace quoin::http
