// The selector language.
#include "message/selector/selector.hpp"

#include <cmath>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "message/rfh2.hpp"

namespace quoin::message {
namespace {

using testing::HasSubstr;

enum class Truth { no, unknown, yes };

class Selectors : public testing::Test {
protected:
    Selectors() {
        properties.set("colour", std::string{"blue"});
        properties.set("quote", std::string{"it's"});
        properties.set("größe", std::string{"Ærø"});
        properties.set("tiny", std::int8_t{-3});
        properties.set("small", std::int16_t{300});
        properties.set("count", std::int32_t{7});
        properties.set("large", std::int64_t{9'007'199'254'740'993});
        properties.set("lowest", std::int64_t{INT64_MIN});
        properties.set("half", 0.5F);
        properties.set("tenth", 0.1F);
        properties.set("weight", 2.5);
        properties.set("nan", std::nan(""));
        properties.set("yes", true);
        properties.set("no", false);
        properties.set("bytes", Bytes{std::byte{0x0A}, std::byte{0xFC}});
        properties.set("nothing", std::monostate{});
        properties.set("app.region", std::string{"north"});
    }

    bool matches(const std::string& text) const {
        const Outcome<Selector> selector = Selector::parse(text);
        EXPECT_TRUE(selector || selector.error().reason == Reason::selector_always_false)
            << text << ": " << selector.error().explanation;
        return selector && selector->matches(descriptor, properties);
    }

    Truth truth_of(const std::string& text) const {
        if (matches(text)) {
            return Truth::yes;
        }
        return matches("NOT (" + text + ")") ? Truth::no : Truth::unknown;
    }

    void expect(Truth truth, std::initializer_list<std::string> texts) const {
        for (const std::string& text : texts) {
            EXPECT_EQ(truth_of(text), truth) << text;
        }
    }

    Descriptor descriptor;
    PropertySet properties;
};

std::string repeated(std::string_view text, std::size_t count) {
    std::string all;
    while (count-- > 0) {
        all += text;
    }
    return all;
}

TEST_F(Selectors, ReadEveryKindOfLiteral) {
    expect(Truth::yes,
           {"quote = 'it''s'", "count = +7", "count = 7L", "small = 0x12c", "small = 0454",
            "small = 3E2", "small = 30000e-2", "count = 7.", "half = .5f", "weight = 2.5D",
            "tiny = -3", "count-7 = 0", "0xE+1 = 15", "lowest = -9223372036854775808",
            "yes = true AND no = FaLsE", R"(bytes = "0x0AFC")", R"(bytes = 0X"0afc")",
            "größe = 'Ærø'", "\tcount\r\n=\f7 "});
    expect(Truth::no, {R"(bytes = "0x0AFC00")", "colour = 'BLUE'", "colour = 'blue '"});
}

TEST_F(Selectors, NamePropertiesByCaseAndFolder) {
    expect(Truth::yes, {"usr.colour = 'blue'", "app.region = 'north'", "Colour IS NULL",
                        "region is null", "nothing IS NULL", "colour IS NOT NULL", "$a_1 IS NULL"});
}

TEST_F(Selectors, PromoteNumbersAsJavaDoes) {
    expect(Truth::yes, {"count = 7.0", "count / 2 = 3", "count / 2.0 = 3.5", "-count / 2 = -3",
                        "tiny * small = -900", "half + weight = 3", "large <> 9007199254740992",
                        "large = 9007199254740992.0", "tenth <> 0.1", "lowest - 1 > 0",
                        "lowest / -1 = lowest", "weight / 0 > 1e308", "nan <> nan", "-0.0 = 0"});
    expect(Truth::no, {"nan = nan", "nan < 1", "nan >= 1"});
    expect(Truth::unknown, {"count / 0 = 1", "colour + 1 = 1", "missing * 0 = 0"});
}

TEST_F(Selectors, BindOperatorsInTheirOrder) {
    expect(Truth::yes, {"1 + 2 * 3 = count", "(1 + 2) * 3 = 9", "10 - 2 - 1 = count",
                        "56 / 4 / 2 = count", "- -count = 7", "yes OR yes AND no", "NOT no AND yes",
                        "NOT count = 8", "count BETWEEN 1 AND 9 AND yes", "(count > 1) = yes"});
}

TEST_F(Selectors, FindUnlikeTypesNeitherEqualNorUnequal) {
    expect(Truth::no, {"count = '7'", "count <> '7'", "yes = 1", "colour > 1", "colour >= colour",
                       "bytes = '0AFC'", "count IN ('7')", "count LIKE '7'",
                       "colour BETWEEN 1 AND 2", "colour NOT BETWEEN 1 AND 2"});
    expect(Truth::unknown, {"count", "colour"});
}

TEST_F(Selectors, TestRangesAndLists) {
    expect(Truth::yes,
           {"count BETWEEN 7 AND 7", "count NOT BETWEEN 8 AND 9", "count NOT BETWEEN missing AND 6",
            "colour IN ('red', 'blue')", "colour NOT IN ('red')"});
    expect(Truth::no, {"count BETWEEN 8 AND 6", "count BETWEEN missing AND 6"});
    expect(Truth::unknown,
           {"missing = missing", "missing <> 1", "count BETWEEN missing AND 9", "missing IN ('a')",
            "missing NOT IN ('a')", "missing LIKE '%'", "missing NOT LIKE '%'"});
}

TEST_F(Selectors, MatchPatternsByCharacter) {
    properties.set("sale", std::string{"50%_é"});
    expect(Truth::yes,
           {"größe LIKE '___'", "größe LIKE '_r%'", "colour NOT LIKE 'b_'", "colour LIKE '%blue%'",
            R"(sale LIKE '50\%\__' ESCAPE '\')", "sale LIKE '__é%_éé' ESCAPE 'é'"});
    expect(Truth::no, {"größe LIKE '____'", "größe LIKE '%__r%'", "colour LIKE ''",
                       "colour LIKE 'b...'", "colour LIKE 'blu!_' ESCAPE '!'"});
}

// A matcher that backtracks would not finish this.
TEST_F(Selectors, MatchAPatternOfManyWildcards) {
    properties.set("long", std::string(20'000, 'a'));
    expect(Truth::yes, {"long LIKE '" + repeated("%a_", 500) + "'"});
    expect(Truth::no, {"long LIKE '" + repeated("%a_", 500) + "b'"});
}

TEST_F(Selectors, SeeTheDescriptor) {
    descriptor = {.type = MQMT_REPORT,
                  .format = Format{MQFMT_STRING},
                  .priority = 6,
                  .persistence = Persistence::persistent,
                  .message_id = MessageId::from(bytes_of("\xAB\x01")),
                  .backout_count = 2,
                  .identity = {.user = UserName{"alice"}},
                  .origin = {.date = ShortText<8>{"20010909"}, .time = ShortText<8>{"01464012"}},
                  .group = {.sequence_number = 4}};
    const std::string zeros(44, '0');
    expect(Truth::yes,
           {"Root.MQMD.MsgType = 4", "JMS_IBM_MQMD_Priority = 6", "Root.MQMD.Format = 'MQSTR'",
            "'MQSTR   ' = Root.MQMD.Format", "Root.MQMD.UserIdentifier IN ('alice  ')",
            "Root.MQMD.MsgId = \"0xAB01" + zeros + "\"", "JMSMessageID = 'ID:AB01" + zeros + "'",
            "JMSMessageID IN ('ID:aB01')", "JMSMessageID LIKE 'ID:ab01%'",
            "JMSCorrelationID IS NULL", "JMSPriority > 5", "JMSDeliveryMode = 'PERSISTENT'",
            "JMSTimestamp = 1000000000120", "JMSRedelivered", "JMSXDeliveryCount = 3",
            "JMSXUserID = 'alice'", "JMSXGroupSeq = 4", "JMSExpiration = 0", "JMSType IS NULL"});
    descriptor.origin.date = ShortText<8>{"20011309"};
    expect(Truth::yes, {"JMSTimestamp IS NULL"});
}

TEST_F(Selectors, PreferWhatAJmsClientPutInItsHeader) {
    descriptor.correlation_id = CorrelationId::from(bytes_of("A"));
    properties.set("mcd.Type", std::string{"car"});
    properties.set("jms.Tms", std::int64_t{5});
    properties.set("jms.Cid", std::string{"order 1"});
    expect(Truth::yes, {"JMSType = 'car'", "JMSTimestamp = 5", "JMSCorrelationID = 'order 1'"});
    properties.set("jms.Cid", std::string{"ID:42"});
    expect(Truth::yes, {"JMSCorrelationID = 'ID:41'", "JMSCorrelationID <> 'ID:42'"});
}

TEST_F(Selectors, ReadPropertiesFromTheData) {
    Bytes data = write_rfh2(properties, lone_rfh2, {});
    lone_rfh2.apply_to(descriptor);
    const Selector selector = Selector::parse("colour = 'blue' AND count = 7").value();
    EXPECT_TRUE(selector.matches(descriptor, data));
    data.resize(data.size() / 2);
    EXPECT_FALSE(selector.matches(descriptor, data));
    EXPECT_TRUE(Selector::parse("colour IS NULL")->matches(descriptor, data));
}

TEST(SelectorIdentifiers, AreRequiredOnlyByAnEqualityThatMustHold) {
    const auto required = [](std::string_view text) {
        const auto [message, correlation] = Selector::parse(text).value().required_identifiers();
        return std::string{unpadded(text_of(message.bytes))} + "/" +
               std::string{unpadded(text_of(correlation.bytes))};
    };
    EXPECT_EQ(required("JMSCorrelationID = 'ID:41'"), "/A");
    EXPECT_EQ(required("a = 1 AND ('ID:42' = JMSMessageID AND Root.MQMD.CorrelId = \"0x43\")"),
              "B/C");
    for (const char* text :
         {"JMSCorrelationID = 'A'", "JMSMessageID <> 'ID:41'", "NOT JMSMessageID = 'ID:41'",
          "JMSMessageID = 'ID:41' OR a = 1", "JMSMessageID = JMSCorrelationID", "a = 'ID:41'"}) {
        EXPECT_EQ(required(text), "/") << text;
    }
}

TEST(SelectorErrors, GiveThePositionAndTheCause) {
    EXPECT_EQ(Selector::parse("größe == 'a very long string\nthat goes on'").error().explanation,
              "the selector is not valid at character 7, `== 'a very long stri...`: equality is "
              "written =");
    const std::tuple<const char*, int, const char*> cases[]{
        {"", 1, "its end: expected a name"},
        {"a =", 4, "its end: expected a name"},
        {"a != 1", 3, "<>"},
        {"a && b", 3, "AND"},
        {"a = ‘x’", 5, "straight"},
        {"a = 'x", 5, "closing quote"},
        {"a = \"x\"", 5, "single quotes"},
        {"a = \"0xABC\"", 5, "pairs"},
        {"a = 0x\"AB", 5, "closing quote"},
        {"a = 09", 5, "octal"},
        {"a = 1x", 5, "not a number"},
        {"a = 0x", 5, "not a number"},
        {"a = 9223372036854775808", 5, "64 bits"},
        {"a = 1e999", 5, "64 bits"},
        {"a ; b", 3, "no meaning"},
        {"a. = 1", 1, "dots"},
        {"a = NULL", 5, "IS NULL"},
        {"a IS 3", 6, "expected NULL"},
        {"(a = 1", 7, "expected )"},
        {"20 < b < 30", 8, "expected AND, OR or the end"},
        {"a NOT 1", 7, "BETWEEN, IN or LIKE"},
        {"a IN ()", 7, "expected a string"},
        {"a IN ('x', 1)", 12, "expected a string"},
        {"a + 1 IN ('x')", 1, "IN must follow a name"},
        {"a LIKE 'x' ESCAPE 'ab'", 19, "one character"},
        {"a LIKE 'x!' ESCAPE '!'", 8, "ends with its escape"},
        {"a > 'x'", 5, "> needs a number, and this is a string"},
        {"a BETWEEN 1 AND 'z'", 17, "BETWEEN needs a number"},
        {"a + TRUE = 1", 5, "arithmetic needs a number"},
        {"a AND 1", 7, "AND needs a condition"},
        {"NOT 'x'", 5, "NOT needs a condition"},
        {"a + 1", 1, "a selector needs a condition"},
        {"like = 1", 1, "expected a name"},
        {"Root.MQMD.CorelId = 1", 1, "Root.MQMD.CorrelId"},
    };
    for (const auto& [text, position, cause] : cases) {
        const Outcome<Selector> selector = Selector::parse(text);
        ASSERT_FALSE(selector) << text;
        EXPECT_EQ(selector.error().reason, Reason::selector_syntax_error) << text;
        EXPECT_THAT(
            selector.error().explanation,
            AllOf(HasSubstr("character " + std::to_string(position) + ","), HasSubstr(cause)))
            << text;
    }
    EXPECT_EQ(Selector::parse("1 = 2").error().reason, Reason::selector_always_false);
}

TEST_F(Selectors, LimitLengthAndDepthButNotChains) {
    const auto enclosed = [](std::size_t depth) {
        return repeated("(", depth) + "yes" + repeated(")", depth);
    };
    EXPECT_TRUE(matches(enclosed(100)));
    for (const std::string& text :
         {enclosed(101), repeated("NOT ", 2000) + "a", repeated("-", 9000) + "a = 1"}) {
        EXPECT_THAT(Selector::parse(text).error().explanation, HasSubstr("more than 100 deep"));
    }
    EXPECT_TRUE(matches(repeated("1+", 5000) + "count = 5007"));
    EXPECT_TRUE(matches(repeated("no OR ", 1700) + "yes"));
    EXPECT_TRUE(matches("yes" + std::string(10'237, ' ')));
    EXPECT_EQ(Selector::parse("yes" + std::string(10'238, ' ')).error().reason,
              Reason::selection_string_error);
}

/// Kleene's tables, on a formula that `choices` builds.
std::pair<std::string, Truth> formula(std::vector<std::uint8_t>& choices, int depth = 0) {
    const int choice = choices.empty() ? 0 : choices.back() % (depth < 6 ? 8 : 3);
    choices.resize(choices.size() - (choices.empty() ? 0 : 1));
    if (choice < 3) {
        return {std::array{"no", "missing = 1", "count = 7"}.at(choice), Truth{choice}};
    }
    const auto [left, first] = formula(choices, depth + 1);
    if (choice == 3) {
        return {"NOT " + left, Truth{2 - static_cast<int>(first)}};
    }
    const auto [right, second] = formula(choices, depth + 1);
    return choice < 6 ? std::pair{"(" + left + " AND " + right + ")", std::min(first, second)}
                      : std::pair{"(" + left + " OR " + right + ")", std::max(first, second)};
}

TEST_F(Selectors, FollowTheLogicOfThreeValues) {
    EXPECT_TRUE(rc::check([&](std::vector<std::uint8_t> choices) {
        const auto [text, truth] = formula(choices);
        RC_ASSERT(truth_of(text) == truth);
    }));
}

bool is_like(std::span<const std::uint8_t> text, std::span<const std::uint8_t> pattern) {
    if (pattern.empty()) {
        return text.empty();
    }
    if (pattern[0] == 0) {
        return is_like(text, pattern.subspan(1)) ||
               (!text.empty() && is_like(text.subspan(1), pattern));
    }
    return !text.empty() && (pattern[0] == 1 || pattern[0] == text[0]) &&
           is_like(text.subspan(1), pattern.subspan(1));
}

TEST_F(Selectors, MatchPatternsAsBacktrackingWould) {
    // The common prefix carries the states across the end of a word.
    const auto spell = [](std::span<const std::uint8_t> letters) {
        std::string text(60, 'x');
        for (const std::uint8_t letter : letters) {
            text += std::array{"%", "_", "€"}.at(letter);
        }
        return text;
    };
    EXPECT_TRUE(rc::check([&](std::vector<std::uint8_t> letters) {
        for (std::uint8_t& letter : letters) {
            letter %= 3;
        }
        for (std::span rest{letters}; rest.size() >= 10; rest = rest.subspan(1)) {
            const auto text = rest.first(2 + rest[0] + rest[9]);
            const auto pattern = rest.subspan(6, 2 + rest[1]);
            properties.set("text", spell(text));
            RC_ASSERT(matches("text LIKE '" + spell(pattern) + "'") == is_like(text, pattern));
        }
    }));
}

}  // namespace
}  // namespace quoin::message
