// XML documents and XPath.
#include "document/xml.hpp"

#include "document/xpath.hpp"
#include "tests/document/fixture.hpp"

namespace quoin::document {
namespace {

Result<XPath> compile_xpath(const std::string& text, Effort effort = {}) {
    return XPath::compile(text, {{"o", "urn:o"}}, effort);
}

XPath xpath(const std::string& text, Effort effort = {}) {
    return value_of(compile_xpath(text, effort));
}

TEST(Xml, WritesWhatItRead) {
    const std::string text =
        R"(<!--c--><a xmlns="urn:a" b="é&amp;&#10;">é&lt;&#13;<?p i?><c/></a>)";
    EXPECT_EQ(xml("<?xml version='1.0'?>\r\n" + text).write(), text);
}

TEST(Xml, ReadsEncodings) {
    const std::string latin = "<?xml version='1.0' encoding='ISO-8859-1'?>";
    for (const std::string& bytes :
         {std::string{"\xEF\xBB\xBF<a b='é'/>"}, in_utf16(u"<a b='é'/>"), latin + "<a b='\xE9'/>",
          in_utf16(u"<?xml version='1.0' encoding='UTF-16'?>\r\n<a b='é'/>\r\n"),
          std::string{"<?xml version='1.0' encoding='utf-16'?><a b='é'/>"}}) {
        EXPECT_EQ(xml(bytes).write(), "<a b=\"é\"/>");
    }
    EXPECT_EQ(value_of(Xml::parse(latin + "<a>é</a>", Xml::Characters::utf8)).root().text(), "é");
    const std::u16string long_text(20'000, u'€');
    EXPECT_EQ(xml(in_utf16(u"<a>" + long_text + u"</a>")).root().text(), repeated("€", 20'000));
}

TEST(Xml, ReadsAlikeWhereverItsInputIsCut) {
    const std::string tail = "<é€ é='€&amp;'>€\r\n<![CDATA[€]]>]<!--€--><?p €?></é€></a>";
    for (std::size_t length = 3900; length < 4100; ++length) {
        const std::string head = "<a>" + std::string(length, 'x');
        ASSERT_EQ(xml(head + tail).write(),
                  head + "<é€ é=\"€&amp;\">€\n€]<!--€--><?p €?></é€></a>");
        ASSERT_TRUE(parse_xml(head + "</a>\n<!--€-->\n"));
    }
}

TEST(Xml, ErrorsGiveThePlace) {
    for (const auto& [text, error] : std::initializer_list<std::pair<std::string, const char*>>{
             {"", "line 1, column 1: this is not XML"},
             {"{}", "line 1, column 1: this is not XML"},
             {"<a>\n<b></a>", "line 2, column 8: opening and ending tag mismatch: b line 2 and a"},
             {"<a/><b/>", "line 1, column 5: extra content at the end"},
             {"<p:a/>", "line 1, column 5: namespace prefix p on a is not defined"},
             {"<a>&nbsp;</a>", "line 1, column 10: entity 'nbsp' not defined"},
             {"<a>x & y</a>", "line 1, column 7: an & must be written as &amp;"},
             {"<a>\xE9</a>", "line 1, column 4: input is not proper UTF-8"},
             {"<a xmlns='&lt;'/>", "line 1, column 16: the name of a namespace cannot hold '<'"},
             {std::string{"<a/>\0<b/>", 9}, "line 1, column 5: XML cannot hold this character"},
         }) {
        EXPECT_THAT(error_of(parse_xml(text)), StartsWith(error));
    }
    EXPECT_TRUE(parse_xml("<a xmlns='not a URI'/>"));
}

TEST(Xml, Limits) {
    EXPECT_TRUE(parse_xml(repeated("<a>", 256) + repeated("</a>", 256)));
    EXPECT_THAT(error_of(parse_xml(repeated("<a>", 257))), HasSubstr("more than 256 levels"));
    EXPECT_TRUE(parse_xml("<a" + numbered(" a", "=''", 1000) + "/>"));
    for (const int count : {1001, 300'000}) {
        EXPECT_THAT(error_of(parse_xml("<a" + numbered(" a", "=''", count) + "/>")),
                    HasSubstr("more than 1000 attributes"));
        EXPECT_THAT(error_of(parse_xml("<a" + numbered(" xmlns:a", "='u'", count) + "/>")),
                    HasSubstr("more than 1000 namespaces"));
    }
    EXPECT_TRUE(parse_xml("<a>" + numbered("<a", "/>", 99'999) + "</a>"));
    EXPECT_THAT(error_of(parse_xml("<a>" + numbered("<a", "/>", 100'000) + "</a>")),
                HasSubstr("more than 100000 different names"));
    const std::string long_text(11'000'000, 'x');
    EXPECT_EQ(xml("<a>" + long_text + "</a>").root().text().size(), long_text.size());
}

TEST(Xml, ElementsKeepTheirNamespaces) {
    const Xml source =
        xml("<e xmlns='urn:e' xmlns:t='urn:t'><b xmlns:t='urn:u' t:k='1' k='2'/></e>");
    const Element child = source.root().children().at(0);
    EXPECT_EQ(child.namespace_name(), "urn:e");
    EXPECT_EQ(child.attribute("k", "urn:u") + child.attribute("k") + child.attribute("x"), "12");
    EXPECT_EQ(child.copy().write(), R"(<b xmlns:t="urn:u" xmlns="urn:e" t:k="1" k="2"/>)");
    EXPECT_EQ(xml("<e xmlns:t='urn:t'><b>t:x</b></e>").root().children().at(0).copy().write(),
              R"(<b xmlns:t="urn:t">t:x</b>)");

    const Xml target = xml("<r xmlns='urn:r'/>");
    target.root().add_element("plain");
    target.root().add_copy(xml("<copied/>").root());
    EXPECT_EQ(target.write(), R"(<r xmlns="urn:r"><plain xmlns=""/><copied xmlns=""/></r>)");
}

TEST(Xml, TextStaysText) {
    const std::string text = "<&amp;]]>\"'\t\r\né";
    const Xml built{"a"};
    built.root().set_attribute("b", text);
    built.root().add_text(text);
    const std::string escaped = escape_for_xml(text);
    for (const std::string& written :
         {built.write(), "<a b='" + escaped + "'>" + escaped + "</a>"}) {
        EXPECT_EQ(xml(written).root().attribute("b"), text);
        EXPECT_EQ(xml(written).root().text(), text);
    }
    EXPECT_EQ(escape_for_xml({"\0\x01\xFF\uFFFF<", 7}), "\uFFFD\uFFFD\uFFFD\uFFFD&lt;");
}

TEST(XPath, GivesTruthsTextsAndElements) {
    const Xml order = xml("<order xmlns:p='urn:o' id=''><i>2</i><i>3</i><p:t>9</p:t></order>");
    EXPECT_TRUE(value_of(xpath("/order/o:t > 8 and (order/@id)").test(order)));
    EXPECT_FALSE(value_of(xpath("/order/t").test(order)));
    EXPECT_EQ(value_of(xpath("//i").text(order)), "2");
    EXPECT_EQ(value_of(xpath("/order/@id").text(order)), "");
    EXPECT_EQ(value_of(xpath("/order/@no").text(order)), std::nullopt);
    EXPECT_EQ(value_of(xpath("sum(//i) * 3000000000 + 0.25").text(order)), "15000000000.25");
    EXPECT_EQ(value_of(xpath("concat('f(', \"$x:y\", child::order/i[last()])").text(order)),
              "f($x:y3");
    EXPECT_EQ(value_of(xpath("//o:* | //i").elements(order)).at(2).name(), "t");
    EXPECT_THAT(error_of(xpath("//@id").elements(order)), HasSubstr("must select only elements"));
    EXPECT_THAT(error_of(xpath("1").elements(order)), HasSubstr("must select elements"));
}

TEST(XPath, MistakesShowAtOnce) {
    for (const auto& [text, error] : std::initializer_list<std::pair<const char*, const char*>>{
             {"", "invalid expression"},
             {"/a[", "invalid expression at character 4"},
             {"a) or (b", "invalid expression at character 2"},
             {"/a[x:b]", "the prefix 'x' is not among the namespaces"},
             {"/a[$v]", "there is no variable $v"},
             {"/a[cuont (b)]", "XPath 1.0 has no function cuont(); did you mean count()?"},
             {"o:f()", "XPath 1.0 has no function o:f()"},
             {"document('a')", "XPath 1.0 has no function document()"},
             {"count()", "invalid number of arguments"},
         }) {
        EXPECT_THAT(error_of(compile_xpath(text)), HasSubstr(error));
    }
}

TEST(XPath, EffortGrowsWithTheDocument) {
    const Effort little{.steps = 1000};
    const Xml wide = xml("<a>" + repeated("<b>some text</b>", 5000) + "</a>");
    EXPECT_EQ(value_of(xpath("count(//b[. = 'some text'])", little).text(wide)), "5000");
    for (const char* text : {"//b[count(//b[count(//b)])]", "//b[string(/) = 'x']"}) {
        const XPath slow = xpath(text, little);
        EXPECT_THAT(error_of(slow.test(wide)), HasSubstr("takes too long"));
        EXPECT_TRUE(value_of(slow.test(xml("<b>x</b>"))));
    }
}

}  // namespace
}  // namespace quoin::document
