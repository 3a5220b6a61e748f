// Flows from their text, tried with no queue manager.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "flow/descriptor_field.hpp"
#include "flow/flow_file.hpp"
#include "flow/trial.hpp"

namespace quoin::flow {
namespace {

using testing::HasSubstr;

constexpr std::string_view flow_head = "from: {queue: IN}\nerrors: ERRORS\nsteps:\n";

Message text_message(std::string body) {
    Message message{.body = Body::of_text(std::move(body))};
    pad_into(message.descriptor.ReplyToQ, "CALLER");
    return message;
}

std::string field_of(const Message& message, std::string_view name) {
    return field_text(*find_descriptor_field(name).value(), message.descriptor);
}

void set_field_of(Message& message, std::string_view name, std::string_view text) {
    ASSERT_TRUE(set_field(*find_descriptor_field(name).value(), message.descriptor, text));
}

class Steps : public testing::Test {
protected:
    Trial run(const std::string& steps, const Message& message, const BackEnds& back_ends = {}) {
        file_ = FlowFile::parse(std::string{flow_head} + steps, "orders.yaml");
        EXPECT_TRUE(file_) << file_.error().message;
        return try_flow(file_.value().flows().front(), message, {}, back_ends);
    }

    Message last_put(const std::string& steps, const Message& message,
                     const BackEnds& back_ends = {}) {
        const Trial trial = run(steps, message, back_ends);
        EXPECT_FALSE(trial.failure) << trial.failure->what();
        return std::get<Put>(trial.effects.at(trial.effects.size() - 1)).message;
    }

    std::string filled(const std::string& body_step, const std::string& input) {
        return std::string{
            last_put("- body:\n    " + body_step + "\n- put: OUT", text_message(input))
                .body.bytes()};
    }

    std::string failure_in(const std::string& step, const std::string& input) {
        const Trial trial = run("- put: FIRST\n- " + step, text_message(input));
        return trial.failure ? trial.failure->what() : "no failure";
    }

    bool holds(const std::string& condition, const std::string& input) {
        const Trial trial =
            run("- route: [{when: " + condition + ", put: YES}, {put: NO}]", text_message(input));
        return std::get<Put>(trial.effects.at(0)).queue == "YES";
    }

    static std::string mistakes_in(const std::string& steps) {
        const auto file = FlowFile::parse(std::string{flow_head} + steps, "orders.yaml");
        return file ? "" : file.error().message;
    }

private:
    Result<FlowFile> file_;
};

TEST_F(Steps, APieceIsEscapedForWhereItGoes) {
    const std::string input = R"({"name": "<\"&\n"})";
    EXPECT_EQ(filled("text: ${json:/name}", input), "<\"&\n");
    EXPECT_EQ(filled(R"(json: '{"n": "${json:/name}"}')", input), R"({"n": "<\"&\n"})");
    const Body xml = Body::of_text(filled(R"(xml: <a n="${json:/name}"/>)", input));
    EXPECT_EQ(xml.xml().root().attribute("n"), "<\"&\n");
}

TEST_F(Steps, ATemplateThatCouldBeMalformedIsAMistake) {
    for (const std::string xml :
         {"<a><b></a>", "${body}", "<a${body}/>", "<a b${body}='1'/>", "<a/>${body}",
          "<a><![CDATA[${body}]]></a>", "<a><!-- ${body} --></a>", "<a><?p ${body}?></a>",
          "<a>&#6${body};</a>", "<a>${body}></a>", "<a>]]${body}></a>", "<a xmlns:p='${body}'/>"}) {
        EXPECT_THAT(mistakes_in("- body:\n    xml: " + xml + "\n- put: OUT"), HasSubstr(":5:10: "))
            << xml;
    }
    for (const std::string json : {"[1,]", "{${body}: 1}", "[1${body}]", "[${body}.${body}]",
                                   R"("\${body}")", R"("\u00${body}0")"}) {
        EXPECT_THAT(mistakes_in("- body:\n    json: '" + json + "'\n- put: OUT"),
                    HasSubstr("is not JSON"))
            << json;
    }
    EXPECT_EQ(filled("xml: <a><![CDATA[<]]>${body}${property:P|<&}<!-- c --></a>", "&"),
              "<a><![CDATA[<]]>&amp;&lt;&amp;<!-- c --></a>");
}

