// One end of a passage: a ring of bytes each way, in memory that a local client shares with the
// server. Their Unix socket stays open, to wake an end that sleeps in poll and to tell of a death.
// docs/protocol.md has the layout.
//
// An end trusts nothing in that memory. It keeps its own positions, checks the other's, and copies
// bytes out before anything looks at them. One thread uses it at a time.
#pragma once

#include <sys/uio.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "base/result.hpp"

namespace quoin::passage {

/// What an end may wait for.
using Wishes = std::uint32_t;
inline constexpr Wishes input = 1;
inline constexpr Wishes room = 2;

class End {
public:
    /// Of each ring. Only long messages touch more than the start.
    static constexpr std::uint32_t capacity = 128 * 1024;

    /// Sends one byte on the socket, which outlives the end, and with it the memory. Null if there
    /// was none to send, and then the socket goes on as it was.
    static Result<std::unique_ptr<End>> offer(int socket);
    /// Waits for that byte.
    static Result<std::unique_ptr<End>> accept(int socket);

    ~End();

    End(const End&) = delete;
    End& operator=(const End&) = delete;

    // These move what they can without waiting, and wake the other end if it wishes. They give
    // nothing if that has made nonsense of its position.
    std::optional<std::size_t> write(std::span<const iovec> pieces);
    std::optional<std::size_t> read(std::span<const iovec> places);

    [[nodiscard]] bool has_any(Wishes wishes) const;

    /// Sleeps on a futex, which cannot tell of a death. Says whether a wish has come true.
    bool doze(Wishes wishes, std::chrono::milliseconds longest);

    /// Asks for a byte on the socket when a wish comes true. False if one has already.
    bool ask_for_bell(Wishes wishes);
    void withdraw();
    /// Reads such bytes. False if the socket has ended.
    [[nodiscard]] bool clear_bells() const;

    /// Wakes the other end whatever it waits for, so that it looks at the socket.
    void rouse() const;

private:
    struct Side;
    struct Layout;

    static Result<std::unique_ptr<End>> map(int socket, int memory, bool is_server);
    End(int socket, Layout* layout, bool is_server);

    bool announce(Wishes wishes);
    void grant(Wishes wishes) const;

    int socket_;
    Layout* layout_;
    Side& own_;
    Side& other_;
    std::byte* outward_;
    const std::byte* inward_;
    // Bytes since the start, modulo 2 to the 32.
    std::uint32_t written_ = 0;
    std::uint32_t origin_ = 0;
    std::uint32_t taken_ = 0;
};

}  // namespace quoin::passage
