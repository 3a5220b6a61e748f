#include "http/parser.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <http_parser.h>

#include "base/letters.hpp"
#include "base/result.hpp"
#include "http/limits.hpp"

namespace quoin::http {
namespace {

using Checked = tl::expected<void, Rejection>;

tl::unexpected<Rejection> reject(std::string explanation, Status status = Status::bad_request) {
    return tl::unexpected{Rejection{status, std::move(explanation)}};
}

/// False if a `%` is not followed by two hexadecimal digits.
bool decode(std::string& text) {
    std::size_t size = 0;
    for (std::size_t index = 0; index < text.size(); ++index, ++size) {
        auto byte = static_cast<unsigned char>(text[index]);
        if (byte == '%') {
            const char* const digits = &text[index] + 1;
            if (index + 2 >= text.size() ||
                std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
                return false;
            }
            index += 2;
        }
        text[size] = static_cast<char>(byte);
    }
    text.resize(size);
    return true;
}

Checked read_target(const std::string& target, Request& request) {
    http_parser_url url{};
    if (http_parser_parse_url(target.data(), target.size(), 0, &url) != 0) {
        return reject("The request's target is not a path.");
    }
    const auto part = [&](http_parser_url_fields field) {
        return target.substr(url.field_data[field].off, url.field_data[field].len);
    };
    request.path = absl::StrSplit(part(UF_PATH).erase(0, 1), '/');
    bool is_sound = std::ranges::all_of(request.path, decode);

    std::string query = part(UF_QUERY);
    std::ranges::replace(query, '+', ' ');
    for (const auto item : absl::StrSplit(query, '&', absl::SkipEmpty{})) {
        std::pair<std::string, std::string> sides = absl::StrSplit(item, absl::MaxSplits('=', 1));
        is_sound = is_sound && decode(sides.first) && decode(sides.second);
        request.query.push_back({std::move(sides.first), std::move(sides.second)});
    }
    return is_sound ? Checked{} : reject("A % in the URL must be written as %25.");
}

Checked tidy_headers(Request& request) {
    for (auto& [name, value] : request.headers) {
        if (name.find(' ') != std::string::npos) {
            return reject("The name of a header holds a blank.");
        }
        absl::AsciiStrToLower(&name);
        absl::StripAsciiWhitespace(&value);
    }
    const auto codings = std::ranges::count(request.headers, "transfer-encoding", &Field::name);
    if (codings > 1 ||
        (codings == 1 &&
         lower_case(request.header("transfer-encoding").value_or("")) != "chunked")) {
        return reject("The only Transfer-Encoding that is understood is chunked.",
                      Status::not_implemented);
    }
    return {};
}

}  // namespace

struct Parser::State {
    http_parser grammar{};
    std::string target;
    Request request;
    Bytes body;
    std::size_t head_bytes = 0;
    std::uint64_t declared_length = 0;
    bool is_within_name = false;
    bool has_head = false;
    bool has_body = false;
    bool allows_another = false;

    State() {
        http_parser_init(&grammar, HTTP_REQUEST);
        grammar.data = this;
    }

    void add_to_target(std::string_view piece) { target += piece; }

    // What comes after the head is a trailer, and is dropped.
    void add_to_name(std::string_view piece) {
        if (!has_head) {
            if (!std::exchange(is_within_name, true)) {
                request.headers.emplace_back();
            }
            request.headers.back().name += piece;
        }
    }

    void add_to_value(std::string_view piece) {
        if (!has_head && !request.headers.empty()) {
            is_within_name = false;
            request.headers.back().value += piece;
        }
    }

    void add_to_body(std::string_view piece) {
        const ByteView bytes = bytes_of(piece);
        body.insert(body.end(), bytes.begin(), bytes.end());
    }

    void end_head() {
        has_head = true;
        declared_length = (grammar.flags & F_CONTENTLENGTH) != 0 ? grammar.content_length : 0;
        allows_another = grammar.http_minor > 0 && http_should_keep_alive(&grammar) != 0;
        // An offer of another protocol is declined by answering in this one.
        grammar.upgrade = 0;
    }

    void end_body() { has_body = true; }

    template <auto add>
    static int on_piece(http_parser* parser, const char* data, std::size_t size) {
        (static_cast<State*>(parser->data)->*add)({data, size});
        return 0;
    }

    template <auto end>
    static int on_end(http_parser* parser) {
        (static_cast<State*>(parser->data)->*end)();
        http_parser_pause(parser, 1);
        return 0;
    }

    /// Takes at most `most` bytes, and stops at the end of the head or the body.
    tl::expected<std::size_t, Rejection> feed(std::string_view& input, std::size_t most) {
        static constexpr http_parser_settings callbacks{
            .on_url = on_piece<&State::add_to_target>,
            .on_header_field = on_piece<&State::add_to_name>,
            .on_header_value = on_piece<&State::add_to_value>,
            .on_headers_complete = on_end<&State::end_head>,
            .on_body = on_piece<&State::add_to_body>,
            .on_message_complete = on_end<&State::end_body>};
        const std::size_t size = std::min(input.size(), most);
        if (size == 0) {
            return 0;  // The library would take that for the end of the stream.
        }
        http_parser_pause(&grammar, 0);
        const std::size_t taken = http_parser_execute(&grammar, &callbacks, input.data(), size);
        input.remove_prefix(taken);
        const auto error = static_cast<http_errno>(grammar.http_errno);
        if (error != HPE_OK && error != HPE_PAUSED) {
            return reject(fmt::format("This is not HTTP: {}.", http_errno_description(error)));
        }
        return taken;
    }

    Checked finish_head() {
        if (grammar.http_major != 1) {
            return reject("Only HTTP/1.0 and HTTP/1.1 are served.", Status::version_not_supported);
        }
        request.method = http_method_str(static_cast<http_method>(grammar.method));
        return read_target(target, request).and_then([&] { return tidy_headers(request); });
    }
};

Parser::Parser() : state_(std::make_unique<State>()) {}
Parser::~Parser() = default;
Parser::Parser(Parser&&) noexcept = default;
Parser& Parser::operator=(Parser&&) noexcept = default;

Parser::Progress Parser::read_head(std::string_view& input) {
    const auto taken = state_->feed(input, limits::head_bytes - state_->head_bytes);
    if (!taken) {
        return failure_of(taken);
    }
    if (state_->has_head) {
        return state_->finish_head().map([] { return true; });
    }
    state_->head_bytes += *taken;
    if (state_->head_bytes == limits::head_bytes) {
        return reject(
            fmt::format("The URL and the headers may take {} bytes at most.", limits::head_bytes),
            Status::header_fields_too_large);
    }
    return false;
}

Parser::Progress Parser::read_body(std::string_view& input, std::size_t limit) {
    if (!state_->has_body && state_->declared_length <= limit) {
        if (const auto taken = state_->feed(input, input.size()); !taken) {
            return failure_of(taken);
        }
    }
    if (state_->declared_length > limit || state_->body.size() > limit) {
        return reject(fmt::format("The body of this request may take {} bytes at most.", limit),
                      Status::content_too_large);
    }
    return state_->has_body;
}

const Request& Parser::request() const {
    return state_->request;
}

bool Parser::allows_another_request() const {
    return state_->allows_another;
}

bool Parser::awaits_permission() const {
    return state_->grammar.http_minor > 0 &&
           lower_case(state_->request.header("expect").value_or("")) == "100-continue";
}

Bytes Parser::take_body() {
    // It may be kept for long, as a message.
    state_->body.shrink_to_fit();
    return std::exchange(state_->body, {});
}

}  // namespace quoin::http
