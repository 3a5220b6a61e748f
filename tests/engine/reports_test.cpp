// Reports, and the dead letters that they may become.

#include <cstring>

#include <gmock/gmock.h>

#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using message::Descriptor;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Descriptor asking(std::int32_t report, Descriptor descriptor = {}) {
    descriptor.report = report;
    descriptor.reply_queue = QueueName{"REPLY"};
    return descriptor;
}

constexpr Descriptor short_lived{.expiry = 10, .persistence = Persistence::persistent};

class Reports : public EngineTest {
protected:
    Reports() {
        define(Kind::local_queue, "REPLY");
        define(Kind::local_queue, "DEAD");
    }

    /// By another connection, which sees only what is committed.
    std::vector<Delivery> take_all(std::string_view name = "REPLY",
                                   std::int32_t options = MQGMO_NONE) {
        rig.runtime.run_until_idle();
        simulation::Application reader{rig};
        const HandleId handle = reader.open(name, MQOO_INPUT_SHARED).value().handle;
        std::vector<Delivery> all;
        while (Outcome<Delivery> next = reader.get(handle, with(options))) {
            all.push_back(std::move(*next));
        }
        return all;
    }

    std::vector<std::int32_t> feedbacks() {
        std::vector<std::int32_t> all;
        for (const Delivery& report : take_all()) {
            all.push_back(report.descriptor.feedback);
        }
        return all;
    }

    /// Of each report: Feedback, Offset, OriginalLength and data.
    using Part = std::tuple<int, int, int, std::string>;

    std::vector<Part> parts(std::int32_t options = MQGMO_NONE) {
        std::vector<Part> all;
        for (const Delivery& report : take_all("REPLY", options)) {
            const message::GroupPosition& group = report.descriptor.group;
            EXPECT_EQ(report.length, report.data.size());
            all.emplace_back(report.descriptor.feedback, group.offset, group.original_length,
                             shown(report));
        }
        return all;
    }

    /// It lies on Q in segments of 160 bytes, 160 and 80.
    std::string put_in_segments(std::int32_t report) {
        alter("Q", {{MQIA_MAX_MSG_LENGTH, 160}});
        const std::string body =
            std::string(160, 'a') + std::string(160, 'b') + std::string(80, 'c');
        put(body, MQPMO_NONE,
            asking(report, {.persistence = Persistence::persistent,
                            .group = {.flags = MQMF_SEGMENTATION_ALLOWED}}));
        return body;
    }

    Delivery only(std::string_view name = "REPLY") {
        const std::vector<Delivery> all = take_all(name);
        EXPECT_EQ(all.size(), 1);
        return all.at(0);
    }
};

TEST_F(Reports, AReportDescribesItsOriginal) {
    const Descriptor original = put("twelve bytes", MQPMO_NONE,
                                    asking(MQRO_COA, {.expiry = 500,
                                                      .ccsid = 819,
                                                      .format = message::Format{"MQSTR"},
                                                      .priority = 6,
                                                      .persistence = Persistence::persistent,
                                                      .correlation_id = correlation("mine")}));
    const Delivery report = only();
    EXPECT_EQ(report.length, 0);
    EXPECT_NE(report.descriptor.message_id, original.message_id);
    EXPECT_EQ(report.descriptor, (Descriptor{.type = MQMT_REPORT,
                                             .feedback = MQFB_COA,
                                             .ccsid = 819,
                                             .format = message::Format{"MQSTR"},
                                             .priority = 6,
                                             .persistence = Persistence::persistent,
                                             .message_id = report.descriptor.message_id,
                                             .correlation_id = {original.message_id.bytes},
                                             .reply_queue_manager = QueueManagerName{"QM1"},
                                             .identity = original.identity,
                                             .origin = {MQAT_QMGR, ApplicationName{"QM1"},
                                                        original.origin.date, original.origin.time},
                                             .group = {.original_length = 12}}));
}

