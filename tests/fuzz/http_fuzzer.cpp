// uses: http simulated
// Whatever a peer sends, its requests are read the same however they are cut, each gets one
// response, and a peer that falls silent loses its connection.
#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/invariant.hpp"
#include "http/conversation.hpp"
#include "http/limits.hpp"
#include "tests/support/simulation/simulated_runtime.hpp"

namespace {

using namespace quoin;

constexpr std::size_t longest_body = 100;

struct Served {
    http::Request request;
    std::string body;

    friend bool operator==(const Served&, const Served&) = default;
};

class Rig final : public http::Site, public http::Transport {
public:
    /// With `ignores_bodies`, it answers before a body has come, so the cuts decide what follows.
    std::vector<Served> run(std::string_view input, std::size_t piece, bool ignores_bodies) {
        ignores_bodies_ = ignores_bodies;
        simulation::Random random{1};
        simulation::SimulatedRuntime runtime{random};
        http::Conversation conversation{*this, *this, runtime, {}};
        for (std::size_t at = 0; at < input.size() && is_open_; at += piece) {
            conversation.receive(bytes_of(input.substr(at, piece)));
            runtime.run_until_idle();
        }
        for (int turn = 0; turn < 2; ++turn) {
            runtime.pass(http::limits::idle_time);
            runtime.run_until_idle();
        }
        invariant(!is_open_ && runtime.timer_count() == 0, "silence ends a connection");
        invariant(responses_ == served_.size() + rejections_ && rejections_ <= 1,
                  "each request has one response, and nothing follows a rejection");
        return served_;
    }

    http::Task serve(http::Exchange& exchange) override {
        const auto answer = [this, &exchange](const SharedBytes& body) {
            const http::Request& request = exchange.request();
            invariant(body.size() <= longest_body, "a body keeps to its limit");
            served_.push_back({request, std::string{text_of(body.view())}});
            exchange.respond({.headers = {{"Echo", request.path.back() + request.media_type() +
                                                       request.cookie("a").value_or("")}}});
        };
        ignores_bodies_ ? answer({}) : exchange.read_body(longest_body, answer);
        return {};
    }

    http::Response explain(const http::Peer& /*peer*/, const http::Rejection& rejection) override {
        ++rejections_;
        return {.status = rejection.status, .headers = {{"Echo", rejection.explanation}}};
    }

    void send(ByteView head, const SharedBytes& /*body*/) override {
        const std::string_view text = text_of(head);
        if (!text.starts_with("HTTP/1.1 100")) {
            ++responses_;
            const auto lines = std::ranges::count(text, '\n');
            invariant(lines == (text.ends_with("\r\nConnection: close\r\n\r\n") ? 8 : 7),
                      "no value adds a line to a head");
        }
    }

    [[nodiscard]] std::size_t backlog() const override { return 0; }
    [[nodiscard]] bool is_open() const override { return is_open_; }
    void set_reading(bool /*is_wanted*/) override {}
    void close() override { is_open_ = false; }

private:
    std::vector<Served> served_;
    std::size_t responses_ = 0;
    std::size_t rejections_ = 0;
    bool ignores_bodies_ = false;
    bool is_open_ = true;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string input(data, data + size);
    const std::size_t piece = 1 + (size % 7);
    invariant(Rig{}.run(input, size + 1, false) == Rig{}.run(input, piece, false),
              "it does not matter how the bytes are cut");
    Rig{}.run(input, size + 1, true);
    Rig{}.run(input, piece, true);
    return 0;
}
