// JSON, and its translation to and from XML.
#include "document/json.hpp"

#include <rapidcheck.h>

#include "base/text_decoder.hpp"
#include "document/translation.hpp"
#include "tests/document/fixture.hpp"

namespace quoin::document {
namespace {

Json json(std::string_view text) {
    return value_of(Json::parse(text));
}

std::string to_json(std::string_view text, const JsonHints& hints = {}) {
    const Result<Json> value = json_from_xml(xml(text), hints);
    return value ? value->write() : value.error().message;
}

std::string to_xml(std::string_view text, const std::string& root = {}) {
    const Result<Xml> document = xml_from_json(json(text), root, 100'000);
    return document ? document->write() : document.error().message;
}

/// Within a RapidCheck property, as are those below.
std::string any_text() {
    std::string text;
    for (int left = *rc::gen::inRange(0, 6); left > 0; --left) {
        append_utf8(text, *rc::gen::elementOf(std::u32string{U"ab1 \t\r\n<>&]\"'\\/:@#é€😀"}));
    }
    return text;
}

Json any_json(int depth) {
    const int kind = *rc::gen::inRange(0, depth == 0 ? 4 : 6);
    if (kind < 4) {
        const std::string number = *rc::gen::element<std::string>("0", "-0", "-7", "1.50", "1E+3");
        return std::array{Json{}, Json::boolean(true), *Json::number(number),
                          Json::string(any_text())}[kind];
    }
    Json value = kind == 4 ? Json::array() : Json::object();
    for (int left = *rc::gen::inRange(0, 4); left > 0; --left) {
        if (kind == 4) {
            value.items.push_back(any_json(depth - 1));
        } else {
            value.add(std::to_string(left) + any_text(), any_json(depth - 1));
        }
    }
    return value;
}

/// Of the kind that XML can hold without hints.
Json any_element(int depth) {
    if (depth == 0 || *rc::gen::arbitrary<bool>()) {
        return *rc::gen::inRange(0, 4) == 0 ? Json{} : Json::string(any_text());
    }
    Json element = Json::object();
    element.add("@id", Json::string(any_text()));
    for (int left = *rc::gen::inRange(0, 3); left > 0; --left) {
        element.add("é" + std::to_string(left),
                    *rc::gen::arbitrary<bool>()
                        ? any_element(depth - 1)
                        : Json::array({any_element(depth - 1), any_element(depth - 1)}));
    }
    if (*rc::gen::arbitrary<bool>()) {
        element.add("#text", Json::string("x" + any_text()));
    }
    return element;
}

TEST(Json, KeepsNumbersAndOrder) {
    const std::string text =
        R"({"z":[1.10,-0,1e2,123456789012345678901234567890,-9223372036854775808],"a":null})";
    EXPECT_EQ(json(text).write(), text);
    EXPECT_EQ(json(R"({"a":[1,{}],"b":[]})").write(Json::Layout::indented),
              "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\": []\n}");
    for (const char* wrong : {"", "-", "01", "1.", ".5", "+1", "1e", "1 ", "NaN", "0x1"}) {
        EXPECT_FALSE(Json::number(wrong)) << wrong;
    }
}

TEST(Json, ReadsAndWritesAnyCharacter) {
    EXPECT_EQ(json("\xEF\xBB\xBF\"é\"\r\n").text, "é");
    EXPECT_EQ(json(in_utf16(u"\"é\"")).text, "é");
    EXPECT_EQ(json(R"("\u0000\ud83d\ude00\/\"\u001f")").write(), R"("\u0000😀/\"\u001f")");
    EXPECT_EQ(Json::string("a\xFF\xED\xA0\x80z").write(), "\"a\uFFFD\uFFFD\uFFFD\uFFFDz\"");
}

TEST(Json, ErrorsGiveThePlace) {
    for (const auto& [text, error] : std::initializer_list<std::pair<std::string, const char*>>{
             {"", "line 1, column 1: unexpected end of input"},
             {"{\n \"é\": 1,\n}", "line 3, column 1: unexpected '}'; expected string literal"},
             {"{'a': 1}", "line 1, column 2: this is not JSON"},
             {R"({"a":1,"a":2})", "line 1, column 10: the name \"a\" occurs twice"},
             {"[1] 2", "line 1, column 5: unexpected number literal; expected end of input"},
             {"\"\xFF\"", "line 1, column 2: invalid string: ill-formed UTF-8 byte"},
             {"1e999", "line 1, column 5: the number 1e999 is too large"},
             {std::string{"1\0x", 3}, "line 1, column 2: JSON cannot hold the character NUL"},
             {repeated("[", 100'000), "line 1, column 257: this is more than 256 levels deep"},
         }) {
        EXPECT_THAT(error_of(Json::parse(text)), StartsWith(error));
    }
    EXPECT_TRUE(Json::parse(repeated("[", 256) + repeated("]", 256)));
}

TEST(Json, FindsARepeatedNameInAWideObject) {
    const std::string members = numbered("\"", "\":0,", 100'000);
    EXPECT_EQ(json("{" + members + "\"x\":0}").items.size(), 100'001U);
    EXPECT_THAT(error_of(Json::parse("{" + members + "\"3\":0}")), HasSubstr("\"3\" occurs twice"));
}

TEST(Json, Pointers) {
    const Json root = json(R"({"a":[5,6],"":7,"b/c":8,"~1":9})");
    const auto at = [&](std::string_view pointer) {
        const Json* const found = value_of(JsonPointer::parse(pointer)).find(root);
        return found != nullptr ? found->write() : "nothing";
    };
    EXPECT_EQ(at(""), root.write());
    EXPECT_EQ(at("/a/0") + at("/a/1") + at("/") + at("/b~1c") + at("/~01"), "56789");
    for (const char* pointer : {"/a/2", "/a/-", "/a/01", "/a/", "/a/0/x", "/x/y"}) {
        EXPECT_EQ(at(pointer), "nothing") << pointer;
    }
    EXPECT_THAT(error_of(JsonPointer::parse("$.a")), HasSubstr("must start with /"));
    EXPECT_THAT(error_of(JsonPointer::parse("/a~")), HasSubstr("write ~0 for ~"));
}

TEST(Json, ReadsWhatItWrote) {
    EXPECT_TRUE(rc::check([] {
        const Json value = any_json(3);
        RC_ASSERT(json(value.write()) == value);
        RC_ASSERT(json(value.write(Json::Layout::indented)) == value);
    }));
}

TEST(Translation, XmlToJson) {
    EXPECT_EQ(to_json("<o id='7'>\n <i>a</i> <n/> <!--c--> <i u='kg'> 2</i><i/>\n</o>"),
              R"({"o":{"@id":"7","i":["a",{"@u":"kg","#text":" 2"},""],"n":""}})");
    EXPECT_EQ(to_json("<p>a <b>b</b><![CDATA[ <c>]]></p>"), R"({"p":{"b":"b","#text":"a  <c>"}})");
    EXPECT_EQ(to_json("<p:a xmlns:p='urn:p' xmlns='urn:q' p:x='1' xml:lang='en'><b/><p:b/></p:a>"),
              R"({"a":{"@x":"1","@xml:lang":"en","b":["",""]}})");
    EXPECT_EQ(to_json("<a xmlns:p='urn:p' p:x='1' x='2'/>"),
              "two attributes of <a> would both be named @x");
    EXPECT_EQ(to_json(repeated("<a>", 200) + repeated("</a>", 200), {.arrays = {"a"}}),
              "the JSON would be more than 256 levels deep");
}

TEST(Translation, Hints) {
    const JsonHints hints{{"i"}, {"n", "@n"}, {"b"}, true};
    EXPECT_EQ(to_json("<o n=' 7 '><i>x</i><b>1</b><b>false</b><n c='EUR'>1.50</n></o>", hints),
              R"({"@n":7,"i":["x"],"b":[true,false],"n":{"@c":"EUR","#text":1.50}})");
    EXPECT_EQ(to_json("<o><n>+007</n><n>-.5</n><n>5.</n><n>00</n><n>1e3</n><n/></o>", hints),
              R"({"n":[7,-0.5,5,0,1e3,null]})");
    for (const std::string wrong : {"1,5", ".", "-", "+-1", "1.2.3", "INF"}) {
        EXPECT_EQ(to_json("<n>" + wrong + "</n>", hints),
                  "n should be a number, but is '" + wrong + "'");
    }
    EXPECT_EQ(to_json("<b>yes</b>", hints), "b should be true or false, but is 'yes'");
}

TEST(Translation, JsonToXml) {
    EXPECT_EQ(to_xml(R"({"o":{"i":[1,{"#text":true,"@u":"<"}],"@id":7,"@x":null,"e":[],"s":""}})"),
              R"(<o id="7"><i>1</i><i u="&lt;">true</i><s/></o>)");
    EXPECT_EQ(to_xml("[[1,2],[]]", "r"), "<r><item><item>1</item><item>2</item></item><item/></r>");
    EXPECT_EQ(to_xml("null", "r"),
              R"(<r xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"/>)");
    EXPECT_EQ(to_xml(R"({"a b":0,"1st":0,"":0,"q:c":0,"><x":0})", "r"),
              "<r><a_x0020_b>0</a_x0020_b><_x0031_st>0</_x0031_st><_>0</_>"
              "<q_x003A_c>0</q_x003A_c><_x003E__x003C_x>0</_x003E__x003C_x></r>");
    EXPECT_EQ(to_xml(R"({"p:a":{"@xmlns:p":"urn:p","@xmlns":"urn:q","p:b":1}})"),
              R"(<p:a xmlns:p="urn:p" xmlns="urn:q"><p:b>1</p:b></p:a>)");
}

TEST(Translation, RefusesWhatXmlCannotHold) {
    for (const char* rootless : {"1", "{}", "[1]", R"({"a":1,"b":2})", R"({"a":[1]})"}) {
        EXPECT_THAT(to_xml(rootless), HasSubstr("XML has one root")) << rootless;
    }
    EXPECT_EQ(to_xml(R"({"a":"\u0000"})"), "\"a\" holds a character that XML does not allow");
    EXPECT_EQ(to_xml(R"({"a":{"@b":[]}})"), "\"@b\" cannot be an array or an object");
    EXPECT_THAT(to_xml(R"({"@a b":1,"@a_x0020_b":2})", "r"),
                StartsWith("the XML cannot be made: attribute"));
    EXPECT_THAT(
        to_xml("{\"" + repeated("n", 10'000) + "\":[" + repeated("0,", 10'000) + "0]}", "r"),
        HasSubstr("longer than the limit"));
}

TEST(Translation, GoesThereAndBack) {
    EXPECT_TRUE(rc::check([] {
        const Json value = any_element(3);
        const std::string written = value_of(xml_from_json(value, "root")).write();
        RC_ASSERT(to_json(written, {.drops_root = true}) == value.write());
        RC_ASSERT(to_xml(to_json(written)) == written);
    }));
}

TEST(Translation, MakesXmlOfAnyNamesAndShapes) {
    EXPECT_TRUE(rc::check([] {
        const std::string written = value_of(xml_from_json(any_json(3), "root")).write();
        RC_ASSERT(xml(written).write() == written);
    }));
}

}  // namespace
}  // namespace quoin::document
