// Reads one HTTP/1 request from bytes that arrive in any pieces. The grammar is http-parser's; this
// adds limits, and refuses what a proxy in front might frame differently.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <tl/expected.hpp>

#include "http/message.hpp"

namespace quoin::http {

class Parser {
public:
    /// Whether the part that was asked for is whole.
    using Progress = tl::expected<bool, Rejection>;

    Parser();
    ~Parser();

    Parser(Parser&&) noexcept;
    Parser& operator=(Parser&&) noexcept;

    // These two take what they need from the front of `input`. Call neither after a rejection.

    Progress read_head(std::string_view& input);

    /// A body that is declared longer than `limit` is refused before any of it has come.
    Progress read_body(std::string_view& input, std::size_t limit);

    // These require a whole head.

    [[nodiscard]] const Request& request() const;
    [[nodiscard]] bool allows_another_request() const;

    /// Whether the peer sends its body only when it has had `100 Continue`.
    [[nodiscard]] bool awaits_permission() const;

    Bytes take_body();

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace quoin::http
