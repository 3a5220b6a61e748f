#include "flow/web/paths.hpp"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "document/xml.hpp"
#include "flow/web/content.hpp"
#include "http/fields.hpp"

namespace quoin::flow::web {
namespace {

bool has_wildcard(const WebEntrance& entrance) {
    return entrance.path.ends_with("/*");
}

/// As the caller knows it, which behind a proxy is not as we do.
std::string address_of(const WebEntrance& entrance, const http::Request& request) {
    const bool needs_brackets =
        entrance.address.find(':') != std::string::npos && !entrance.address.starts_with('[');
    const std::string own = fmt::format(
        "{}:{}", needs_brackets ? '[' + entrance.address + ']' : entrance.address, entrance.port);
    return fmt::format("{}://{}/{}",
                       request.header("x-forwarded-proto") == "https" ? "https" : "http",
                       percent_encode(request.header("host").value_or(own), ":[]"),
                       percent_encode(absl::StrJoin(request.path, "/"), "/"));
}

}  // namespace

std::vector<std::string> split_path(std::string_view path) {
    return absl::StrSplit(std::string{path}, '/', absl::SkipEmpty{});
}

std::optional<std::string> match_path(const WebEntrance& entrance, const http::Request& request) {
    std::vector<std::string> wanted = split_path(entrance.path);
    if (has_wildcard(entrance)) {
        wanted.pop_back();
    }
    const auto [missing, rest] = std::ranges::mismatch(wanted, request.path);
    if (missing != wanted.end()) {
        return std::nullopt;
    }
    std::string below = absl::StrJoin(rest, request.path.end(), "/");
    return below.empty() || has_wildcard(entrance) ? std::optional{std::move(below)} : std::nullopt;
}

std::size_t precedence_of(const WebEntrance& entrance) {
    return has_wildcard(entrance) ? split_path(entrance.path).size() : SIZE_MAX;
}

bool takes_method(const WebEntrance& entrance, std::string_view method) {
    return std::ranges::count(entrance.methods, method) > 0 ||
           (method == "HEAD" && takes_method(entrance, "GET"));
}

bool are_rivals(const WebEntrance& one, const WebEntrance& other) {
    return split_path(one.path) == split_path(other.path) &&
           std::ranges::find_first_of(one.methods, other.methods) != one.methods.end();
}

std::optional<http::Response> describe(const WebEntrance& entrance, const http::Request& request) {
    const bool only_reads = request.method == "GET" || request.method == "HEAD";
    if (entrance.protocol != WebEntrance::Protocol::soap || !only_reads ||
        !http::has_header(request.query, "wsdl")) {
        return std::nullopt;
    }
    if (entrance.wsdl.empty()) {
        return http::make_response(http::Status::not_found, "text/plain; charset=utf-8",
                                   "This service has no WSDL.\n");
    }
    return http::make_response(
        http::Status::ok, "text/xml; charset=utf-8",
        absl::StrJoin(entrance.wsdl, document::escape_for_xml(address_of(entrance, request))));
}

}  // namespace quoin::flow::web
