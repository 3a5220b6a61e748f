// Letters and stored values. The bytes that are pinned here are what every later release must read.
#include <algorithm>

#include <gtest/gtest.h>

#include "cluster/state.hpp"
#include "tests/support/simulation/random.hpp"

namespace quoin::cluster {
namespace {

Bytes from_hex(std::string digits) {
    std::erase(digits, ' ');
    Bytes bytes;
    for (std::size_t place = 0; place < digits.size(); place += 2) {
        bytes.push_back(static_cast<std::byte>(std::stoi(digits.substr(place, 2), nullptr, 16)));
    }
    return bytes;
}

WallTime at(std::int64_t microseconds) {
    return WallTime{WallTime::duration{microseconds}};
}

const std::string pinned_record =
    "02 02000000494E 0142 03425F31"       // queue, name and owner
    "0201000000000000 00 0400"            // version, not withdrawn, four attributes
    "60000000 00 07000000"                // a number
    "28060000 02 0200 01000000 02000000"  // a list of numbers
    "DD070000 01 020000006869"            // a text
    "E4070000 03 0100 0100000046";        // a list of texts

Record sample_record() {
    Record record{.key = {Subject::queue, "IN", {QueueManagerName{"B"}, MemberId{"B_1"}}},
                  .version = 258};
    record.attributes.set(2013, std::string{"hi"});
    record.attributes.set(96, 7);
    record.attributes.set(2020, std::vector<std::string>{"F"});
    record.attributes.set(1576, std::vector<std::int32_t>{1, 2});
    return record;
}

/// Its format, cluster, writer, number and flags, its records, and one question and one answer.
Bytes pinned_letter(const std::string& flags, const std::string& records) {
    return from_hex("01 0143 03465F31 0500000000000000" + flags + records +
                    "01000000 0151 01000000 02494E");
}

Letter sample_letter() {
    return {.cluster = ClusterName{"C"},
            .writer = MemberId{"F_1"},
            .number = 5,
            .records = {sample_record()},
            .questions = {Name{"Q"}},
            .answers = {Name{"IN"}}};
}

TEST(LetterFormat, IsPinned) {
    for (const auto& [flag, bits] : {std::pair{&Letter::is_full, "0100"},
                                     {&Letter::subscribes, "0200"},
                                     {&Letter::is_fresh, "0400"},
                                     {&Letter::wants_retelling, "0800"},
                                     {&Letter::is_complete, "1000"}}) {
        Letter letter = sample_letter();
        letter.*flag = true;
        const Bytes pinned = pinned_letter(bits, "01000000" + pinned_record);
        EXPECT_EQ(to_hex(encode(letter)), to_hex(pinned));
        EXPECT_TRUE(decode_letter(pinned).value() == letter) << bits;
    }
}

TEST(LetterFormat, WhatANewerReleaseAddsIsLeftOut) {
    const std::string of_new_subject = "09" + pinned_record.substr(2);
    Bytes bytes = pinned_letter("0080", "02000000" + of_new_subject + pinned_record);
    bytes.resize(bytes.size() + 9);
    EXPECT_TRUE(decode_letter(bytes).value() == sample_letter());
    bytes[0] = std::byte{2};
    EXPECT_EQ(decode_letter(bytes).error().message,
              "it has format 2, which this release does not know");
}

TEST(LetterFormat, AnyLetterIsReadBackAndNoPartOfOneIs) {
    simulation::Random random{1};
    const auto any_name = [&](std::size_t longest) {
        return std::string(random.between(1, longest), random.one_of({'A', 'z', '.', '%'}));
    };
    for (int trial = 0; trial < 300; ++trial) {
        Letter letter{.cluster = ClusterName{any_name(48)},
                      .writer = MemberId{any_name(48)},
                      .number = random.below(UINT64_MAX),
                      .is_fresh = random.one_in(2)};
        while (!random.one_in(4)) {
            Record& record = letter.records.emplace_back(sample_record());
            record.key.subject = static_cast<Subject>(random.between(1, 4));
            record.key.name =
                any_name(record.key.subject == Subject::subscription ? longest_record_name : 20);
            record.version = random.below(UINT64_MAX);
            record.is_withdrawn = random.one_in(2);
            record.attributes.set(static_cast<int>(random.below(4000)), any_name(300));
            (random.one_in(2) ? letter.questions : letter.answers).emplace_back(any_name(48));
        }
        const Bytes bytes = encode(letter);
        ASSERT_TRUE(decode_letter(bytes).value() == letter) << "trial " << trial;
        ASSERT_FALSE(decode_letter(ByteView{bytes}.first(random.below(bytes.size()))));
    }
}

Writes pinned_values() {
    const std::string question = "02494E 0300000000000000 1000000000000000 01";
    return {
        {"cluster/C s", from_hex("01 0500 01000000 04544F2E46 0100000066 0146")},
        {"cluster/C r2 B B_1 IN",
         from_hex("01" + pinned_record +
                  "0900000000000000 1000000000000000 2000000000000000 0146")},
        {"cluster/C qIN", from_hex("01" + question)},
        {"cluster/C cF",
         from_hex("01 0146 03465F31 04000000434E3D46 1B00"
                  "0100000000000000 0200000000000000 0800000000000000 0400000000000000")},
        {"cluster/C iF IN", from_hex("01 0146" + question)},
    };
}

TEST(StoredFormat, IsPinnedAsWritten) {
    const QueueManagerName other{"F"};
    const Question question{Name{"IN"}, 3, at(16), true};
    State state{ClusterName{"C"}};
    state.standing = {.is_member = true,
                      .is_suspended = true,
                      .introductions = {{ChannelName{"TO.F"}, {"f", other}}}};
    state.save_standing();
    state.save(Entry{sample_record(), 9, at(16), at(32), other});
    state.save(question);
    state.save(other, Correspondent{.id = MemberId{"F_1"},
                                    .certificate = "CN=F",
                                    .has_written = true,
                                    .is_full = true,
                                    .is_trusted = true,
                                    .is_upstream = true,
                                    .letters_sent = 1,
                                    .letters_heard = 2,
                                    .told = 8,
                                    .retold = 4});
    state.save(other, question);
    EXPECT_EQ(state.writes, pinned_values());
}

TEST(StoredFormat, IsPinnedAsRead) {
    State state{ClusterName{"C"}};
    for (const auto& [key, value] : pinned_values()) {
        EXPECT_EQ(State::cluster_in(key).view(), "C");
        ASSERT_TRUE(state.load(key, *value)) << key;
    }
    EXPECT_EQ(state.last_change, 9U);
    const auto& [name, correspondent] = *state.correspondents.begin();
    state.save_standing();
    state.save(state.table.all().at(sample_record().key));
    state.save(state.questions.all().at(Name{"IN"}));
    state.save(name, correspondent);
    state.save(name, correspondent.interests.all().at(Name{"IN"}));
    EXPECT_EQ(state.writes, pinned_values());
}

TEST(StoredFormat, EachFlagOfACorrespondentKeepsItsBit) {
    unsigned bit = 1;
    for (const auto flag : {&Correspondent::has_written, &Correspondent::is_full,
                            &Correspondent::subscribes, &Correspondent::is_trusted,
                            &Correspondent::is_upstream, &Correspondent::is_owed_retelling,
                            &Correspondent::owes_retelling, &Correspondent::is_out_of_step}) {
        Correspondent correspondent;
        correspondent.*flag = true;
        State state{ClusterName{"C"}};
        state.save(QueueManagerName{"F"}, correspondent);
        EXPECT_EQ(std::to_integer<unsigned>(state.writes.at("cluster/C cF")->at(8)), bit);
        bit *= 2;
    }
}

TEST(StoredFormat, AValueThatIsCutShortOrOfANewerReleaseIsRefused) {
    for (auto [key, value] : pinned_values()) {
        State state{ClusterName{"C"}};
        EXPECT_FALSE(state.load(key, ByteView{*value}.first(value->size() - 1))) << key;
        value->front() = std::byte{2};
        EXPECT_FALSE(state.load(key, *value)) << key;
    }
}

TEST(StoredFormat, AChangeSoHighThatTheNextWouldWrapRoundIsRefused) {
    for (const Change change : {Change{1} << 62U, ~Change{1}}) {
        State saved{ClusterName{"C"}};
        saved.save(Question{Name{"Q"}, change});
        saved.save(QueueManagerName{"F"}, Correspondent{.told = change});
        saved.save(QueueManagerName{"F"}, Question{Name{"Q"}, change});
        for (const auto& [key, value] : saved.writes) {
            const bool is_plausible = change == Change{1} << 62U;
            EXPECT_EQ(State{ClusterName{"C"}}.load(key, *value).has_value(), is_plausible) << key;
        }
    }
}

}  // namespace
}  // namespace quoin::cluster