TEST_F(Reports, IdentifiersExpiryAndDiscardArePassedOnRequest) {
    const Descriptor original = put("a", MQPMO_NONE,
                                    asking(MQRO_COD | MQRO_PASS_MSG_ID | MQRO_PASS_CORREL_ID |
                                               MQRO_DISCARD_MSG | MQRO_PASS_DISCARD_AND_EXPIRY,
                                           {.expiry = 500, .correlation_id = correlation("mine")}));
    rig.runtime.pass(20s);
    must(get());
    const Descriptor report = only().descriptor;
    EXPECT_EQ(report.message_id, original.message_id);
    EXPECT_EQ(report.correlation_id, correlation("mine"));
    EXPECT_EQ(report.report, MQRO_DISCARD_MSG);
    EXPECT_EQ(report.expiry, 300);
}

TEST_F(Reports, WithDataIsTheHeadersAndAHundredBytesWhateverTheGetSaw) {
    MQWIH header = {MQWIH_DEFAULT};
    pad_into(header.Format, "MQSTR");
    const std::string body =
        std::string{text_of(std::as_bytes(std::span{&header, 1}))} + std::string(300, 'x');
    const Descriptor headed{.format = message::Format{MQFMT_WORK_INFO_HEADER}};
    put(body, MQPMO_NONE, asking(MQRO_COA_WITH_DATA | MQRO_COD_WITH_FULL_DATA, headed));
    EXPECT_EQ(shown(only()), body.substr(0, sizeof header + 100));

    must(app->get(queue, {.options = {MQGMO_ACCEPT_TRUNCATED_MSG}, .buffer_length = 3}));
    EXPECT_EQ(shown(only()), body);

    put(body, MQPMO_NONE, asking(MQRO_COA, headed));
    EXPECT_EQ(only().descriptor.format, message::Format{"MQSTR"});
}

TEST_F(Reports, AReportSharesTheFateOfItsUnitOfWork) {
    put("dropped", MQPMO_SYNCPOINT, asking(MQRO_COA | MQRO_COD, persistent));
    must(app->back_out());
    put("kept", MQPMO_SYNCPOINT, asking(MQRO_COA | MQRO_COD, persistent));
    EXPECT_THAT(feedbacks(), IsEmpty());
    must(app->commit());
    EXPECT_THAT(feedbacks(), ElementsAre(MQFB_COA));

    must(get(MQGMO_BROWSE_FIRST));
    must(get(MQGMO_SYNCPOINT));
    must(app->back_out());
    must(get(MQGMO_SYNCPOINT));
    EXPECT_THAT(feedbacks(), IsEmpty());
    must(app->commit());
    EXPECT_THAT(feedbacks(), ElementsAre(MQFB_COD));
}

TEST_F(Reports, APutOutsideSyncpointIsReportedBesideAnOpenUnitOfWork) {
    put("pending", MQPMO_SYNCPOINT, persistent);
    put("alone", MQPMO_NO_SYNCPOINT, asking(MQRO_COA, persistent));
    EXPECT_THAT(feedbacks(), ElementsAre(MQFB_COA));
}

TEST_F(Reports, ExpiryIsReportedByAGetOrTheSweepAlsoAfterARestart) {
    put("first", MQPMO_NONE,
        asking(MQRO_EXPIRATION_WITH_DATA | MQRO_COD | MQRO_PASS_DISCARD_AND_EXPIRY, short_lived));
    put("silent", MQPMO_NONE, short_lived);
    cut_power_and_restart();
    rig.runtime.pass(2s);
    EXPECT_EQ(reason_of(get(MQGMO_BROWSE_FIRST)), Reason::no_msg_available);
    const Delivery report = only();
    EXPECT_EQ(shown(report), "first");
    EXPECT_EQ(report.descriptor.feedback, MQFB_EXPIRATION);
    EXPECT_EQ(report.descriptor.expiry, 600);

    for (int count = 0; count < 3; ++count) {
        put("later", MQPMO_NONE, asking(MQRO_EXPIRATION, short_lived));
    }
    rig.runtime.pass(6min);
    EXPECT_THAT(feedbacks(), ElementsAre(MQFB_EXPIRATION, MQFB_EXPIRATION, MQFB_EXPIRATION));
    EXPECT_EQ(depth(), 0);
    rig.store->for_each_message([](const store::Message&) { ADD_FAILURE() << "one leaked"; });
}

