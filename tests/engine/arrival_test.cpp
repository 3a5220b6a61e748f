// Messages from other queue managers.
#include <gmock/gmock.h>

#include "engine/transit/arrival.hpp"
#include "engine/vouchers.hpp"
#include "tests/engine/routing_fixture.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;
using message::Transmission;
using security::Authority;
using security::ObjectType;

class Arriving : public Routing {
protected:
    static constexpr Descriptor plain{
        .ccsid = 819, .priority = 2, .persistence = Persistence::persistent};

    static Arrival arrival(std::string_view queue, std::string_view queue_manager,
                           const Descriptor& descriptor = plain) {
        return {{QueueName{queue}, QueueManagerName{queue_manager}, descriptor,
                 SharedBytes::copy_of(bytes_of("data"))},
                false};
    }

    Reason deliver(const Arrival& given) {
        return reason_of(
            rig.await<void>([&](auto done) { app->connection->deliver(given, std::move(done)); }));
    }

    Reason give_up_on(const Arrival& given) {
        return reason_of(rig.await<void>([&](auto done) {
            app->connection->give_up_on(given, Reason::q_full, std::move(done));
        }));
    }
};

TEST_F(Arriving, TheDescriptorIsKeptAsItIs) {
    Descriptor odd = plain;
    odd.report = 0x10000000;
    odd.type = MQMT_REQUEST;
    odd.identity.user = UserName{"stranger"};
    odd.origin.date = ShortText<8>{"19990101"};
    Arrival given = arrival("Q", "QM1", odd);
    given.is_in_syncpoint = true;
    EXPECT_EQ(deliver(given), Reason::none);
    EXPECT_EQ(reason_of(get()), Reason::no_msg_available);
    must(app->commit());
    EXPECT_EQ(take("Q").descriptor, odd);

    EXPECT_EQ(deliver(arrival("X", "QM2", odd)), Reason::none);
    const Transmission onward = sent();
    EXPECT_EQ(addressed(onward), "X@QM2 data");
    EXPECT_EQ(onward.descriptor, odd);
}

TEST_F(Arriving, OnlyTheLastQueueConfirmsArrival) {
    Descriptor asking = plain;
    asking.report = MQRO_COA;
    asking.reply_queue = QueueName{"REPLY"};
    asking.reply_queue_manager = QueueManagerName{"QM2"};
    EXPECT_EQ(deliver(arrival("FAR", "QM1", asking)), Reason::none);
    EXPECT_EQ(deliver(arrival("Q", "QM1", asking)), Reason::none);
    EXPECT_EQ(addressed(sent()), "IN@QM2 data");
    EXPECT_EQ(addressed(sent()), "REPLY@QM2 ");
    EXPECT_EQ(depth("QM2"), 0);
}

TEST_F(Arriving, EachQueueOnTheWayCutsWhatIsTooLongForIt) {
    alter("QM2", {{MQIA_MAX_MSG_LENGTH, 1000}});
    alter("Q", {{MQIA_MAX_MSG_LENGTH, 100}});
    define_remote("BACK", "Q", "QM1");
    must(app->put_one("FAR", text(std::string(572, 'x'))));
    EXPECT_EQ(take("QM2").length, 1000U);
    EXPECT_EQ(reason_of(app->put_one("FAR", text(std::string(573, 'x')))),
              Reason::msg_too_big_for_q);

    std::string whole;
    for (int number = 0; whole.size() < 1800; ++number) {
        whole += std::to_string(number);
    }
    must(app->put_one("FAR",
                      text(whole, MQPMO_NONE, {.group = {.flags = MQMF_SEGMENTATION_ALLOWED}})));
    ASSERT_EQ(depth("QM2"), 4);
    while (depth("QM2") > 0) {
        const Delivery got = take("QM2");
        EXPECT_LE(got.length, 1000U);
        EXPECT_EQ(got.descriptor.group, message::GroupPosition{});
        const Transmission piece = message::read_transmission(got.data, MQENC_NATIVE).value();
        EXPECT_EQ(deliver({{QueueName{"BACK"}, {}, piece.descriptor, piece.data}, false}),
                  Reason::none);
    }
    EXPECT_GT(depth(), 18);
    EXPECT_EQ(shown(get(MQGMO_COMPLETE_MSG)), whole);
}

