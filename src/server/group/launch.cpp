#include "server/group/launch.hpp"

#include <algorithm>
#include <charconv>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <sodium.h>

#include "base/escaping.hpp"
#include "base/text_decoder.hpp"
#include "server/files.hpp"

namespace quoin::server::group {
namespace {

bool consists_of(std::string_view text, std::string_view punctuation) {
    return !text.empty() && std::ranges::all_of(text, [&](char each) {
        return absl::ascii_isalnum(static_cast<unsigned char>(each)) ||
               punctuation.find(each) != std::string_view::npos;
    });
}

std::string without_blanks(std::string text) {
    absl::StripAsciiWhitespace(&text);
    return text;
}

Result<Seat> parse_seat(const std::string& text) {
    const auto refuse = [&](std::string_view cause) {
        return fail(fmt::format("'{}' in --peers {}", escaped(text, Layout::one_line), cause));
    };
    const bool is_bracketed = text.ends_with(')');
    const std::size_t equals = text.find('=');
    const std::size_t mark = text.rfind(is_bracketed ? '(' : ':');
    if (equals == std::string::npos || mark == std::string::npos || mark < equals) {
        return refuse("is not NAME=HOST:PORT");
    }
    Seat seat{text.substr(0, equals), text.substr(equals + 1, mark - equals - 1)};
    if (seat.host.starts_with('[') && seat.host.ends_with(']')) {
        seat.host = seat.host.substr(1, seat.host.size() - 2);
    }
    if (!consists_of(seat.name, "._-") || seat.name.size() > longest_name) {
        return refuse(fmt::format("needs a name of 1 to {} of the characters A-Z a-z 0-9 . _ -",
                                  longest_name));
    }
    if (!consists_of(seat.host, "._-:%")) {
        return refuse("needs a host's name or address");
    }
    const char* const end = text.data() + text.size() - (is_bracketed ? 1 : 0);
    if (std::from_chars(text.data() + mark + 1, end, seat.port).ptr != end || seat.port == 0) {
        return refuse("needs a port from 1 to 65535");
    }
    return seat;
}

Result<void> check_seats(const std::vector<Seat>& seats, std::string_view own_name) {
    if (seats.size() != 3 && seats.size() != 5) {
        return fail(
            fmt::format("a group has three or five replicas, and --peers names {}", seats.size()));
    }
    for (const Seat& seat : seats) {
        if (std::ranges::count(seats, seat.name, &Seat::name) > 1) {
            return fail(fmt::format("--peers names replica {} twice", seat.name));
        }
        if (std::ranges::count(seats, seat.address(), &Seat::address) > 1) {
            return fail(fmt::format("--peers gives {} to two replicas", seat.address()));
        }
    }
    if (std::ranges::count(seats, own_name, &Seat::name) == 0) {
        return fail(fmt::format("--peers must also name this replica, '{}'",
                                escaped(own_name, Layout::one_line)));
    }
    return {};
}

std::string secret_in(std::string_view contents) {
    TextDecoder decoder;
    std::string text = decoder.decode(contents);
    text += decoder.finish();
    if (constexpr std::string_view mark = "\xEF\xBB\xBF"; text.starts_with(mark)) {
        text.erase(0, mark.size());
    }
    std::erase(text, '\r');
    return without_blanks(std::move(text));
}

}  // namespace

std::string Seat::address() const {
    return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                               : fmt::format("[{}]:{}", host, port);
}

const Seat& Launch::seat_of(std::string_view replica) const {
    return *std::ranges::find(seats, replica, &Seat::name);
}

std::vector<std::string> Launch::names() const {
    std::vector<std::string> all(seats.size());
    std::ranges::transform(seats, all.begin(), &Seat::name);
    return all;
}

Result<std::vector<Seat>> parse_seats(std::string_view text, std::string_view own_name) {
    const std::vector<std::string> items =
        absl::StrSplit(std::string{text}, ',', absl::SkipWhitespace{});
    std::vector<Seat> seats;
    for (const std::string& item : items) {
        Result<Seat> seat = parse_seat(without_blanks(item));
        if (!seat) {
            return failure_of(seat);
        }
        seats.push_back(std::move(*seat));
    }
    std::ranges::sort(seats, {}, &Seat::name);
    return check_seats(seats, own_name).map([&] { return std::move(seats); });
}

Result<tls::SharedKey> read_key(const std::filesystem::path& file) {
    return read_file(file).map(secret_in).and_then(
        [&](const std::string& secret) -> Result<tls::SharedKey> {
            if (secret.size() < shortest_key) {
                return fail(
                    fmt::format("the key in {} has {} bytes, and needs at least {}. Make "
                                "one with: openssl rand -hex 32",
                                file.native(), secret.size(), shortest_key));
            }
            tls::SharedKey key{};
            crypto_hash_sha256(key.data(), reinterpret_cast<const unsigned char*>(secret.data()),
                               secret.size());
            return key;
        });
}

}  // namespace quoin::server::group