TEST_F(Steps, APieceOutsideQuotesIsOneJsonValue) {
    EXPECT_EQ(filled(R"(json: '["\"", ${json:/a}, ${json:/b}, ${json:/c}, ${json:/d|none}]')",
                     R"({"a": "1,2", "b": [1.50], "c": null})"),
              R"(["\"", "1,2", [1.50], null, "none"])");
    EXPECT_EQ(filled(R"(json: '[${xpath:/a}, ${xpath:/b|null}, "${xpath:/b|"}"]')", "<a> 2.40</a>"),
              R"([2.40, null, "\""])");
    for (const char* text : {"abc", "1,2,3", "1]", ""}) {
        EXPECT_THAT(failure_in("body: {json: '[${body}]'}", text), HasSubstr("not one JSON value"));
    }
    EXPECT_THAT(failure_in(R"(body: {json: '{"a": 1, "${body}": 2}'})", "a"), HasSubstr("twice"));
}

TEST_F(Steps, AMapCountsAllThatItBuilds) {
    const auto each = [&](const std::string& shape, const std::string& item, int count) {
        std::string input = '[' + item;
        for (int made = 1; made < count; ++made) {
            input += ',' + item;
        }
        return failure_in("map: {$each: {json: ''}, $map: " + shape + "}\nsize_limit: 10kB",
                          input + ']');
    };
    const std::string refusal = "the step would make more than the flow's size_limit of 10 kB";
    const std::string long_text(3000, 'x');
    EXPECT_EQ(each("'${json:}'", "0", 600), "no failure");
    EXPECT_EQ(each("'${json:}'", "[0]", 600), refusal);
    EXPECT_EQ(each("[[]]", "0", 600), refusal);
    EXPECT_EQ(each("['${json:}', '${json:}']", '"' + long_text + '"', 2), refusal);
    EXPECT_EQ(each("{" + long_text.substr(2500) + ": 1}", "0", 30), refusal);
}

TEST_F(Steps, ThePartsOfAMapMayBeLongerThanItsResult) {
    std::string input = "<a xmlns:n='urn:" + std::string(1000, 'n') + "'>";
    for (int made = 0; made < 100; ++made) {
        input += "<b/>";
    }
    const std::string step = "map: {$each: {xpath: //b}, $map: 1}\nsize_limit: ";
    EXPECT_EQ(failure_in(step + "10kB", input + "</a>"), "no failure");
    EXPECT_THAT(failure_in(step + "2kB", input + "</a>"), HasSubstr("more than 32 times"));
}

TEST_F(Steps, AMapReadsNumbersAsXmlWritesThem) {
    const std::string step = "- map: {$number: '${body}'}\n- put: OUT";
    EXPECT_EQ(last_put(step, text_message(" 007.50\n")).body.bytes(), "7.50");
    EXPECT_EQ(last_put(step, text_message("+.5")).body.bytes(), "0.5");
    EXPECT_EQ(failure_in("map: {$number: '${body}'}", "1,5"), "'1,5' is not a number");
}

TEST_F(Steps, AHoleEndsOutsideTheQuotesAndBracketsOfItsXPath) {
    const std::string input = "<a><b k='}|'>1</b><c>2</c></a>";
    EXPECT_EQ(filled("text: ${xpath:/a/b[@k='}|']}", input), "1");
    EXPECT_EQ(filled("text: ${xpath:(/a/x|/a/c)}", input), "2");
    EXPECT_EQ(filled("text: ${xpath:/a/x|none} ${property:P|}$${flow} $5 ${flow}", input),
              "none ${flow} $5 orders");
}

TEST_F(Steps, WhatAPieceHoldsIsNeverATemplate) {
    EXPECT_EQ(filled("text: ${json:/a}", R"({"a": "${flow}"})"), "${flow}");
}

