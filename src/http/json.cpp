#include "http/json.hpp"

#include <nlohmann/json.hpp>

namespace quoin::http {

Json Json::string(std::string_view text) {
    constexpr int on_one_line = -1;
    constexpr bool in_ascii = true;
    return Json{nlohmann::json(text).dump(on_one_line, ' ', in_ascii,
                                          nlohmann::json::error_handler_t::replace)};
}

Json Json::array(const std::vector<Json>& items) {
    std::string text;
    for (const Json& item : items) {
        text.append(text.empty() ? "" : ",").append(item.text_);
    }
    return Json{'[' + text + ']'};
}

Json Json::object(const Members& members) {
    std::string text;
    for (const auto& [name, value] : members) {
        text.append(text.empty() ? "" : ",").append(string(name).text_ + ':' + value.text_);
    }
    return Json{'{' + text + '}'};
}

}  // namespace quoin::http
