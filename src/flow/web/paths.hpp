// Which requests belong to an entrance. For any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "flow/web/entrance.hpp"

namespace quoin::flow::web {

/// The parts between the slashes. A slash at the end makes no difference.
std::vector<std::string> split_path(std::string_view path);

/// Nothing unless the request's path is the entrance's. Then it is what any `*` stands for.
std::optional<std::string> match_path(const WebEntrance& entrance, const http::Request& request);

/// Of two entrances that match a request, the one for which this is higher serves it.
std::size_t precedence_of(const WebEntrance& entrance);

/// Whoever takes GET takes HEAD.
bool takes_method(const WebEntrance& entrance, std::string_view method);

/// Whether a request could be for either, if they shared a port.
bool are_rivals(const WebEntrance& one, const WebEntrance& other);

/// The response if the request asks a SOAP service for its WSDL.
std::optional<http::Response> describe(const WebEntrance& entrance, const http::Request& request);

}  // namespace quoin::flow::web
