#include <cstring>

#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

constexpr std::int32_t allowed = MQMF_SEGMENTATION_ALLOWED;

std::string pattern(std::size_t size) {
    std::string text;
    while (text.size() < size) {
        text += std::to_string(text.size()) + ",";
    }
    return text.substr(0, size);
}

message::Descriptor flagged(std::int32_t flags, Persistence persistence = Persistence::persistent) {
    return {.persistence = persistence, .group = {.flags = flags}};
}

class Segmentation : public EngineTest {
protected:
    Segmentation() {
        alter("Q", {{MQIA_MAX_MSG_LENGTH, 100}});
        rig.await_durable();
    }

    /// Each as `offset+length/flags`.
    Texts layout() {
        Texts segments;
        for (auto next = get(MQGMO_BROWSE_FIRST); next; next = get(MQGMO_BROWSE_NEXT)) {
            const message::GroupPosition& group = next->descriptor.group;
            EXPECT_EQ(group.original_length, next->length);
            segments.push_back(std::to_string(group.offset) + "+" + std::to_string(next->length) +
                               "/" + std::to_string(group.flags));
        }
        return segments;
    }
};

TEST_F(Segmentation, CutsAtMultiplesOfSixteenAndJoinsAgainAfterARestart) {
    const message::Descriptor returned = put(pattern(250), MQPMO_NONE, flagged(allowed));
    EXPECT_EQ(returned.group.flags, allowed);
    EXPECT_FALSE(returned.group.id.is_none());
    cut_power_and_restart();
    EXPECT_EQ(layout(), (Texts{"0+96/3", "96+96/3", "192+58/7"}));

    const auto joined = get(MQGMO_COMPLETE_MSG);
    EXPECT_EQ(shown(joined), pattern(250));
    EXPECT_EQ(joined->descriptor.message_id, returned.message_id);
    EXPECT_EQ(joined->descriptor.group, (message::GroupPosition{returned.group.id, 1, 0, 7, 250}));
    EXPECT_EQ(depth(), 0);
}

TEST_F(Segmentation, EveryLengthComesBackWholeThroughACacheTooSmallForIt) {
    rig.settings.cache_bytes = 1;
    cut_power_and_restart();
    for (std::size_t length = 95; length < 300; ++length) {
        const auto persistence = Persistence{static_cast<std::int32_t>(length % 2)};
        put(pattern(length), MQPMO_NONE, flagged(allowed, persistence));
        EXPECT_EQ(depth(), length <= 100 ? 1 : (length + 95) / 96);
        ASSERT_EQ(shown(get(MQGMO_COMPLETE_MSG)), pattern(length));
    }
}

TEST_F(Segmentation, ASegmentIsCutAgainWithoutEndingItsMessage) {
    put(pattern(120), MQPMO_LOGICAL_ORDER, flagged(allowed | MQMF_SEGMENT));
    put(pattern(120), MQPMO_LOGICAL_ORDER, flagged(allowed | MQMF_LAST_SEGMENT));
    EXPECT_EQ(layout(), (Texts{"0+96/3", "96+24/3", "120+96/3", "216+24/7"}));
    EXPECT_EQ(shown(get(MQGMO_COMPLETE_MSG)), pattern(120) + pattern(120));
}

TEST_F(Segmentation, NeverCutsAHeaderAndDescribesEachSegmentsOwnData) {
    MQRFH2 header{MQRFH2_DEFAULT};
    header.CodedCharSetId = 819;
    std::memcpy(header.Format, MQFMT_STRING, sizeof header.Format);
    const std::string data =
        std::string{text_of(std::as_bytes(std::span{&header, 1}))} + pattern(100);
    message::Descriptor descriptor = flagged(allowed);
    descriptor.format = message::Format{MQFMT_RF_HEADER_2};
    put(data, MQPMO_NONE, descriptor);
    EXPECT_EQ(layout(), (Texts{"0+100/3", "100+36/7"}));
    const auto second = get(MQGMO_BROWSE_MSG_UNDER_CURSOR)->descriptor;
    EXPECT_EQ(second.format.view(), "MQSTR");
    EXPECT_EQ(second.ccsid, 819);
    const auto joined = get(MQGMO_COMPLETE_MSG);
    EXPECT_EQ(reason_of(joined), Reason::none);
    EXPECT_EQ(shown(joined), data);

    EXPECT_EQ(reason_of(app->put(queue, text(pattern(200), 0, descriptor))), Reason::rfh_error);
    message::Descriptor older = descriptor;
    older.format = message::Format{MQFMT_RF_HEADER_1};
    EXPECT_EQ(reason_of(app->put(queue, text(pattern(200), 0, older))), Reason::header_error);
    alter("Q", {{MQIA_MAX_MSG_LENGTH, 35}});
    EXPECT_EQ(reason_of(app->put(queue, text(data, 0, descriptor))), Reason::msg_too_big_for_q);
}