TEST_F(Steps, NumbersCompareAsNumbersButCodesAsTexts) {
    EXPECT_TRUE(holds("{json: /n, equals: 1.5}", R"({"n": 1.50})"));
    EXPECT_FALSE(holds("{json: /n, equals: '1.5'}", R"({"n": 1.50})"));
    EXPECT_FALSE(holds("{json: /n, equals: 007}", R"({"n": 7})"));
    EXPECT_FALSE(holds("{json: /n, equals: 9007199254740993}", R"({"n": 9007199254740992})"));
    EXPECT_FALSE(holds("{json: /n, equals: 123456789012345678901234}",
                       R"({"n": 123456789012345678901235})"));
    EXPECT_TRUE(holds("{xpath: /n, above: 9, at_most: 10}", "<n> 10 </n>"));
    EXPECT_FALSE(holds("{xpath: /n, below: 10}", "<n>nan</n>"));
    EXPECT_FALSE(holds("{xpath: /n, below: 10}", "<n/>"));
}

TEST_F(Steps, AMapKeepsEveryDigit) {
    const Message out = last_put(
        "- map: {total: '${json:/t}', items: {$each: {json: /i}, $map: ['${json:}']}, after: "
        "'${json:/t}'}\n- put: OUT",
        text_message(R"({"t": 12345678901234567890.10, "i": [1, "2"]})"));
    EXPECT_EQ(
        out.body.bytes(),
        R"({"total":12345678901234567890.10,"items":[[1],["2"]],"after":12345678901234567890.10})");
}

TEST_F(Steps, AFailureLeavesNoEffectOfEarlierSteps) {
    const Trial trial = run("- put: FIRST\n- parse: xml\n- put: SECOND", text_message("<a>"));
    EXPECT_TRUE(trial.effects.empty());
    EXPECT_EQ(trial.failure.value().step, "parse at line 5");
}

TEST_F(Steps, AMessageThatGoesNowhereFailsUnlessItIsDiscarded) {
    const std::string route = "- route: [{when: {property: P}, put: OUT}, {steps: [";
    EXPECT_THAT(run(route + "]}]", text_message("")).failure.value().what(),
                HasSubstr("without going anywhere"));
    EXPECT_FALSE(run(route + "discard]}]", text_message("")).failure);
}

TEST_F(Steps, AReplyHasTheIdentifiersThatItsRequestAsksFor) {
    Message request = text_message("?");
    set_field_of(request, "MsgId", "message");
    set_field_of(request, "CorrelId", "correlation");
    request.descriptor.Expiry = 50;
    const std::string steps =
        "- request: {queue: BACK, replies: R, state: S, timeout: 1s}\n- reply";

    const Message plain = last_put(steps, request, {{"BACK", "!"}});
    EXPECT_EQ(plain.body.bytes(), "!");
    EXPECT_EQ(field_of(plain, "CorrelId"), field_of(request, "MsgId"));
    EXPECT_EQ(field_of(plain, "MsgId"), std::string(48, '0'));
    EXPECT_EQ(field_of(plain, "ReplyToQ"), "");
    EXPECT_EQ(plain.descriptor.Expiry, MQEI_UNLIMITED);

    request.descriptor.Report =
        MQRO_PASS_MSG_ID | MQRO_PASS_CORREL_ID | MQRO_PASS_DISCARD_AND_EXPIRY | MQRO_COA;
    const Message passed = last_put(steps, request, {{"BACK", "!"}});
    EXPECT_EQ(field_of(passed, "CorrelId"), field_of(request, "CorrelId"));
    EXPECT_EQ(field_of(passed, "MsgId"), field_of(request, "MsgId"));
    EXPECT_EQ(passed.descriptor.Expiry, 50);
    EXPECT_EQ(passed.descriptor.Report, MQRO_NONE);
}

TEST_F(Steps, EveryMistakeIsReportedInTheFilesOrder) {
    EXPECT_THAT(
        mistakes_in("- put: A B\n- xlst: a.xsl\n- discard\n- reply"),
        testing::MatchesRegex(
            "orders.yaml:4:8: .*\norders.yaml:5:3: .*xslt.*\norders.yaml:7:3: .*never run.*"));
    EXPECT_THAT(mistakes_in("- request: {queue: B, replies: R, state: R, timeout: 1s}\n- reply"),
                HasSubstr("a queue of their own"));
    EXPECT_THAT(mistakes_in("- parse: xml"), HasSubstr("no step sends"));
}

}  // namespace
}  // namespace quoin::flow
