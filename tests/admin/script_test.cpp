#include "admin/script.hpp"

#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace quoin::admin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Each command's text, or `!` for one that could not be read.
std::vector<std::string> commands_in(const std::vector<Statement>& statements) {
    std::vector<std::string> texts;
    for (const Statement& statement : statements) {
        if (statement.role == Statement::Role::command) {
            texts.push_back(statement.fault.empty() ? statement.text : "!");
        }
    }
    return texts;
}

std::vector<std::string> commands_in(std::string_view script) {
    return commands_in(read_script(script));
}

std::string utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> 8);
    }
    return bytes;
}

TEST(Script, PlusJoinsAtTheFirstNonBlankAndMinusAtTheFirstColumn) {
    EXPECT_THAT(commands_in("DEF QL(A) DES+  \n\t  CR('one-\n  two +\n   three')\nPING QMGR"),
                ElementsAre("DEF QL(A) DESCR('one  two three')", "PING QMGR"));
}

TEST(Script, CommentsAndEmptyLinesMaySitInsideACommand) {
    const auto statements = read_script("* top +\n\nDEF QL(A) +\n*  CURDEPTH(0) +\n\n REPLACE\n");
    ASSERT_EQ(statements.size(), 3);
    EXPECT_EQ(statements[0].role, Statement::Role::remark);
    EXPECT_EQ(statements[2].line_number, 3);
    EXPECT_EQ(statements[2].text, "DEF QL(A) REPLACE");
    EXPECT_THAT(statements[2].lines,
                ElementsAre("DEF QL(A) +", "*  CURDEPTH(0) +", "", " REPLACE"));
}

TEST(Script, AnIndentedStarIsACommentOnlyBetweenCommands) {
    EXPECT_THAT(commands_in("  * note\nDIS Q(+\n  *)"), ElementsAre("DIS Q(*)"));
}

TEST(Script, StopsAtEnd) {
    for (const std::string word : {"END", " end ; ", "Exit", "quit"}) {
        const auto statements = read_script("PING QMGR\n" + word + "\nDELETE QL(A)\n");
        ASSERT_EQ(statements.size(), 2) << word;
        EXPECT_EQ(statements[1].role, Statement::Role::end);
    }
}

TEST(Script, ThatEndsInTheMiddleOfACommandDoesNotRunIt) {
    const auto statements = read_script("DEFINE QLOCAL(A) REPLACE +\n");
    ASSERT_EQ(statements.size(), 1);
    EXPECT_THAT(statements[0].fault, HasSubstr("input ends"));
    EXPECT_EQ(statements[0].text, "");
}

TEST(Script, GivesACommandAsSoonAsItsLineEnds) {
    ScriptReader reader;
    EXPECT_THAT(commands_in(reader.read("PING +\nQMGR")), ElementsAre());
    EXPECT_THAT(commands_in(reader.read("\n")), ElementsAre("PING QMGR"));
}

TEST(Script, ReadsTheSameHoweverItWasSavedAndWhereverItIsCut) {
    const std::u16string wide = u"* c\r\nA('é€😀') +\r\n B\r\nC";
    const std::vector<std::string> forms{
        "* c\nA('é€😀') +\n B\nC\n",
        "* c\r\nA('é€😀') +\r\n B\r\nC\r\n\x1A",
        "* c\rA('é€😀') +\r B\rC",
        "\uFEFF* c\nA('é€😀') + \t\n\tB  \n\uFEFFC",
        utf16(u"\uFEFF" + wide, false),
        utf16(u"\uFEFF" + wide, true),
        utf16(wide, false),
        utf16(wide, true),
    };
    std::mt19937 random{1};
    for (const std::string& form : forms) {
        for (int round = 0; round < 50; ++round) {
            ScriptReader reader;
            std::vector<Statement> statements;
            for (std::size_t at = 0, size = 0; at < form.size(); at += size) {
                size = random() % 5;
                std::ranges::move(reader.read(form.substr(at, size)), back_inserter(statements));
            }
            std::ranges::move(reader.finish(), back_inserter(statements));
            ASSERT_THAT(commands_in(statements), ElementsAre("A('é€😀') B", "C")) << form;
        }
    }
}

TEST(Script, BrokenUtf16BecomesTheReplacementCharacter) {
    EXPECT_THAT(commands_in(utf16(u"A\xD800"
                                  "B\xDC00",
                                  false) +
                            'x'),
                ElementsAre("A�B��"));
}

TEST(Script, PastALimitLosesOnlyThatCommand) {
    const std::string longest(max_command_length, 'x');
    EXPECT_THAT(commands_in(longest + "\nNEXT"), ElementsAre(longest, "NEXT"));
    EXPECT_THAT(commands_in(longest + "x\nNEXT"), ElementsAre("!", "NEXT"));
    EXPECT_THAT(commands_in("x+\n" + longest + "\nNEXT"), ElementsAre("!", "NEXT"));
    EXPECT_THAT(commands_in("*" + longest + "\nNEXT"), ElementsAre("NEXT"));
    // The rest of a refused command must not run as a command of its own.
    EXPECT_THAT(commands_in(longest + longest + "+  \nDELETE QL(A)\nNEXT"),
                ElementsAre("!", "NEXT"));
    EXPECT_THAT(commands_in("A+" + std::string(max_command_lines - 1, '\n') + "B"),
                ElementsAre("AB"));
    EXPECT_THAT(commands_in("A+" + std::string(max_command_lines, '\n') + "B\nNEXT"),
                ElementsAre("!", "NEXT"));
}

}  // namespace
}  // namespace quoin::admin