TEST_F(Segmentation, APutThatCannotPlaceEverySegmentPlacesNone) {
    const auto try_put = [&](std::size_t length, std::int32_t options = MQPMO_NONE) {
        return reason_of(app->put(queue, text(pattern(length), options, flagged(allowed))));
    };
    alter("Q", {{MQIA_MAX_Q_DEPTH, 2}});
    EXPECT_EQ(try_put(193), Reason::q_full);
    alter("Q", {{MQIA_MAX_Q_DEPTH, 999'999}});
    alter("QM1", {{MQIA_MAX_UNCOMMITTED_MSGS, 2}});
    EXPECT_EQ(try_put(193), Reason::syncpoint_limit_reached);
    alter("QM1", {{MQIA_MAX_UNCOMMITTED_MSGS, 999'999}});
    put("open", MQPMO_SYNCPOINT);
    EXPECT_EQ(try_put(193), Reason::uow_not_available);
    must(app->back_out());
    alter("Q", {{MQIA_MAX_MSG_LENGTH, 15}});
    EXPECT_EQ(try_put(16), Reason::msg_too_big_for_q);

    alter("Q", {{MQIA_MAX_MSG_LENGTH, 10'000}});
    rig.runtime.run_until_idle();
    rig.disk.capacity = rig.disk.used_bytes() + 200'000;
    EXPECT_EQ(try_put(2'000'000, MQPMO_SYNCPOINT), Reason::q_space_not_available);
    must(app->commit());
    EXPECT_EQ(depth(), 0);
    rig.store->for_each_message([](const store::Message&) { ADD_FAILURE() << "a segment leaked"; });
}

TEST_F(Segmentation, ACrashAtAnyStepOfAPutLeavesAllOfItOrNone) {
    struct Crash {};
    alter("Q", {{MQIA_MAX_MSG_LENGTH, 20'000}});
    rig.await_durable();
    const std::string data = pattern(100'000);
    bool is_confirmed = false;
    int crash_step = 0;
    while (!is_confirmed) {
        rig.runtime.run_until_idle();
        rig.disk.on_step = [steps = ++crash_step]() mutable {
            if (--steps == 0) {
                throw Crash{};
            }
        };
        try {
            is_confirmed = app->put(queue, text(data, MQPMO_NONE, flagged(allowed))).has_value();
        } catch (const Crash&) {
            is_confirmed = false;
        }
        rig.disk.on_step = [] {};
        cut_power_and_restart();
        if (is_confirmed || depth() > 0) {
            ASSERT_EQ(depth(), 5);
            ASSERT_TRUE(shown(get(MQGMO_COMPLETE_MSG)) == data);
        }
    }
    EXPECT_GT(crash_step, 10);
}

TEST_F(Segmentation, AJoinThatIsRefusedOrTruncatedLeavesEverySegment) {
    put(pattern(250), MQPMO_NONE, flagged(allowed));
    GetRequest request{.options = {MQGMO_COMPLETE_MSG}, .buffer_length = 100};
    const auto cut = app->get(queue, request);
    EXPECT_EQ(reason_of(cut), Reason::truncated_msg_failed);
    EXPECT_EQ(shown(cut), pattern(100));
    EXPECT_EQ(cut->length, 250);
    request.transfer_limit = 99;
    EXPECT_EQ(reason_of(app->get(queue, request)), Reason::data_length_error);
    put("open", MQPMO_SYNCPOINT);
    EXPECT_EQ(reason_of(get(MQGMO_COMPLETE_MSG)), Reason::uow_not_available);
    must(get(MQGMO_COMPLETE_MSG | MQGMO_SYNCPOINT));
    must(app->back_out());
    EXPECT_EQ(depth(), 3);

    const auto accepted =
        app->get(queue, {.options = {MQGMO_COMPLETE_MSG | MQGMO_ACCEPT_TRUNCATED_MSG}});
    EXPECT_EQ(accepted->descriptor.backout_count, 1);
    EXPECT_EQ(depth(), 0);
}

TEST_F(Segmentation, AJoinStopsWhereTheCodePageChanges) {
    message::Descriptor descriptor = flagged(MQMF_SEGMENT);
    put("a", MQPMO_LOGICAL_ORDER, descriptor);
    put("b", MQPMO_LOGICAL_ORDER, descriptor);
    descriptor = flagged(MQMF_LAST_SEGMENT);
    descriptor.ccsid = 500;
    put("c", MQPMO_LOGICAL_ORDER, descriptor);
    const auto leading = get(MQGMO_COMPLETE_MSG);
    EXPECT_EQ(reason_of(leading), Reason::inconsistent_ccsids);
    EXPECT_EQ(shown(leading), "ab");
    EXPECT_EQ(drain(), Texts{"c"});
}

TEST_F(Segmentation, MessagesThatShareAGroupIdAreNotMixed) {
    message::Descriptor descriptor = flagged(MQMF_SEGMENT);
    descriptor.group.id = put("an orphan", MQPMO_NONE, descriptor).group.id;
    descriptor.group.flags = allowed;
    put(std::string(250, 'a'), MQPMO_NONE, descriptor);
    const MessageId second = put(std::string(250, 'b'), MQPMO_NONE, descriptor).message_id;
    EXPECT_EQ(shown(get(MQGMO_COMPLETE_MSG, {.message_id = second})), std::string(250, 'b'));
    EXPECT_EQ(shown(get(MQGMO_COMPLETE_MSG)), std::string(250, 'a'));
    EXPECT_EQ(drain(), Texts{"an orphan"});
}

TEST_F(Segmentation, AnAcceptedTruncationRemovesNothingPastAChangeOfCodePage) {
    put("first", MQPMO_LOGICAL_ORDER, flagged(MQMF_SEGMENT));
    message::Descriptor descriptor = flagged(MQMF_LAST_SEGMENT);
    descriptor.ccsid = 500;
    put("stays", MQPMO_LOGICAL_ORDER, descriptor);
    must(app->get(queue, {.options = {MQGMO_COMPLETE_MSG | MQGMO_ACCEPT_TRUNCATED_MSG}}));
    EXPECT_EQ(drain(), Texts{"stays"});
}

TEST_F(Segmentation, OnePersistentSegmentPutsAJoinUnderSyncpointIfPersistent) {
    const GroupId id = put("a", 0, flagged(MQMF_SEGMENT, Persistence::not_persistent)).group.id;
    put("b", 0, {.persistence = Persistence::persistent, .group = {id, 1, 1, MQMF_LAST_SEGMENT}});
    must(get(MQGMO_COMPLETE_MSG | MQGMO_SYNCPOINT_IF_PERSISTENT));
    must(app->back_out());
    EXPECT_EQ(depth(), 2);
}

TEST_F(Segmentation, ABrowseJoinsTooAndNeedsItsCursorAtTheStart) {
    put(pattern(150), MQPMO_NONE, flagged(allowed));
    put("next");
    EXPECT_EQ(shown(get(MQGMO_BROWSE_FIRST | MQGMO_COMPLETE_MSG)), pattern(150));
    EXPECT_EQ(shown(get(MQGMO_BROWSE_NEXT | MQGMO_COMPLETE_MSG)), "next");
    must(get(MQGMO_BROWSE_FIRST));
    must(get(MQGMO_BROWSE_NEXT));
    EXPECT_EQ(reason_of(get(MQGMO_MSG_UNDER_CURSOR | MQGMO_COMPLETE_MSG)),
              Reason::invalid_msg_under_cursor);
    must(get(MQGMO_BROWSE_FIRST));
    EXPECT_EQ(shown(get(MQGMO_MSG_UNDER_CURSOR | MQGMO_COMPLETE_MSG)), pattern(150));
}

class Groups : public EngineTest {
protected:
    static constexpr std::int32_t in_group = MQMF_MSG_IN_GROUP;
    static constexpr std::int32_t last = MQMF_LAST_MSG_IN_GROUP;

    static GroupId group(std::string_view name) { return GroupId::from(bytes_of(name)); }

    /// The body's first letter names the group.
    void place(std::string_view body, std::int32_t number, std::int32_t flags,
               std::int32_t offset = 0) {
        put(body, MQPMO_NONE, {.group = {group(body.substr(0, 1)), number, offset, flags}});
    }

    Reason in_order(std::int32_t flags, std::int32_t options = 0,
                    Persistence persistence = Persistence::persistent) {
        return reason_of(
            app->put(queue, text("x", options | MQPMO_LOGICAL_ORDER, flagged(flags, persistence))));
    }

    Texts all(std::int32_t options) {
        Texts bodies;
        while (const auto next = get(options)) {
            bodies.push_back(shown(next));
        }
        return bodies;
    }
};

TEST_F(Groups, LogicalOrderNumbersThePuts) {
    std::vector<message::GroupPosition> places;
    for (const std::int32_t flags :
         {in_group, last | MQMF_SEGMENT, last | MQMF_LAST_SEGMENT, last, 0}) {
        places.push_back(put("abc", MQPMO_LOGICAL_ORDER, flagged(flags)).group);
    }
    const GroupId id = places[0].id;
    EXPECT_EQ(places[0], (message::GroupPosition{id, 1, 0, 8, -1}));
    EXPECT_EQ(places[1], (message::GroupPosition{id, 2, 0, 26, 3}));
    EXPECT_EQ(places[2], (message::GroupPosition{id, 2, 3, 30, 3}));
    EXPECT_NE(places[3].id, id);
    EXPECT_EQ(places[3].sequence_number, 1);
    EXPECT_EQ(places[4], message::GroupPosition{});
}

TEST_F(Groups, ABreakInLogicalOrderFailsOrWarns) {
    EXPECT_EQ(in_order(in_group | MQMF_SEGMENT), Reason::none);
    EXPECT_EQ(in_order(in_group), Reason::incomplete_msg);
    EXPECT_EQ(in_order(last | MQMF_SEGMENT), Reason::incomplete_msg);
    EXPECT_EQ(in_order(in_group | MQMF_LAST_SEGMENT), Reason::none);
    EXPECT_EQ(in_order(0), Reason::incomplete_group);
    EXPECT_EQ(in_order(in_group, MQPMO_SYNCPOINT), Reason::inconsistent_uow);
    EXPECT_EQ(in_order(in_group, 0, Persistence::not_persistent), Reason::inconsistent_persistence);
    EXPECT_EQ(depth(), 2);

    EXPECT_EQ(app->put(queue, text("x", 0, persistent))->warning, Reason::incomplete_group);
    EXPECT_EQ(in_order(MQMF_SEGMENT), Reason::none);
    EXPECT_EQ(app->close(queue)->warning, Reason::incomplete_msg);
    EXPECT_EQ(depth(), 4);
}

TEST_F(Groups, BadPositionsAndVersionsAreRefused) {
    const auto try_put = [&](std::string_view body, const message::GroupPosition& position) {
        return reason_of(app->put(queue, text(body, 0, {.group = position})));
    };
    EXPECT_EQ(try_put("x", {.sequence_number = 0, .flags = in_group}),
              Reason::msg_seq_number_error);
    EXPECT_EQ(try_put("x", {.offset = -1, .flags = MQMF_SEGMENT}), Reason::offset_error);
    EXPECT_EQ(try_put("xx", {.offset = (1 << 30) - 1, .flags = MQMF_SEGMENT}),
              Reason::offset_error);
    EXPECT_EQ(try_put("x", {.offset = (1 << 30) - 1, .flags = MQMF_SEGMENT}), Reason::none);
    EXPECT_EQ(try_put("", {.flags = MQMF_SEGMENT}), Reason::segment_length_zero);
    EXPECT_EQ(try_put("", {.flags = MQMF_LAST_SEGMENT}), Reason::none);
    EXPECT_EQ(reason_of(app->put_one("Q", text("x", MQPMO_LOGICAL_ORDER))), Reason::options_error);
    EXPECT_EQ(
        reason_of(app->put(queue, {.options = {MQPMO_LOGICAL_ORDER}, .descriptor_version = 1})),
        Reason::wrong_md_version);
    EXPECT_EQ(reason_of(app->get(queue, {.options = {MQGMO_LOGICAL_ORDER}, .options_version = 1})),
              Reason::wrong_gmo_version);
}

TEST_F(Groups, AGroupStandsWhereItsFirstItemStandsForBrowsesAndGets) {
    place("A2", 2, last);
    place("B1", 1, in_group);
    put("alone");
    place("A1", 1, in_group);
    place("B2b", 2, last | MQMF_LAST_SEGMENT, 3);
    place("B2a", 2, last | MQMF_SEGMENT);
    EXPECT_EQ(all(MQGMO_BROWSE_NEXT | MQGMO_LOGICAL_ORDER),
              (Texts{"B1", "B2a", "B2b", "alone", "A1", "A2"}));
    EXPECT_EQ(reason_of(get(MQGMO_BROWSE_NEXT)), Reason::inconsistent_browse);
    EXPECT_EQ(all(MQGMO_LOGICAL_ORDER | MQGMO_COMPLETE_MSG),
              (Texts{"B1", "B2aB2b", "alone", "A1", "A2"}));
}

TEST_F(Groups, WithinAGroupOnlyItsNextItemWillDo) {
    place("A1", 1, in_group);
    put("alone");
    must(get(MQGMO_LOGICAL_ORDER | MQGMO_SYNCPOINT));
    EXPECT_EQ(reason_of(get(MQGMO_LOGICAL_ORDER | MQGMO_SYNCPOINT)), Reason::no_msg_available);
    place("A2", 2, last);
    EXPECT_EQ(reason_of(get(MQGMO_LOGICAL_ORDER)), Reason::inconsistent_uow);
    EXPECT_EQ(reason_of(get(MQGMO_LOGICAL_ORDER | MQGMO_SYNCPOINT,
                            {.options = {MQMO_MATCH_GROUP_ID}, .group_id = group("B")})),
              Reason::match_options_error);

    must(app->back_out());
    EXPECT_EQ(shown(get(MQGMO_LOGICAL_ORDER)), "A1") << "a backout returns to the group's start";
    const auto stray = get();
    EXPECT_EQ(shown(stray), "alone");
    EXPECT_EQ(reason_of(stray), Reason::incomplete_group);
}

TEST_F(Groups, BeingWithinOneGroupDoesNotExcuseAnotherFromBeingComplete) {
    place("A1", 1, in_group);
    place("B1", 1, in_group);
    place("A2", 2, last);
    EXPECT_EQ(all(MQGMO_ALL_MSGS_AVAILABLE), (Texts{"A1", "A2"}));
}

TEST_F(Groups, AWholeMessageAfterASegmentedOneHasNoOriginalLength) {
    EXPECT_EQ(in_order(in_group | MQMF_LAST_SEGMENT), Reason::none);
    EXPECT_EQ(put("x", MQPMO_LOGICAL_ORDER, flagged(last)).group.original_length, MQOL_UNDEFINED);
}

TEST_F(Groups, MatchingFindsAGroupANumberOrAnOffset) {
    place("A1", 1, in_group);
    place("B1", 1, in_group);
    place("B2", 2, last | MQMF_SEGMENT);
    place("B2 end", 2, last | MQMF_LAST_SEGMENT, 2);
    EXPECT_EQ(shown(get(0, {.options = {MQMO_MATCH_OFFSET}, .offset = 2})), "B2 end");
    EXPECT_EQ(shown(get(0, {.options = {MQMO_MATCH_MSG_SEQ_NUMBER}, .sequence_number = 2})), "B2");
    EXPECT_EQ(shown(get(0, {.options = {MQMO_MATCH_GROUP_ID}, .group_id = group("B")})), "B1");
}

TEST_F(Groups, AnIncompleteGroupOrMessageIsPassedOverUntilItsLastItemWakesTheGet) {
    place("A1", 1, in_group);
    place("B start", 1, MQMF_SEGMENT);
    put("alone");
    EXPECT_EQ(all(MQGMO_BROWSE_NEXT | MQGMO_ALL_SEGMENTS_AVAILABLE), (Texts{"A1", "alone"}));
    EXPECT_EQ(all(MQGMO_ALL_MSGS_AVAILABLE), Texts{"alone"});

    simulation::Application other{rig};
    std::string answer = "waiting";
    GetRequest request = with(MQGMO_WAIT | MQGMO_LOGICAL_ORDER | MQGMO_ALL_MSGS_AVAILABLE);
    request.wait_interval = MQWI_UNLIMITED;
    const HandleId handle = other.open("Q", MQOO_INPUT_SHARED)->handle;
    other.connection->get(handle, request,
                          [&](const Outcome<Delivery>& got) { answer = shown(got); });
    place("A3", 3, last);
    EXPECT_EQ(answer, "waiting");
    place("A2", 2, in_group);
    EXPECT_EQ(answer, "A1");
    EXPECT_EQ(shown(other.get(handle, request)), "A2");
}

}  // namespace
}  // namespace quoin::engine
