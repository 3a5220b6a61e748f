// XML and XSLT are pointed at a folder and a loopback listener of the test's own, and touch
// neither.
#include "document/libxml/sandbox.hpp"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <unistd.h>

#include <libxslt/transform.h>

#include "document/libxml/library.hpp"
#include "tests/document/fixture.hpp"

namespace quoin::document {
namespace {

bool has_input(int descriptor, int milliseconds = 0) {
    pollfd watched{.fd = descriptor, .events = POLLIN};
    return poll(&watched, 1, milliseconds) == 1;
}

class Sandbox : public testing::Test {
protected:
    void SetUp() override {
        address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        socklen_t length = sizeof address_;
        ASSERT_EQ(bind(listener_, address(), length), 0);
        ASSERT_EQ(listen(listener_, 16), 0);
        ASSERT_EQ(getsockname(listener_, address(), &length), 0);
        ASSERT_GE(inotify_add_watch(watcher_, folder_.path.c_str(), IN_OPEN | IN_CREATE), 0);
    }

    void TearDown() override {
        EXPECT_FALSE(has_input(watcher_)) << "a file was opened";
        EXPECT_FALSE(has_input(listener_)) << "a connection was made";

        // Both would have noticed.
        EXPECT_TRUE(std::ifstream{file_}.is_open());
        EXPECT_TRUE(has_input(watcher_, 5000));
        const int caller = socket(AF_INET, SOCK_STREAM, 0);
        EXPECT_EQ(connect(caller, address(), sizeof address_), 0);
        EXPECT_TRUE(has_input(listener_, 5000));
        for (const int descriptor : {caller, listener_, watcher_}) {
            close(descriptor);
        }
    }

    [[nodiscard]] std::vector<std::string> targets() const {
        return {file_, "file://" + file_,
                "http://127.0.0.1:" + std::to_string(ntohs(address_.sin_port)) + "/secret.xsl"};
    }

private:
    sockaddr* address() { return reinterpret_cast<sockaddr*>(&address_); }

    ScratchFolder folder_;
    std::string file_ = folder_.write("secret.xsl", stylesheet_of(""));
    sockaddr_in address_{.sin_family = AF_INET};
    int listener_ = socket(AF_INET, SOCK_STREAM, 0);
    int watcher_ = inotify_init();
};

/// Without this the library takes their elements for part of the result.
std::string with_extensions(std::string stylesheet) {
    return stylesheet.insert(stylesheet.find('>'),
                             " xmlns:e='http://exslt.org/common' xmlns:s='http://icl.com/saxon'"
                             " extension-element-prefixes='e s'");
}

/// Each reads or writes the target.
std::vector<std::string> declarations_that_use(const std::string& target) {
    return {"<xsl:include href='" + target + "'/>",
            "<xsl:import href='" + target + "'/>",
            at_root("<xsl:copy-of select=\"document('" + target + "')\"/>"),
            at_root("<r a=\"{document ('" + target + "')}\"/>"),
            at_root("<xsl:document href='" + target + "'><a/></xsl:document>"),
            at_root("<s:output href='" + target + "'><a/></s:output>"),
            at_root("<e:document href='" + target + "'><a/></e:document>")};
}

TEST_F(Sandbox, ADoctypeIsRefused) {
    for (const std::string& target : targets()) {
        for (const std::string& doctype :
             {"<!DOCTYPE a SYSTEM '" + target + "'>",
              "<!DOCTYPE a [<!ENTITY e SYSTEM '" + target + "'>]>",
              "<!DOCTYPE a [<!ENTITY % p SYSTEM '" + target + "'>%p;]>"}) {
            EXPECT_THAT(error_of(parse_xml(doctype + "<a>&e;</a>")), HasSubstr("a DOCTYPE is not"));
            EXPECT_THAT(error_of(Stylesheet::compile(doctype + stylesheet_of(""))),
                        HasSubstr("a DOCTYPE is not"));
        }
    }
}

TEST_F(Sandbox, ReferencesInADocumentAreJustData) {
    for (const std::string& target : targets()) {
        const std::string text = "<?oasis-xml-catalog catalog=\"" + target +
                                 "\"?><?xml-stylesheet type=\"text/xsl\" href=\"" + target +
                                 "\"?><include xmlns=\"http://www.w3.org/2001/XInclude\" href=\"" +
                                 target + "\"/>";
        EXPECT_EQ(transformed(at_root("<xsl:copy-of select='.'/>"), text), "xml: " + text);
    }
}

TEST_F(Sandbox, AStylesheetThatUsesFilesDoesNotCompile) {
    for (const std::string& target : targets()) {
        for (const std::string& declarations : declarations_that_use(target)) {
            EXPECT_THAT(error_of(Stylesheet::compile(with_extensions(stylesheet_of(declarations)))),
                        testing::ContainsRegex("^line 2: .* is not allowed"));
        }
        EXPECT_THAT(
            transformed(at_root("<xsl:copy-of select='document(/a)'/>"), "<a>" + target + "</a>"),
            HasSubstr("document() is not allowed"));
    }
}

TEST_F(Sandbox, AStylesheetMayReadOnlyItself) {
    const std::string table = "<t:rate xmlns:t='urn:t' note='{f()}'>19</t:rate>";
    const std::string lookup = "select=\"document( '' )/*/*[1]\"/></r>";
    EXPECT_EQ(transformed(table + at_root("<r><xsl:value-of " + lookup)), "xml: <r>19</r>");
    for (const std::string& target : targets()) {
        EXPECT_THAT(transformed(at_root("<r><xsl:value-of xml:base='" + target + "' " + lookup)),
                    StartsWith("line 2: a stylesheet cannot read files or reach the network"));
    }
}

TEST(SandboxPlugins, AreSoughtWhereNoFileCanBe) {
    EXPECT_THAT(transformed(at_root("<xsl:value-of xmlns:p='urn:p' select='p:f()'/>")),
                HasSubstr("function"));
    EXPECT_STREQ(std::getenv("LIBXSLT_PLUGINS_PATH"), "/dev/null");
}

TEST_F(Sandbox, TheLibraryRefusesWhatAnInspectionMightMiss) {
    libxml::prepare_xslt();
    ASSERT_TRUE(libxml::load_exslt());
    for (const std::string& target : targets()) {
        for (const std::string& declarations : declarations_that_use(target)) {
            xmlDoc* const source =
                xmlCopyDoc(xml(with_extensions(stylesheet_of(declarations))).get(), 1);
            const libxml::Owned<xsltStylesheet, xsltFreeStylesheet> style{
                xsltParseStylesheetDoc(source)};
            if (style) {
                EXPECT_EQ(xsltApplyStylesheet(style.get(), xml("<a/>").get(), nullptr), nullptr)
                    << declarations;
            } else {
                xmlFreeDoc(source);
            }
        }
    }
}

}  // namespace
}  // namespace quoin::document
