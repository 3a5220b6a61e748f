// Writes JSON. The text is ASCII and on one line, whatever bytes its strings were given: those that
// are not UTF-8 become U+FFFD. It keeps nlohmann/json, which is slow to compile, out of its
// callers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace quoin::http {

class Json {
public:
    using Members = std::vector<std::pair<std::string, Json>>;

    static Json string(std::string_view text);
    static Json number(std::int64_t value) { return Json{std::to_string(value)}; }
    static Json boolean(bool value) { return Json{value ? "true" : "false"}; }
    static Json null() { return Json{"null"}; }
    static Json array(const std::vector<Json>& items);
    static Json object(const Members& members);

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    explicit Json(std::string text) : text_(std::move(text)) {}

    std::string text_;
};

}  // namespace quoin::http
