// HTTP's requests and responses. Plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace quoin::http {

enum class Status : std::uint16_t {
    ok = 200,
    created = 201,
    no_content = 204,
    found = 302,
    bad_request = 400,
    unauthorized = 401,
    forbidden = 403,
    not_found = 404,
    method_not_allowed = 405,
    request_timeout = 408,
    conflict = 409,
    content_too_large = 413,
    unsupported_media_type = 415,
    header_fields_too_large = 431,
    internal_server_error = 500,
    not_implemented = 501,
    service_unavailable = 503,
    version_not_supported = 505,
};

/// A header, or a parameter of a query.
struct Field {
    std::string name;
    std::string value;

    friend bool operator==(const Field&, const Field&) = default;
};

/// All of a request but its body. Its texts may hold any bytes.
struct Request {
    std::string method;
    /// What lies between the slashes, decoded. So `/a%2Fb/` has `a/b` and an empty text.
    std::vector<std::string> path;
    std::vector<Field> query;
    /// Their names are in lower case.
    std::vector<Field> headers;

    // These give the first of that name.
    [[nodiscard]] std::optional<std::string_view> header(std::string_view name) const;
    [[nodiscard]] std::optional<std::string_view> parameter(std::string_view name) const;

    /// The Content-Type in lower case, without its parameters. Empty if there is none, or if it
    /// names a character set other than UTF-8.
    [[nodiscard]] std::string media_type() const;

    [[nodiscard]] std::optional<std::string> cookie(std::string_view name) const;

    friend bool operator==(const Request&, const Request&) = default;
};

struct Response {
    Status status = Status::ok;
    std::vector<Field> headers = {};
    SharedBytes body = {};
};

/// Why some bytes will not be served as a request.
struct Rejection {
    Status status;
    std::string explanation;
};

Response make_response(Status status, std::string content_type, std::string_view body);

/// The status line and the headers. A control character in a value becomes a blank, so that no
/// value can start a header of its own.
std::string head_of(const Response& response, WallTime now, bool is_last);

}  // namespace quoin::http
