// A service over a real engine and a simulated clock, and one client of it.
#pragma once

#include <gmock/gmock.h>

#include "tests/channel/client.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::channel::testing {

using wire::SegmentType;

inline const QueueName queue_name{"SYSTEM.DEFAULT.LOCAL.QUEUE"};

class Links : public ::testing::Test {
protected:
    static engine::QueueManager& started(simulation::Rig& rig) {
        rig.settings = {.segment_bytes = 1024 * 1024};
        EXPECT_TRUE(rig.start());
        open_system_channels(*rig.queue_manager);
        rig.await_durable();
        return *rig.queue_manager;
    }

    /// The first segment of the latest answer. The rest are dropped.
    Received answer_to(Client& peer) {
        rig.runtime.run_until_idle();
        EXPECT_FALSE(peer.received.empty());
        Received first = peer.received.empty() ? Received{} : peer.received.front();
        peer.received.clear();
        return first;
    }

    void connect(Client& peer, std::string_view application = "test") {
        if (peer.conversation == 1) {
            peer.flow(SegmentType::initial_data, peer.offer);
        }
        peer.received.clear();
        peer.call(SegmentType::connect, 0,
                  wire::ConnectCall{.application = ApplicationName{application}});
        ASSERT_EQ(answer_to(peer).call().reason, Reason::none);
    }

    std::int32_t connect_and_open(Client& peer) {
        connect(peer);
        peer.call(
            SegmentType::open, 0,
            wire::OpenCall{{.name = queue_name}, MQOO_INPUT_SHARED | MQOO_OUTPUT | MQOO_BROWSE});
        return answer_to(peer).call().handle;
    }

    Reason put(Client& peer, std::int32_t handle, std::size_t size) {
        peer.call(SegmentType::put, handle,
                  wire::PutCall{.length = static_cast<std::uint32_t>(size)}, Bytes(size));
        return answer_to(peer).call().reason;
    }

    static wire::GetCall get_call(std::int32_t options) {
        return {.options = {.options = options, .wait_interval = MQWI_UNLIMITED},
                .length = 1 << 22};
    }

    void pass(std::chrono::seconds time) {
        for (; time.count() > 0; --time) {
            rig.runtime.pass(std::chrono::seconds{1});
            rig.runtime.run_until_idle();
        }
    }

    std::int32_t depth() {
        return manager.describe(objects::Family::queue, queue_name.view())
            ->integer(MQIA_CURRENT_Q_DEPTH);
    }

    std::string log() { return ::testing::PrintToString(rig.diagnostics.lines); }

    simulation::Rig rig;
    engine::QueueManager& manager = started(rig);
    PendingAdministration administration;
    Service service{manager, rig.runtime, rig.diagnostics, administration};
    Client client{service};
};

}  // namespace quoin::channel::testing
