#include <algorithm>

#include <gmock/gmock.h>

#include "store/checksum.hpp"
#include "store/sector.hpp"
#include "tests/store/fixture.hpp"

namespace quoin::store {
namespace {

using testing::HasSubstr;

class Damage : public StoreTest {
protected:
    /// Leaves messages before the last checkpoint and after it.
    void fill() {
        for (char letter = 'a'; letter <= 'z'; ++letter) {
            must(put(std::string(letter % 4 == 0 ? 20'000 : 6'000, letter)));
        }
        rig.runtime.run_until_idle();
        last = put("the last commit").value()->first_piece.start;
    }

    MutableByteView block_at(Position position) {
        return MutableByteView{rig.disk.bytes_of_file(segment_file(position.segment))}.subspan(
            file_offset(position) / block_size * block_size, block_size);
    }

    std::string why_it_does_not_open() {
        const Result<void> opened = reopen();
        return opened ? "it opens" : opened.error().message;
    }

    Position last;
};

TEST(Checksum, IsCrc32c) {
    EXPECT_EQ(checksum(bytes_of("123456789")), 0xE3069283);
    EXPECT_EQ(checksum(bytes_of("6789"), checksum(bytes_of("12345"))), 0xE3069283);
}

TEST_F(Damage, AFlippedByteAnywhereIsReportedWithItsPlaceOrHarmsNothing) {
    fill();
    const Bodies expected = bodies();
    int refusals_to_open = 0;
    int unreadable_messages = 0;
    const std::vector<std::string> names = rig.disk.list().value();
    for (const std::string& name : names) {
        // A step that shares no factor with the sector size reaches every part of a sector.
        for (std::size_t offset = 0; offset < rig.disk.bytes_of_file(name).size(); offset += 487) {
            const Bytes whole = rig.disk.bytes_of_file(name);
            rig.disk.bytes_of_file(name)[offset] ^= std::byte{0x10};
            const std::string report = name + " is damaged at offset " +
                                       std::to_string(offset / sector_size * sector_size) + ":";
            const Result<void> opened = reopen();
            // Housekeeping would change the files under the next round.
            rig.runtime.hold(Lane::housekeeping, true);
            rig.runtime.hold(Lane::log, true);
            if (opened) {
                const Bodies found = bodies();
                ASSERT_EQ(found.size(), expected.size()) << report;
                for (const auto& [serial, body] : found) {
                    ASSERT_TRUE(body == expected.at(serial) || body.starts_with(report)) << report;
                    unreadable_messages += body.starts_with(report) ? 1 : 0;
                }
            } else {
                ASSERT_THAT(opened.error().message, HasSubstr(report));
                ++refusals_to_open;
            }
            rig.disk.bytes_of_file(name) = whole;
        }
    }
    EXPECT_GT(refusals_to_open, 20);
    EXPECT_GT(unreadable_messages, 200);
}

TEST_F(Damage, NoFlippedByteOfTheLastCommitPassesForAnUnfinishedWrite) {
    last = put("the last commit").value()->first_piece.start;
    for (std::byte& byte : block_at(last)) {
        byte ^= std::byte{0xFF};
        ASSERT_THAT(why_it_does_not_open(), HasSubstr("a sector fails its checksum"));
        byte ^= std::byte{0xFF};
    }
    EXPECT_EQ(why_it_does_not_open(), "it opens");
}

TEST_F(Damage, AnUnfinishedLastWriteIsCutOffAndAnEarlierOneIsNot) {
    const Position first = put("first").value()->first_piece.start;
    const Position second = put("second").value()->first_piece.start;
    std::ranges::fill(block_at(second).last(sector_size), std::byte{0});
    must(reopen());
    EXPECT_EQ(bodies(), (Bodies{{Serial{1}, "first"}}));

    must(put("third"));
    std::ranges::fill(block_at(first), std::byte{0});
    EXPECT_THAT(why_it_does_not_open(), HasSubstr("though later ones were made"));
}

TEST_F(Damage, ABadSectorJustPastTheEndOfTheLogHarmsNothing) {
    Position end = put("only").value()->first_piece.start;
    end.offset += payload_capacity(block_size);
    block_at(end)[600] ^= std::byte{1};
    must(reopen());
    EXPECT_EQ(bodies(), (Bodies{{Serial{1}, "only"}}));
}

TEST_F(Damage, ALastCommitThatIsGarbageThroughoutIsReported) {
    std::ranges::fill(block_at(put("only").value()->first_piece.start), std::byte{0x55});
    EXPECT_THAT(why_it_does_not_open(), HasSubstr("a sector fails its checksum"));
}

TEST_F(Damage, AWriteThatVanishesFromTheEndOfASegmentIsNoticed) {
    rig.settings.checkpoint_interval_bytes = mebibyte;
    must(reopen());
    Position previous;
    for (last = {}; last.segment < 2; last = put("m").value()->first_piece.start) {
        previous = last;
    }
    std::ranges::fill(block_at(previous), std::byte{0});
    EXPECT_THAT(why_it_does_not_open(), HasSubstr("a write is missing"));
}

TEST_F(Damage, AMissingFileIsNamed) {
    fill();
    rig.kill();
    for (const std::string& name :
         {segment_file(1), segment_file(last.segment), std::string{manifest_file}}) {
        must(rig.disk.rename(name, "aside"));
        EXPECT_THAT(why_it_does_not_open(), HasSubstr(name));
        must(rig.disk.rename("aside", name));
    }
    EXPECT_EQ(why_it_does_not_open(), "it opens");
}

TEST_F(Damage, OneCopyOfTheManifestMendsTheOther) {
    fill();
    Bytes& manifest = rig.disk.bytes_of_file(manifest_file);
    const Bytes whole = manifest;
    manifest[20] ^= std::byte{1};
    must(reopen());
    EXPECT_EQ(manifest, whole);
    manifest[20] ^= std::byte{1};
    manifest[block_size + 20] ^= std::byte{1};
    EXPECT_THAT(why_it_does_not_open(), HasSubstr("both copies"));
}

TEST_F(Damage, ALaterFormatIsRefusedByName) {
    const MutableByteView copy =
        MutableByteView{rig.disk.bytes_of_file(manifest_file)}.first(sector_size);
    copy[12] = std::byte{200};
    seal_with_checksum(copy);
    EXPECT_THAT(why_it_does_not_open(), HasSubstr("format version 200"));
}

TEST_F(Damage, CompactionLeavesADamagedSegmentAndSaysSo) {
    const Position place = put("old").value()->first_piece.start;
    block_at(place)[100] ^= std::byte{1};
    churn(100 * kibibyte);
    must(put("another old one"));
    churn(mebibyte);
    EXPECT_EQ(
        std::ranges::count_if(rig.diagnostics.lines,
                              [](const auto& line) { return line.find("damaged") != line.npos; }),
        1);
    must(reopen());
    EXPECT_THAT(bodies().begin()->second, HasSubstr("0000000001.log is damaged at offset 0"));
    EXPECT_EQ(bodies().rbegin()->second, "another old one");
}

TEST_F(Damage, AFailedSyncIsFatalAndConfirmsNothing) {
    Transaction transaction;
    transaction.enqueue(*stage("a").value());
    rig.runtime.run_until_idle();
    rig.disk.fail_next_synced_write = true;
    rig.store->commit(transaction);
    rig.store->when_durable([] { ADD_FAILURE() << "it was confirmed"; });
    rig.runtime.run_until_idle();
    EXPECT_THAT(rig.diagnostics.fatal_error.value(), HasSubstr("0000000001.log"));
}

}  // namespace
}  // namespace quoin::store
