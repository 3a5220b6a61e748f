#include "http/message.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <http_parser.h>

#include "http/fields.hpp"

namespace quoin::http {
namespace {

std::string date_of(WallTime time) {
    constexpr std::array days{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
    constexpr std::array months{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    const std::chrono::weekday day{std::chrono::floor<std::chrono::days>(time)};
    const CalendarTime parts = calendar_time(time);
    return fmt::format("{}, {:02} {} {} {:02}:{:02}:{:02} GMT", days.at(day.c_encoding()),
                       parts.day, months.at(parts.month - 1), parts.year, parts.hour, parts.minute,
                       parts.second);
}

/// Empty for a status that has no registered name.
std::string_view reason_for(Status status) {
    constexpr int highest_known = HTTP_STATUS_NETWORK_AUTHENTICATION_REQUIRED;
    const int number = static_cast<int>(status);
    const std::string_view phrase =
        number > highest_known ? "" : http_status_str(static_cast<http_status>(number));
    return phrase.starts_with('<') ? "" : phrase;
}

}  // namespace

bool has_header(const std::vector<Field>& headers, std::string_view name) {
    return std::ranges::any_of(headers, [&](const Field& header) {
        return absl::EqualsIgnoreCase(header.name, {name.data(), name.size()});
    });
}

std::string on_one_line(std::string value) {
    std::ranges::replace_if(
        value, [](unsigned char letter) { return absl::ascii_iscntrl(letter); }, ' ');
    return value;
}

bool may_have_body(Status status) {
    return status != Status::no_content && static_cast<int>(status) != HTTP_STATUS_NOT_MODIFIED;
}

std::optional<std::string_view> first_named(const std::vector<Field>& fields,
                                            std::string_view name) {
    const auto found = std::ranges::find(fields, name, &Field::name);
    return found == fields.end() ? std::nullopt : std::optional<std::string_view>{found->value};
}

std::vector<Field> parts_of(std::string_view value) {
    std::vector<Field> parts;
    for (const auto part : absl::StrSplit(std::string{value}, ';')) {
        std::pair<std::string, std::string> sides = absl::StrSplit(part, absl::MaxSplits('=', 1));
        absl::StripAsciiWhitespace(&sides.first);
        absl::StripAsciiWhitespace(&sides.second);
        std::erase(sides.second, '"');
        parts.push_back({std::move(sides.first), std::move(sides.second)});
    }
    return parts;
}

std::optional<std::string_view> Request::header(std::string_view name) const {
    return first_named(headers, name);
}

std::optional<std::string_view> Request::parameter(std::string_view name) const {
    return first_named(query, name);
}

std::string Request::media_type() const {
    const std::vector<Field> parts =
        parts_of(absl::AsciiStrToLower(std::string{header("content-type").value_or("")}));
    const std::string_view characters = first_named(parts, "charset").value_or("utf-8");
    const bool is_utf8 = characters == "utf-8" || characters == "utf8" || characters == "us-ascii";
    return is_utf8 && !parts.empty() ? parts.front().name : "";
}

std::optional<std::string> Request::cookie(std::string_view name) const {
    const std::vector<Field> cookies = parts_of(header("cookie").value_or(""));
    return std::optional<std::string>{first_named(cookies, name)};
}

Response make_response(Status status, std::string content_type, std::string_view body) {
    return {
        status, {{"Content-Type", std::move(content_type)}}, SharedBytes::copy_of(bytes_of(body))};
}

std::string head_of(const Response& response, WallTime now, bool is_last) {
    std::string head =
        fmt::format("HTTP/1.1 {} {}\r\nDate: {}\r\n", static_cast<int>(response.status),
                    reason_for(response.status), date_of(now));
    if (may_have_body(response.status)) {
        head += fmt::format("Content-Length: {}\r\n", response.body.size());
    }
    // A body may be anyone's message, which a browser must neither keep nor take for a page.
    if (!has_header(response.headers, "Cache-Control")) {
        head += "Cache-Control: no-store\r\n";
    }
    head += "X-Content-Type-Options: nosniff\r\n";
    for (const auto& [name, value] : response.headers) {
        head += fmt::format("{}: {}\r\n", name, on_one_line(value));
    }
    return head + (is_last ? "Connection: close\r\n\r\n" : "\r\n");
}

}  // namespace quoin::http
