#include "server/log.hpp"

#include <fcntl.h>

#include <array>
#include <climits>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "net/descriptor.hpp"
#include "server/files.hpp"

namespace quoin::server {
namespace {

namespace fs = std::filesystem;
using testing::EndsWith;
using testing::HasSubstr;

class PipeLogTest : public testing::Test {
protected:
    PipeLogTest() {
        std::array<int, 2> ends{};
        EXPECT_EQ(pipe(ends.data()), 0);
        reading = net::Descriptor{ends[0]};
        writing = net::Descriptor{ends[1]};
        log = log_to_descriptor(writing.get());
    }

    [[nodiscard]] std::string take() const {
        std::string text(1 << 20, '\0');
        text.resize(static_cast<std::size_t>(read(reading.get(), text.data(), text.size())));
        return text;
    }

    net::Descriptor reading;
    net::Descriptor writing;
    std::unique_ptr<Diagnostics> log;
};

TEST_F(PipeLogTest, AnEntryIsOneLineOfBoundedLength) {
    log->warning("forged\n\x1B[2J {} %n é");
    EXPECT_THAT(take(), EndsWith("Z warning  forged\\x0A\\x1B[2J {} %n é\n"));
    const std::string longest(4000, 'x');
    log->warning(longest);
    EXPECT_THAT(take(), EndsWith(' ' + longest + "\n"));
    log->warning(longest + "y");
    EXPECT_THAT(take(), EndsWith(' ' + longest + "...\n"));
    log->error(std::string(100'000, '\n'));
    const std::string line = take();
    EXPECT_LE(line.size(), PIPE_BUF);
    EXPECT_THAT(line, EndsWith("...\n"));
}

TEST_F(PipeLogTest, WhatAFullPipeCostIsCountedLater) {
    constexpr long entries = 5000;
    for (long count = 0; count < entries; ++count) {
        log->information(std::string(100, 'x'));
    }
    const long written = std::ranges::count(take(), '\n');
    log->information("again");
    const std::string later = take();
    EXPECT_THAT(later, HasSubstr(" " + std::to_string(entries - written) + " entries could not"));
    EXPECT_THAT(later, EndsWith("again\n"));
}

TEST(FileLogTest, KeepsTheLatestEntriesInBoundedSpace) {
    std::string folder = fs::temp_directory_path() / "quoin-log-XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    const auto log = log_to_file(log_path(folder));
    for (int count = 0; count < 6000; ++count) {
        log->information(std::string(3000, 'x'));
    }
    log->information("last");
    EXPECT_THAT(read_file(log_path(folder)).value(), EndsWith("last\n"));
    int files = 0;
    for (const auto& file : fs::directory_iterator{log_path(folder).parent_path()}) {
        EXPECT_LE(file.file_size(), log_file_bytes);
        ++files;
    }
    EXPECT_EQ(files, 3);
    fs::remove_all(folder);
}

TEST(FileLogTest, AFileMayHaveFourMebibytesAndNoMore) {
    for (const std::size_t excess : {0U, 1U}) {
        std::string folder = fs::temp_directory_path() / "quoin-log-XXXXXX";
        ASSERT_NE(mkdtemp(folder.data()), nullptr);
        const fs::path path = log_path(folder);
        const auto log = log_to_file(path);
        log->information("x");
        const std::size_t frame = fs::file_size(path) - 1;
        for (int count = 0; count < 2047; ++count) {
            log->information(std::string(2048 - frame, 'x'));
        }
        const std::size_t last = 4'194'304 - fs::file_size(path) + excess;
        log->information(std::string(last - frame, 'x'));
        EXPECT_EQ(fs::file_size(path), excess == 0 ? 4'194'304 : last);
        EXPECT_EQ(fs::exists(path.parent_path() / "quoin.1.log"), excess == 1);
        fs::remove_all(folder);
    }
}

TEST(FileLogTest, AFileThatCannotBeMadeIsNoError) {
    EXPECT_NO_THROW(log_to_file("/dev/null/quoin.log")->error("nowhere to go"));
}

}  // namespace
}  // namespace quoin::server
