// The console's own pages, which are part of the program. They hold nothing of the queue manager's.
#include <algorithm>
#include <string_view>

#include "rest/call.hpp"
#include "rest/resources.hpp"

namespace quoin::rest {
namespace {

using namespace std::string_view_literals;

struct File {
    std::string_view name;
    std::string_view text;
};

#include "spec/console_files.inc"

/// Should some text ever be taken for markup, it can neither run nor fetch anything.
constexpr std::string_view content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

std::string media_type_of(std::string_view name) {
    constexpr std::pair<std::string_view, std::string_view> types[] = {
        {".css", "text/css"},
        {".js", "text/javascript"},
        {".json", "application/json"},
        {".svg", "image/svg+xml"}};
    const auto* const found =
        std::ranges::find_if(types, [&](const auto& type) { return name.ends_with(type.first); });
    return std::string{found == std::end(types) ? "text/html" : found->second} + "; charset=utf-8";
}

}  // namespace

void lead_to_console(Call& call) {
    call.exchange.respond({http::Status::found, {{"Location", "/console/index.html"}}});
}

void show_console_file(Call& call) {
    const File* const file = std::ranges::find(files, call.place.name.value_or(""), &File::name);
    if (file == std::end(files)) {
        call.fail({http::Status::not_found, "MQWB0116E", "The console has no such file.",
                   "Open /console."});
        return;
    }
    http::Response response =
        http::make_response(http::Status::ok, media_type_of(file->name), file->text);
    response.headers.push_back({"Content-Security-Policy", std::string{content_policy}});
    call.exchange.respond(std::move(response));
}

}  // namespace quoin::rest