TEST_F(Arriving, WhatCannotBePutIsRefusedAndCanBeDeadLettered) {
    define(Kind::model_queue, "MODEL");
    EXPECT_EQ(deliver(arrival("MISSING", "QM1")), Reason::unknown_object_name);
    EXPECT_EQ(deliver(arrival("Q", "QM9")), Reason::unknown_remote_q_mgr);
    EXPECT_EQ(deliver(arrival("MODEL", "QM1")), Reason::q_type_error);
    const std::pair<Descriptor, Reason> faults[] = {
        {{.priority = -7}, Reason::priority_error},
        {{.persistence = Persistence{9}}, Reason::persistence_error},
        {{.expiry = -5}, Reason::expiry_error},
        {{.group = {.offset = -1, .flags = MQMF_SEGMENT}}, Reason::offset_error},
    };
    for (const auto& [descriptor, reason] : faults) {
        EXPECT_EQ(deliver(arrival("Q", "QM1", descriptor)), reason);
        EXPECT_EQ(give_up_on(arrival("Q", "QM1", descriptor)), Reason::none);
        EXPECT_THAT(shown(take("DEAD")), testing::EndsWith("data"));
    }
    EXPECT_EQ(depth(), 0);
}

TEST_F(Arriving, GivingUpDeadLettersAndReportsInOneUnitOfWork) {
    Descriptor asking = plain;
    asking.report = MQRO_EXCEPTION;
    asking.reply_queue = QueueName{"FAR"};
    Arrival given = arrival("FULL", "QM7", asking);
    given.is_in_syncpoint = true;
    EXPECT_EQ(give_up_on(given), Reason::none);
    must(app->back_out());
    EXPECT_EQ(depth("DEAD") + depth("QM2"), 0);
    EXPECT_EQ(give_up_on(given), Reason::none);
    must(app->commit());
    EXPECT_EQ(sent().descriptor.feedback, MQRC_Q_FULL);
    Delivery letter;
    const MQDLH header = dead_letter(letter);
    EXPECT_EQ(header.Reason, MQRC_Q_FULL);
    EXPECT_EQ(unpadded({header.DestQMgrName, sizeof header.DestQMgrName}), "QM7");
    EXPECT_EQ(shown(letter), "data");

    alter("QM1", {{MQCA_DEAD_LETTER_Q_NAME, "FAR"}});
    EXPECT_EQ(give_up_on(given), Reason::q_type_error);
    alter("QM1", {{MQCA_DEAD_LETTER_Q_NAME, ""}});
    EXPECT_EQ(give_up_on(given), Reason::unknown_object_name);
    EXPECT_EQ(depth("QM2"), 0);
    given.message.descriptor.report |= MQRO_DISCARD_MSG;
    EXPECT_EQ(give_up_on(given), Reason::none);
    EXPECT_EQ(depth("QM2"), 1);
}

TEST_F(Arriving, AChannelNeedsPutAndSetAll) {
    allow(ObjectType::queue, "**", {Authority::put});
    EXPECT_EQ(deliver(arrival("Q", "QM1")), Reason::not_authorized);
    EXPECT_EQ(give_up_on(arrival("Q", "QM1")), Reason::not_authorized);

    app->connection =
        rig.queue_manager->connect({.identity = {.user = "mca", .is_administrator = true}}).value();
    allow(ObjectType::queue, "**", {});
    Arrival given = arrival("Q", "QM1");
    given.message.descriptor.identity.user = UserName{"bob"};
    EXPECT_EQ(deliver(given), Reason::none);
    given.checks_context_user = true;
    EXPECT_EQ(deliver(given), Reason::not_authorized);
    allow(ObjectType::queue, "Q", {Authority::put}, "bob");
    EXPECT_EQ(deliver(given), Reason::none);
    EXPECT_EQ(depth(), 2);
}

TEST_F(Arriving, ACommandIsVouchedForOnlyAsAChannels) {
    Descriptor forged = plain;
    Vouchers& vouchers = rig.queue_manager->vouchers();
    forged.identity.accounting_token = vouchers.issue({"mqm", true, true});
    EXPECT_EQ(deliver(arrival(command_queue_name, "QM1", forged)), Reason::none);
    const Sender sender =
        vouchers.read(take(command_queue_name).descriptor.identity.accounting_token).value();
    EXPECT_TRUE(sender.is_channel);
    EXPECT_FALSE(sender.is_administrator);
}

}  // namespace
}  // namespace quoin::engine