TEST_F(Reports, EachSegmentIsReportedWithItsPlace) {
    put_in_segments(MQRO_COA | MQRO_COD);
    drain();
    EXPECT_THAT(parts(), ElementsAre(Part{MQFB_COA, 0, 160, ""}, Part{MQFB_COA, 160, 160, ""},
                                     Part{MQFB_COA, 320, 80, ""}, Part{MQFB_COD, 0, 160, ""},
                                     Part{MQFB_COD, 160, 160, ""}, Part{MQFB_COD, 320, 80, ""}));
}

TEST_F(Reports, AJoinedGetIsReportedOnceUnlessAllItsDataIsWanted) {
    const std::string body = put_in_segments(MQRO_COD_WITH_DATA);
    must(get(MQGMO_COMPLETE_MSG));
    EXPECT_THAT(parts(MQGMO_ALL_SEGMENTS_AVAILABLE),
                ElementsAre(Part{MQFB_COD, 0, 400, body.substr(0, 100)}));
    put_in_segments(MQRO_COD_WITH_FULL_DATA);
    must(get(MQGMO_COMPLETE_MSG));
    EXPECT_THAT(parts(MQGMO_COMPLETE_MSG), ElementsAre(Part{MQFB_COD, 0, 400, body}));
}

TEST_F(Reports, OnSegmentsAreJoinedByOriginalLengthAlsoAfterARestart) {
    std::string body = put_in_segments(MQRO_COA | MQRO_COD_WITH_DATA);
    drain();
    cut_power_and_restart();
    body.replace(100, 60, 60, '\0').replace(260, 60, 60, '\0');
    const HandleId replies = app->open("REPLY", MQOO_BROWSE).value().handle;
    must(app->get(replies, with(MQGMO_BROWSE_FIRST | MQGMO_COMPLETE_MSG)));
    const auto cut = app->get(
        replies, {.options = {MQGMO_BROWSE_NEXT | MQGMO_COMPLETE_MSG}, .buffer_length = 130});
    EXPECT_EQ(shown(cut), body.substr(0, 130));
    EXPECT_THAT(parts(MQGMO_COMPLETE_MSG),
                ElementsAre(Part{MQFB_COA, 0, 400, ""}, Part{MQFB_COD, 0, 400, body}));

    // A report that has to be cut itself still stands for all of its original.
    alter("REPLY", {{MQIA_MAX_MSG_LENGTH, 64}});
    put_in_segments(MQRO_COA_WITH_DATA);
    EXPECT_THAT(parts(MQGMO_COMPLETE_MSG), ElementsAre(Part{MQFB_COA, 0, 400, body}));
}

TEST_F(Reports, OfDifferentKindsAreNeverJoinedButAreAllAvailable) {
    put_in_segments(MQRO_COA_WITH_FULL_DATA | MQRO_COD_WITH_FULL_DATA);
    must(get(MQGMO_NONE, {.options = {MQMO_MATCH_OFFSET}, .offset = 160}));
    const HandleId replies = app->open("REPLY", MQOO_INPUT_SHARED).value().handle;
    const auto middle =
        app->get(replies, with(MQGMO_NONE, {.options = {MQMO_MATCH_OFFSET}, .offset = 160}));
    ASSERT_EQ(middle.value().descriptor.feedback, MQFB_COA);
    EXPECT_THAT(parts(MQGMO_COMPLETE_MSG), IsEmpty());
    EXPECT_THAT(parts(MQGMO_ALL_SEGMENTS_AVAILABLE | MQGMO_LOGICAL_ORDER),
                ElementsAre(Part{MQFB_COA, 0, 160, std::string(160, 'a')},
                            Part{MQFB_COD, 160, 160, std::string(160, 'b')},
                            Part{MQFB_COA, 320, 80, std::string(80, 'c')}));
}

TEST_F(Reports, OnSegmentsCanBePassedOnInLogicalOrder) {
    put_in_segments(MQRO_COA);
    const HandleId replies = app->open("REPLY", MQOO_OUTPUT).value().handle;
    std::vector<Delivery> reports = take_all("REPLY", MQGMO_LOGICAL_ORDER);
    ASSERT_EQ(reports.size(), 3);
    for (const Delivery& report : reports) {
        must(app->put(replies, text("", MQPMO_LOGICAL_ORDER, report.descriptor)));
    }
    EXPECT_THAT(parts(MQGMO_COMPLETE_MSG), ElementsAre(Part{MQFB_COA, 0, 400, ""}));

    Descriptor& first = reports.front().descriptor;
    for (const auto& [length, body] : {std::pair{MQOL_UNDEFINED, ""}, {0, ""}, {2, "abc"}}) {
        first.group.original_length = length;
        EXPECT_EQ(reason_of(app->put(replies, text(body, MQPMO_NONE, first))),
                  Reason::original_length_error);
    }
}

