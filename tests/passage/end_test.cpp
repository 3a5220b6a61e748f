#include "passage/end.hpp"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>
#include <thread>

#include <gtest/gtest.h>

#include "passage/handover.hpp"

namespace quoin::passage {
namespace {

using namespace std::chrono_literals;

std::optional<std::size_t> write_to(End& end, std::string_view text) {
    const std::size_t half = text.size() / 2;
    auto* const start = const_cast<char*>(text.data());
    return end.write(std::array{iovec{start, half}, iovec{start + half, text.size() - half}});
}

std::optional<std::string> read_from(End& end, std::size_t most = 2 * End::capacity) {
    std::string text(most, '\0');
    const iovec place{text.data(), text.size()};
    const std::optional<std::size_t> size = end.read({&place, 1});
    return size ? std::optional{text.substr(0, *size)} : std::nullopt;
}

class Passage : public testing::Test {
protected:
    Passage() {
        EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()), 0);
        server = End::offer(sockets[0]).value();
    }

    ~Passage() override {
        close(sockets[0]);
        close(sockets[1]);
    }

    std::unique_ptr<End> accept() { return End::accept(sockets[1]).value(); }

    std::array<int, 2> sockets{};
    std::unique_ptr<End> server;
};

TEST_F(Passage, AFullRingTakesNoMoreUntilItIsRead) {
    const auto client = accept();
    EXPECT_EQ(write_to(*client, std::string(End::capacity + 9, 'x')), End::capacity);
    EXPECT_EQ(write_to(*client, "y"), 0);
    EXPECT_FALSE(client->has_any(room | input));
    EXPECT_EQ(read_from(*server, 3), "xxx");
    EXPECT_EQ(write_to(*client, "abcd"), 3);
    EXPECT_EQ(read_from(*server), std::string(End::capacity - 3, 'x') + "abc");
}

TEST_F(Passage, ABellRingsOnceAndOnlyIfItWasAskedFor) {
    const auto client = accept();
    const auto bells = [&] {
        std::array<char, 8> place{};
        return recv(sockets[0], place.data(), place.size(), MSG_DONTWAIT);
    };
    write_to(*client, "unasked");
    EXPECT_EQ(bells(), -1);
    EXPECT_FALSE(server->ask_for_bell(input));
    read_from(*server);
    EXPECT_TRUE(server->ask_for_bell(input));
    write_to(*client, "one");
    write_to(*client, "two");
    EXPECT_EQ(bells(), 1);
    shutdown(sockets[1], SHUT_RDWR);
    EXPECT_FALSE(server->clear_bells());
}

/// A wake-up that was lost would leave a thread asleep for an hour.
TEST_F(Passage, BytesArriveInOrderBetweenThreadsThatSleep) {
    const auto client = accept();
    std::string sent(3'000'000, '\0');
    std::ranges::generate(sent, std::minstd_rand{1});
    const auto some = [](std::minstd_rand& random) {
        return 1 + (random() % (4U << (random() % 17)));
    };
    const std::jthread writer{[&] {
        std::minstd_rand random{2};
        for (std::string_view left = sent; !left.empty();) {
            client->doze(room, 1h);
            left.remove_prefix(write_to(*client, left.substr(0, some(random))).value());
        }
    }};
    std::minstd_rand random{3};
    std::string received;
    while (received.size() < sent.size()) {
        server->doze(input, 1h);
        received += read_from(*server, some(random)).value();
    }
    EXPECT_TRUE(received == sent);
}

TEST_F(Passage, TheServerSurvivesWhateverAClientDoesToTheMemory) {
    const int memory = take_over(sockets[1]).value();
    const auto size = static_cast<std::size_t>(lseek(memory, 0, SEEK_END));
    EXPECT_NE(ftruncate(memory, 0), 0);
    auto* const words = static_cast<std::uint32_t*>(
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0));
    std::minstd_rand random{4};
    int refusals = 0;
    int transfers = 0;
    std::uint32_t taken = 0;
    for (int round = 0; round < 2000; ++round) {
        // Both ends' positions and wishes. Some are near the truth, so that they are believed.
        for (std::uint32_t& word : std::span{words, 64}) {
            word = static_cast<std::uint32_t>(
                random() % 2 == 0 ? random() : taken + (random() % (2 * End::capacity)));
        }
        const std::optional<std::string> got = read_from(*server);
        ++(got ? transfers : refusals);
        ASSERT_LE(got.value_or("").size(), End::capacity);
        taken += static_cast<std::uint32_t>(got.value_or("").size());
        ASSERT_LE(write_to(*server, std::string(End::capacity + 1, 'x')).value_or(0),
                  End::capacity);
    }
    EXPECT_GT(std::min(refusals, transfers), 100);
    munmap(words, size);
    close(memory);
}

}  // namespace
}  // namespace quoin::passage
