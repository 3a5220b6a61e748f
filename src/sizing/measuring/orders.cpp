#include "sizing/measuring/orders.hpp"

#include <array>
#include <string_view>

#include <fmt/core.h>

#include "base/invariant.hpp"

namespace quoin::sizing {
namespace {

std::string order_item(Content content, std::size_t index) {
    constexpr std::array products{"Desk lamp",  "Ring binder", "Oak shelf", "Stapler",
                                  "Wall clock", "Paper, A4",   "Ink, blue"};
    const char* const name = products[index % products.size()];
    const std::size_t code = 10'000 + index * 7919 % 90'000;
    const std::size_t quantity = 1 + index % 9;
    const std::string price = fmt::format("{}.{:02}", 5 + index * 13 % 90, index * 35 % 100);
    if (content == Content::xml) {
        return fmt::format(
            R"(<item sku="P-{}"><name>{}</name><quantity>{}</quantity><price>{}</price></item>)",
            code, name, quantity, price);
    }
    return fmt::format(R"({}{{"sku":"P-{}","name":"{}","quantity":{},"price":{}}})",
                       index == 0 ? "" : ",", code, name, quantity, price);
}

/// Follows `text` with items, and then with a note that takes up what room is left.
std::string filled(Content content, std::string text, std::string_view end, std::size_t size) {
    const std::string_view note = content == Content::xml ? "</items><note>" : R"(],"note":")";
    const std::size_t room = size - note.size() - end.size();
    for (std::size_t index = 0;; ++index) {
        const std::string item = order_item(content, index);
        if (text.size() + item.size() > room) {
            break;
        }
        text += item;
    }
    text += note;
    constexpr std::string_view words = "Deliver to the side door before noon. ";
    for (std::size_t index = 0; text.size() + end.size() < size; ++index) {
        text += words[index % words.size()];
    }
    return text += end;
}

}  // namespace

std::string make_order(Content content, std::size_t size) {
    invariant(size >= smallest_order, "an order has room for an item");
    if (content == Content::xml) {
        return filled(content,
                      R"(<order id="A-1042" region="EU"><customer>C-20871</customer>)"
                      "<total>1249.50</total><items>",
                      "</note></order>", size);
    }
    return filled(content,
                  R"({"id":"A-1042","region":"EU","customer":"C-20871","total":1249.50,"items":[)",
                  R"("})", size);
}

std::string make_stock_list(Content content, std::size_t order_size) {
    invariant(order_size >= smallest_order, "an order has room for an item");
    return content == Content::xml
               ? filled(content, "<stock><items>", "</note></stock>", order_size / 4)
               : filled(content, R"({"items":[)", R"("})", order_size / 4);
}

}  // namespace quoin::sizing