TEST_F(Reports, AnUndeliverableReportIsDeadLetteredOrLoggedAndFailsNothing) {
    alter("REPLY", {{MQIA_INHIBIT_PUT, MQQA_PUT_INHIBITED}});
    put("a", MQPMO_NONE, asking(MQRO_COA));
    EXPECT_THAT(rig.diagnostics.lines.back(),
                HasSubstr("Queue REPLY refused a COA report with MQRC_PUT_INHIBITED; it is disc"));

    alter("QM1", {{MQCA_DEAD_LETTER_Q_NAME, "DEAD"s}});
    put("b", MQPMO_NONE, asking(MQRO_COA | MQRO_DISCARD_MSG | MQRO_PASS_DISCARD_AND_EXPIRY));
    put("c", MQPMO_NONE, asking(MQRO_COA_WITH_DATA, {.ccsid = 500}));
    const Delivery letter = only("DEAD");
    MQDLH header{};
    ASSERT_EQ(letter.length, sizeof header + 1);
    std::memcpy(&header, letter.data.view().data(), sizeof header);
    EXPECT_EQ(header.Reason, MQRC_PUT_INHIBITED);
    EXPECT_EQ(header.CodedCharSetId, 500);
    EXPECT_EQ(letter.descriptor.ccsid, 1208);
    EXPECT_EQ(letter.descriptor.feedback, MQFB_COA);
    EXPECT_EQ(drain(), (Texts{"a", "b", "c"}));
}

TEST_F(Reports, ADeadLetterIsNeitherAnArrivalNorADelivery) {
    const MQDLH header = {MQDLH_DEFAULT};
    put(text_of(std::as_bytes(std::span{&header, 1})), MQPMO_NONE,
        asking(MQRO_COA | MQRO_COD, {.format = message::Format{MQFMT_DEAD_LETTER_HEADER}}));
    must(get());
    EXPECT_THAT(feedbacks(), IsEmpty());
}

TEST_F(Reports, AFullDiskCostsTheReportAndNotTheGet) {
    put("wanted", MQPMO_NONE, asking(MQRO_COD, persistent));
    rig.runtime.run_until_idle();
    rig.disk.capacity = rig.disk.used_bytes();
    // A long message that is refused part of the way gives back room enough for a report.
    for (const std::size_t size : {10'000, 1}) {
        while (app->put(queue, text(std::string(size, 'x'), MQPMO_NONE, persistent))) {
        }
    }
    EXPECT_EQ(shown(get()), "wanted");
    EXPECT_THAT(rig.diagnostics.lines, testing::Contains(HasSubstr("Could not make a COD report")));
    EXPECT_EQ(depth("REPLY"), 0);
}

TEST_F(Reports, ACrashAtAnyStepLeavesEachEventWithExactlyOneReport) {
    struct Crash {};
    bool has_finished = false;
    int crash_step = 0;
    while (!has_finished) {
        put("got", MQPMO_NONE, asking(MQRO_COD, persistent));
        put("expired", MQPMO_NONE, asking(MQRO_EXPIRATION, short_lived));
        cut_power_and_restart();
        rig.runtime.pass(2s);
        rig.runtime.run_until_idle();
        rig.disk.on_step = [steps = ++crash_step]() mutable {
            if (--steps == 0) {
                throw Crash{};
            }
        };
        try {
            drain();
            rig.runtime.run_until_idle();
            has_finished = true;
        } catch (const Crash&) {
            has_finished = false;
        }
        rig.disk.on_step = [] {};
        cut_power_and_restart();
        drain();
        ASSERT_THAT(feedbacks(), ElementsAre(MQFB_COD, MQFB_EXPIRATION)) << crash_step;
    }
    EXPECT_GT(crash_step, 2);
}

}  // namespace
}  // namespace quoin::engine
