#include "document/stylesheet.hpp"

#include <thread>

#include "document/xpath.hpp"
#include "tests/document/fixture.hpp"

namespace quoin::document {
namespace {

const std::string identity_template =
    "<xsl:template match='@*|node()'><xsl:copy><xsl:apply-templates select='@*|node()'/>"
    "</xsl:copy></xsl:template>";

/// A template that calls itself with `$n - 1`, and `$s` changed so, wherever its body says `AGAIN`.
std::string recursion(int levels, std::string body, const std::string& next_text = "$s") {
    const std::string call =
        "<xsl:call-template name='t'><xsl:with-param name='n' select='$n - 1'/>"
        "<xsl:with-param name='s' select='" +
        next_text + "'/></xsl:call-template>";
    for (auto place = body.find("AGAIN"); place != std::string::npos; place = body.find("AGAIN")) {
        body.replace(place, 5, call);
    }
    return "<xsl:template match='/' name='t'><xsl:param name='n' select='" +
           std::to_string(levels) + "'/><xsl:param name='s'>x</xsl:param><xsl:if test='$n'>" +
           body + "</xsl:if></xsl:template>";
}

TEST(Stylesheet, GivesADocumentUnlessItAsksForLayout) {
    const std::string body = at_root("<r a='é'><b>é</b></r>");
    const std::string declaration = "text: <?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    EXPECT_EQ(transformed("<xsl:output encoding='ISO-8859-1'/>" + body),
              "xml: <r a=\"é\"><b>é</b></r>");
    EXPECT_EQ(transformed("<xsl:output indent='yes' encoding='UTF-16'/>" + body),
              declaration + "<r a=\"é\">\n  <b>é</b>\n</r>\n");
    EXPECT_THAT(transformed("<xsl:output omit-xml-declaration='no'/>" + body),
                StartsWith(declaration));
    EXPECT_EQ(transformed("<xsl:output method='text' encoding='ISO-8859-1'/>" + body), "text: é");
    EXPECT_EQ(transformed(at_root("<html><br/></html>")), "text: <html><br></html>\n");
    EXPECT_EQ(transformed(at_root("<a/><b/>")), declaration + "<a/><b/>\n");
    EXPECT_EQ(transformed(at_root("")), "text: ");
    EXPECT_EQ(
        transformed(at_root("<r><xsl:value-of select='.' disable-output-escaping='yes'/></r>"),
                    "<a>&lt;b/></a>"),
        declaration + "<r><b/></r>\n");
}

TEST(Stylesheet, MayBeJustItsResult) {
    const Stylesheet stylesheet = value_of(
        Stylesheet::compile("<r xsl:version='1.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform' "
                            "a=\"{{f()}}{concat(name(*), '}g()')}\"/>"));
    EXPECT_EQ(shown(stylesheet.apply(xml("<x/>"), {}, 100)), "xml: <r a=\"{f()}x}g()\"/>");
}

TEST(Stylesheet, ParametersAreText) {
    const Stylesheet stylesheet = value_of(Stylesheet::compile(stylesheet_of(
        "<xsl:param name='p'>none</xsl:param>" + at_root("<r><xsl:value-of select='$p'/></r>"))));
    EXPECT_TRUE(stylesheet.has_parameter("p"));
    EXPECT_FALSE(stylesheet.has_parameter("q"));
    EXPECT_EQ(shown(stylesheet.apply(xml("<a/>"), {{"p", "'\"1+1<"}}, 100)),
              "xml: <r>'\"1+1&lt;</r>");
    EXPECT_EQ(shown(stylesheet.apply(xml("<a/>"), {{"p", "\x01"}}, 100)),
              "the parameter p has bytes that XML cannot hold");
    EXPECT_EQ(shown(stylesheet.apply(xml("<a/>"), {{"q", "x"}}, 100)), "xml: <r>none</r>");
}

TEST(Stylesheet, LeavesItsInputAsItWas) {
    const std::string text = "<a> <b k=\"1\">x</b> <b k=\"2\">y</b> </a>";
    const Xml input = xml(text);
    for (const char* strip : {"", "<xsl:strip-space elements='*'/>", ""}) {
        const Stylesheet stylesheet = value_of(Stylesheet::compile(
            stylesheet_of(strip + at_root("<r><xsl:value-of select=\"key('k', 2)\"/></r>") +
                          "<xsl:key name='k' match='b' use='@k'/>")));
        EXPECT_EQ(shown(stylesheet.apply(input, {}, 100)), "xml: <r>y</r>");
        EXPECT_EQ(input.write(), text);
    }
}

TEST(Stylesheet, MistakesGiveTheLine) {
    for (const auto& [body, error] : std::initializer_list<std::pair<const char*, const char*>>{
             {"<xsl:value-of select='a['/>", "invalid expression; xsl:value-of"},
             {"<xsl:value-of/>", "xsl:value-of : select is missing"},
             {"<xsl:for-each-group/>", "unknown xsl:for-each-group"},
             {"<r a='{upper-case(.)}'/>", "XSLT 1.0 has no function upper-case()"},
             {"<xsl:if test='p:a'/>", "the prefix 'p' is not declared"},
             {"<r a='{$v}'/>", "the variable $v is not declared here"},
             {"<xsl:variable name='v' select='$v'/>", "the variable $v is not"},
             {"<r><xsl:variable name='v'/></r><xsl:if test='$v'/>", "the variable $v is not"},
             {"<xsl:call-template name='t'/>", "there is no template called 't'"},
         }) {
        EXPECT_THAT(transformed("\n" + at_root(body)),
                    StartsWith(std::string{"not compiled: line 3: "} + error));
    }
    EXPECT_THAT(transformed("<xsl:output method='json'/>"), StartsWith("not compiled: line 2: "));
    EXPECT_THAT(error_of(Stylesheet::compile("<a/>")), HasSubstr("this is no stylesheet"));
    std::string later = stylesheet_of("");
    EXPECT_EQ(error_of(Stylesheet::compile(later.replace(later.find("1.0"), 1, "2"))),
              "line 1: only XSLT 1.0 is supported, but the stylesheet's version is '2.0'");
}

TEST(Stylesheet, AGlobalNameMayBeDeclaredLaterAndWithAnotherPrefix) {
    EXPECT_EQ(transformed(at_root("<xsl:call-template xmlns:a='urn:n' name='a:t'/>") +
                          "<xsl:template xmlns:b='urn:n' name='b:t'><xsl:value-of select='$b:v'/>"
                          "</xsl:template><xsl:variable xmlns:c='urn:n' name='c:v' select='7'/>"
                          "<xsl:output method='text'/>"),
              "text: 7");
}

TEST(Stylesheet, CannotComputeMalformedXml) {
    const auto result = [](const std::string& instruction, const std::string& text) {
        return transformed(at_root("<r xmlns:s='http://exslt.org/strings'>" + instruction + "</r>"),
                           "<a>" + escape_for_xml(text) + "</a>");
    };
    const std::string named = "<xsl:processing-instruction name='{.}'/>";
    const std::string spaced = "<xsl:element name='e' namespace='{.}'/>";
    const std::string decoded = "<xsl:value-of select='s:decode-uri(.)'/>";
    for (const auto& [instruction, text] : std::vector<std::pair<std::string, std::string>>{
             {named, "p?><b/><?q"},
             {named, "XML"},
             {spaced, "urn:a&b"},
             {spaced, "urn:<"},
             {"<xsl:attribute name='p:a' namespace='{.}'/>", "urn:&"},
             {decoded, "%01"},
             {"<xsl:comment>" + decoded + "</xsl:comment>", "%01"},
             {"<e a='{s:decode-uri(.)}'/>", "%01"}}) {
        EXPECT_THAT(result(instruction, text), StartsWith("the stylesheet's result has a"));
        EXPECT_THAT(result(instruction, "fine"), StartsWith("xml: "));
    }
    EXPECT_THAT(result("<xsl:comment>" + decoded + "</xsl:comment>", "-->"), HasSubstr("'--'"));
    EXPECT_THAT(
        result("<xsl:processing-instruction name='p'>" + decoded + "</xsl:processing-instruction>",
               "?>"),
        testing::Not(StartsWith("xml: ")));
    EXPECT_EQ(transformed(identity_template, "<a xmlns='urn:a&amp;b'/>"),
              "xml: <a xmlns=\"urn:a&#38;b\"/>");
}

TEST(Stylesheet, AMessageMayEndIt) {
    const std::string note = "<xsl:message>note</xsl:message>";
    EXPECT_EQ(transformed(at_root(note + "<r/>")), "xml: <r/>");
    EXPECT_EQ(transformed(at_root(note + "<xsl:message terminate='yes'>No <xsl:value-of "
                                         "select='.'/></xsl:message>"),
                          "<a>%s total</a>"),
              "the stylesheet stopped: No %s total");
}

TEST(Stylesheet, HasMostOfExslt) {
    const auto evaluated = [](const std::string& module, const std::string& expression) {
        return transformed(
            "<xsl:output method='text'/><xsl:variable name='v'><n>3</n><n>3</n>"
            "</xsl:variable>" +
                at_root("<xsl:value-of xmlns:e='http://exslt.org/" + module + "' select=\"" +
                        expression + "\"/>"),
            "<a><n>4</n><n>5</n><n>4</n></a>");
    };
    EXPECT_EQ(evaluated("common", "sum(e:node-set($v)/n)"), "text: 6");
    EXPECT_EQ(evaluated("strings", "e:tokenize('a,b', ',')[2]"), "text: b");
    EXPECT_EQ(evaluated("dates-and-times", "e:add('2024-02-28', 'P2D')"), "text: 2024-03-01");
    EXPECT_EQ(evaluated("math", "e:max(//n)"), "text: 5");
    EXPECT_EQ(evaluated("sets", "count(e:distinct(//n))"), "text: 2");
    EXPECT_EQ(evaluated("dynamic", "e:evaluate('1')"),
              "not compiled: line 2: e:evaluate() is not available");
    EXPECT_EQ(evaluated("crypto", "function-available('e:md5')"), "text: false");
}

TEST(Stylesheet, GivesUpOnWhatHasNoEnd) {
    const Effort little{.steps = 100'000};
    EXPECT_EQ(transformed(recursion(1000, "AGAIN")), "text: ");
    EXPECT_EQ(transformed(recursion(-1, "AGAIN")),
              "the stylesheet nests more than 3000 instructions, and may be recursing without end");
    EXPECT_THAT(transformed(recursion(60, "AGAINAGAIN"), "<a/>", 100, little),
                HasSubstr("takes too long"));
    EXPECT_THAT(transformed(recursion(60, "AGAIN", "concat($s, $s)"), "<a/>", 100),
                HasSubstr("too much memory"));
    EXPECT_THAT(transformed(recursion(257, "<a>AGAIN</a>")), HasSubstr("more than 256 levels"));
    EXPECT_THAT(transformed(recursion(256, "<a>AGAIN</a>")), StartsWith("xml: <a><a>"));
}

TEST(Stylesheet, EffortGrowsWithTheInput) {
    const std::string input = "<a>" + repeated("<b c=\"1\">x</b>", 5000) + "</a>";
    EXPECT_EQ(transformed(identity_template, input, input.size(), {.steps = 0}), "xml: " + input);
}

TEST(Stylesheet, KeepsToTheLimitOfItsResult) {
    const std::string input = "<a>" + repeated("&amp;", 10'000) + "</a>";
    EXPECT_THAT(transformed(identity_template, input, input.size() - 1), HasSubstr("longer than"));
    const std::string as_text = "<xsl:output method='text'/>";
    EXPECT_THAT(transformed(as_text, input, 9'999), HasSubstr("longer than the limit of 9999 B"));
    EXPECT_THAT(transformed(as_text, input, 10'000), StartsWith("text: &&"));
}

TEST(Stylesheet, ThreadsHearOnlyTheirOwnErrorsAndPrintNothing) {
    const auto work = [](int number) {
        const std::string name = "v" + std::to_string(number);
        for (int round = 0; round < 30; ++round) {
            EXPECT_THAT(error_of(parse_xml("<a>&" + name + ";</a>")), HasSubstr(name));
            EXPECT_THAT(error_of(XPath::compile("1 +", {})), HasSubstr("invalid expression"));
            EXPECT_THAT(transformed(at_root("<xsl:" + name + "/>")), HasSubstr(name));
            EXPECT_THAT(transformed(at_root("<xsl:element name='{0}" + name + "'/>")),
                        HasSubstr(name));
            EXPECT_EQ(transformed(identity_template, "<" + name + "/>"), "xml: <" + name + "/>");
        }
        EXPECT_FALSE(parse_xml("<?xml version='1.0' encoding='EUC-JP'?><a>\xFF\xFF</a>"));
        EXPECT_THAT(transformed(recursion(-1, "<xsl:message>m</xsl:message>AGAIN")),
                    HasSubstr("without end"));
    };
    testing::internal::CaptureStderr();
    {
        const std::array threads{std::jthread{work, 0}, std::jthread{work, 1},
                                 std::jthread{work, 2}};
        work(3);
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace quoin::document
