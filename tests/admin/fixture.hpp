// A real engine and store in a temporary folder, whose deferred work runs only when a test says so.
#pragma once

#include <cstdlib>
#include <deque>
#include <filesystem>

#include <gtest/gtest.h>

#include "admin/mqsc.hpp"
#include "engine/queue_manager.hpp"
#include "store/posix_disk.hpp"
#include "store/store.hpp"

namespace quoin::admin {

/// Time stands still, so no timer fires.
class StillRuntime final : public Runtime {
public:
    WallTime wall_time() override { return WallTime{std::chrono::hours{490'000}}; }
    SteadyTime steady_time() override { return {}; }
    void soon(Job job) override { jobs.push_back(std::move(job)); }
    TimerId at(SteadyTime deadline, Job /*job*/) override { return {deadline, ++timers_}; }
    void cancel(TimerId /*timer*/) override {}
    void offload(Lane /*lane*/, Job work, Job done) override {
        soon(std::move(work));
        soon(std::move(done));
    }

    std::deque<Job> jobs;

private:
    std::uint64_t timers_ = 0;
};

class Fixture : public testing::Test, private Diagnostics {
protected:
    Fixture() {
        EXPECT_NE(::mkdtemp(folder_.data()), nullptr);
        start();
    }

    ~Fixture() override {
        stop();
        std::filesystem::remove_all(folder_);
    }

    engine::QueueManager& queue_manager() { return *queue_manager_; }

    void restart() {
        stop();
        start();
    }

    void settle() {
        for (; !runtime_.jobs.empty(); runtime_.jobs.pop_front()) {
            runtime_.jobs.front()();
        }
    }

    Response run(std::string_view text) {
        std::optional<Response> answer;
        run_command(*queue_manager_, text,
                    [&](Response response) { answer = std::move(response); });
        settle();
        return answer.value();
    }

    /// These expect an outcome, and return the response's text.
    std::string ok(std::string_view text) { return expect(wire::CommandOutcome::succeeded, text); }
    std::string failed(std::string_view text) { return expect(wire::CommandOutcome::failed, text); }

    /// An application that has the queue open.
    std::unique_ptr<engine::Connection> open(std::string_view queue, std::int32_t options) {
        auto connection = queue_manager_->connect({}).value();
        connection->open({.name = QueueName{queue}}, {options},
                         [](const auto& opened) { EXPECT_TRUE(opened); });
        settle();
        return connection;
    }

    void put(std::string_view queue) {
        const auto connection = queue_manager_->connect({}).value();
        connection->put_one({.name = QueueName{queue}}, {},
                            [](const auto& accepted) { EXPECT_TRUE(accepted); });
        settle();
    }

private:
    void start() {
        disk_ = store::open_posix_disk(folder_ + "/store").value();
        store_ =
            store::Store::open(*disk_, runtime_, *this, {.segment_bytes = 1024 * 1024}).value();
        queue_manager_ =
            engine::QueueManager::start(QueueManagerName{"QM1"}, *store_, runtime_, *this).value();
        settle();
    }

    void stop() {
        settle();
        queue_manager_.reset();
        store_.reset();
        disk_.reset();
    }

    std::string expect(wire::CommandOutcome outcome, std::string_view text) {
        const Response response = run(text);
        EXPECT_EQ(response.outcome, outcome) << text << '\n' << response.text;
        return response.text;
    }

    void information(std::string_view /*text*/) override {}
    void warning(std::string_view /*text*/) override {}
    void error(std::string_view text) override { ADD_FAILURE() << text; }
    void fatal(std::string_view text) override { ADD_FAILURE() << text; }

    std::string folder_ = testing::TempDir() + "quoin-admin-XXXXXX";
    StillRuntime runtime_;
    std::unique_ptr<store::Disk> disk_;
    std::unique_ptr<store::Store> store_;
    std::unique_ptr<engine::QueueManager> queue_manager_;
};

}  // namespace quoin::admin
