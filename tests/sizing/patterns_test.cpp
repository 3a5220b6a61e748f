#include "sizing/patterns.hpp"

#include <algorithm>

#include <gmock/gmock.h>

#include "document/json.hpp"
#include "document/xml.hpp"
#include "sizing/measuring/orders.hpp"

namespace quoin::sizing {
namespace {

void expect_sum_in_any_order(std::vector<std::string> patterns, const std::vector<Term>& sum) {
    std::ranges::sort(patterns);
    do {
        EXPECT_THAT(compose(patterns), testing::UnorderedElementsAreArray(sum))
            << testing::PrintToString(patterns);
    } while (std::ranges::next_permutation(patterns).found);
}

TEST(Compose, LeavesOnePatternAsItIs) {
    for (const std::string_view name : pattern_names()) {
        expect_sum_in_any_order({std::string{name}}, {{1, std::string{name}}});
    }
}

TEST(Compose, CountsTheQueuesOnce) {
    expect_sum_in_any_order({"jms", "transformation"},
                            {{1, "jms"}, {1, "transformation"}, {-1, "queue"}});
    expect_sum_in_any_order({"queue", "routing"}, {{1, "routing"}});
}

TEST(Compose, CountsTheParseOnce) {
    expect_sum_in_any_order({"soap", "routing", "transformation"},
                            {{1, "soap"}, {1, "routing"}, {1, "transformation"}, {-2, "parse"}});
    expect_sum_in_any_order(
        {"http", "routing", "transformation"},
        {{1, "http"}, {1, "routing"}, {1, "transformation"}, {-1, "parse"}, {-1, "queue"}});
    expect_sum_in_any_order({"transformation", "transformation"},
                            {{2, "transformation"}, {-1, "parse"}});
}

TEST(Compose, CountsAUsersFlowAsAWholeFlow) {
    expect_sum_in_any_order({"orders", "routing"}, {{1, "orders"}, {1, "routing"}, {-1, "queue"}});
    expect_sum_in_any_order({"orders"}, {{1, "orders"}});
}

TEST(Orders, AreWellFormedAndOfTheExactSize) {
    for (std::size_t size = smallest_order; size < 700; ++size) {
        for (const Content content : {Content::xml, Content::not_xml}) {
            const std::string order = make_order(content, size);
            const std::string stock = make_stock_list(content, size);
            ASSERT_EQ(order.size(), size);
            ASSERT_EQ(stock.size(), size / 4);
            ASSERT_THAT(order, testing::HasSubstr("quantity"));
            for (const std::string& text : {order, stock}) {
                ASSERT_TRUE(
                    content == Content::xml
                        ? document::Xml::parse(text, document::Xml::Characters::utf8).has_value()
                        : document::Json::parse(text).has_value())
                    << text;
            }
        }
    }
}

}  // namespace
}  // namespace quoin::sizing
