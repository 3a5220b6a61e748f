#include "sizing/measuring/pattern_stage.hpp"

#include <fstream>
#include <thread>

#include <fmt/core.h>

#include "flow/web/reception.hpp"
#include "net/listener.hpp"
#include "sizing/measuring/must.hpp"
#include "sizing/measuring/orders.hpp"
#include "sizing/measuring/pattern_files.hpp"
#include "sizing/measuring/players.hpp"

namespace quoin::sizing {

/// Answers each request with its own body. A fault here shows as a failed call in the flow.
class PatternStage::EchoService final : private Diagnostics {
public:
    explicit EchoService(std::uint16_t port) {
        flow::Desk* const desk = must(
            reception_.add({.port = port, .path = called_path}, flow::Flow::largest_size_limit));
        must(reception_.start());
        clerk_ = std::jthread{[desk](const std::stop_token& stop) { serve(*desk, stop); }};
    }

private:
    static void serve(flow::Desk& desk, const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            if (const std::optional<flow::Visit> visit = desk.next(glance / 10)) {
                const std::string type{visit->request.header("content-type").value_or("")};
                desk.respond(visit->ticket,
                             http::make_response(http::Status::ok, type, visit->body));
            }
        }
    }

    void information(std::string_view /*text*/) override {}
    void warning(std::string_view /*text*/) override {}
    void error(std::string_view /*text*/) override {}
    void fatal(std::string_view /*text*/) override {}

    flow::Reception reception_{*this};
    std::jthread clerk_;
};

PatternStage::PatternStage(const Point& point, std::filesystem::path folder)
    : pattern_(point.pattern),
      folder_(std::move(folder)),
      port_holder_(must(net::Address::parse("127.0.0.1", 0).and_then(net::bind_tcp))),
      workload_{.path = folder_ / pattern_file_name,
                .body = make_order(point.content, point.size),
                .is_persistent = point.is_persistent,
                .is_jms = point.pattern == "jms",
                .is_predictable = true} {
    const std::uint16_t port = net::Address::local_end_of(port_holder_.get()).port();
    std::filesystem::create_directory(folder_);
    for (const auto& [name, text] : pattern_files(point, port)) {
        if (!(std::ofstream{folder_ / name} << text << std::flush)) {
            must<void>(net::cannot("write", (folder_ / name).native()));
        }
    }
    if (pattern_ == "aggregation") {
        for (const char* const queue : warehouse_queues) {
            workload_.back_ends[queue] = make_stock_list(point.content, point.size);
        }
    } else if (pattern_ == "request-reply") {
        workload_.back_ends[ledger_queue] = workload_.body;
    } else if (pattern_ == "http-call") {
        workload_.back_ends[called_url(port)] = workload_.body;
        service_ = std::make_unique<EchoService>(port);
    }
}

PatternStage::~PatternStage() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

void PatternStage::check_log(std::size_t messages) const {
    if (pattern_ != "log-file" && pattern_ != "log-database") {
        return;
    }
    std::uintmax_t logged = 0;
    for (const auto& file : std::filesystem::directory_iterator{folder_}) {
        logged += file.path().stem() == pattern_log_stem ? file.file_size() : 0;
    }
    if (logged < messages * workload_.body.size()) {
        throw std::runtime_error{
            fmt::format("the log has only {} bytes after {} messages", logged, messages)};
    }
}

}  // namespace quoin::sizing
