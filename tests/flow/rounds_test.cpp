// What a flow keeps on queues while it waits for back ends, and how it knows that a round can end.
#include <algorithm>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "flow/running/agenda.hpp"
#include "flow/running/state.hpp"

namespace quoin::flow {
namespace {

using namespace std::chrono_literals;

constexpr Moment noon{0x01'02'03'04'05'06ms};
constexpr Round pinned_round{noon, 0x0A0B0C0D0E0F, 7, 2};

std::string hex_of(const kit::MessageId& identifier) {
    return to_hex(std::as_bytes(std::span{identifier}));
}

kit::MessageToken token_numbered(std::size_t number) {
    return {static_cast<MQBYTE>(number), static_cast<MQBYTE>(number >> 8U)};
}

// A later release must still read these two.

TEST(RoundFormat, AnIdentifierIsPinned) {
    EXPECT_EQ(hex_of(pinned_round.identifier(1)),
              "5146"
              "010203040506"
              "0A0B0C0D0E0F"
              "000000000007"
              "0002"
              "0001");
    const RoundLeg found = RoundLeg::of(pinned_round.identifier(1)).value();
    EXPECT_EQ(found.round, pinned_round);
    EXPECT_EQ(found.leg, 1);
    EXPECT_FALSE(RoundLeg::of(pinned_round.identifier(2)));
    EXPECT_FALSE(RoundLeg::of({}));
}

TEST(RoundFormat, AStateIsPinned) {
    const State state{{.body = Body::of_text("body")},
                      {{"variable:a", "1"}},
                      0x0102,
                      {{"x", false}, {"y", true}}};
    const kit::Message stored = state.encode(pinned_round);
    const std::string head =
        "01"
        "0201000000000000"
        "010000007800"
        "010000007901"
        "01000000"
        "0A0000007661726961626C653A61"
        "0100000031";
    EXPECT_EQ(to_hex(bytes_of(stored.body)),
              head + to_hex(std::as_bytes(std::span{&state.original.descriptor, 1})) + "626F6479");
    EXPECT_EQ(stored.body.size(), head.size() / 2 + 364 + 4);
    EXPECT_EQ(std::string(stored.descriptor.Format, 8), "QUOINFLW");

    const State again = State::decode(stored, pinned_round).value();
    EXPECT_EQ(again.encode(pinned_round).body, stored.body);
    for (std::size_t length = 0; length < stored.body.size() - 4; ++length) {
        EXPECT_FALSE(State::decode({stored.body.substr(0, length)}, pinned_round)) << length;
    }
    EXPECT_FALSE(State::decode({'\2' + stored.body.substr(1)}, pinned_round));
}

TEST(MessageParts, AHeaderBehindThePropertiesDescribesANewBody) {
    MQDLH header = {MQDLH_DEFAULT};
    pad_into(header.Format, MQFMT_STRING);
    header.CodedCharSetId = 500;
    header.Encoding = MQENC_NATIVE;
    kit::Message whole{std::string{reinterpret_cast<const char*>(&header), sizeof header} + "\xC1"};
    pad_into(whole.descriptor.Format, MQFMT_DEAD_LETTER_HEADER);

    Message message = Message::unpack(whole);
    EXPECT_EQ(message.body.text(), "A");
    EXPECT_EQ(message.pack().body, whole.body);

    message.replace_body(Body::of_text("é"));
    message.properties.set("Colour", std::string{"red"});
    const Message again = Message::unpack(message.pack());
    EXPECT_EQ(again.body.text(), "é");
    EXPECT_EQ(again.properties, message.properties);
    EXPECT_EQ(again.headers.size(), sizeof header);
}

TEST(MessageParts, BrokenHeadersPassUnchanged) {
    kit::Message whole{"RFH too short"};
    pad_into(whole.descriptor.Format, MQFMT_RF_HEADER_2);
    const kit::Message again = Message::unpack(whole).pack();
    EXPECT_EQ(again.body, whole.body);
    EXPECT_EQ(std::string(again.descriptor.Format, 8), MQFMT_RF_HEADER_2);
}

TEST(Agenda, EachRoundIsDueAtItsLastReplyOrItsDeadline) {
    for (unsigned seed = 0; seed < 200; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random{seed};
        Agenda agenda{std::nullopt};
        std::vector<RoundLeg> arrivals;
        std::map<Round, std::set<std::size_t>> awaited;
        for (std::uint64_t number = 0; number < 20; ++number) {
            const Round round{noon + random() % 100 * 1ms, 1, number, 1 + random() % 4};
            agenda.note_state(round);
            for (std::size_t leg = 0; leg < round.leg_count; ++leg) {
                awaited[round].insert(leg);
                arrivals.insert(arrivals.end(), random() % 3, {round, leg});  // Lost, or twice.
            }
        }
        std::ranges::shuffle(arrivals, random);

        std::multiset<kit::MessageToken> unclaimed;
        const auto claim = [&](const Due& due) {
            for (const kit::MessageToken& token : due.replies) {
                EXPECT_EQ(unclaimed.erase(token), 1);
            }
            awaited.erase(*due.round);
        };
        for (std::size_t count = 0; const auto& [round, leg] : arrivals) {
            const bool is_open = awaited.contains(round);
            const bool is_last =
                is_open && awaited[round].erase(leg) == 1 && awaited[round].empty();
            const auto due = agenda.note_reply(round.identifier(leg),
                                               *unclaimed.insert(token_numbered(++count)));
            ASSERT_TRUE(!is_open || due.has_value() == is_last);
            if (due) {
                claim(*due);
            }
        }
        for (Moment now = noon - 1ms; now < noon + 100ms; now += 1ms) {
            while (const auto due = agenda.take_overdue(now)) {
                EXPECT_EQ(due->round->deadline, now);
                claim(*due);
            }
        }
        EXPECT_TRUE(awaited.empty());
        EXPECT_TRUE(unclaimed.empty());
    }
}

TEST(Agenda, AnotherProcessHasTimeToAnswerItsOwnCaller) {
    Agenda agenda{pinned_round.run + 1};
    EXPECT_FALSE(agenda.note_reply(pinned_round.identifier(0), token_numbered(1)));
    EXPECT_FALSE(agenda.note_reply(pinned_round.identifier(1), token_numbered(2)));
    EXPECT_FALSE(agenda.take_overdue(noon + Agenda::grace - 1ms));
    EXPECT_EQ(agenda.take_overdue(noon + Agenda::grace).value().replies.size(), 2);
}

TEST(Agenda, AReplyWithoutAStateIsUnwantedOnlyAfterTheGrace) {
    Agenda agenda{std::nullopt};
    agenda.look_again({pinned_round, {token_numbered(1)}}, noon);
    EXPECT_FALSE(agenda.take_overdue(noon + Agenda::grace - 1ms));
    EXPECT_TRUE(agenda.take_overdue(noon + Agenda::grace).value().is_last_look);
}

}  // namespace
}  // namespace quoin::flow
