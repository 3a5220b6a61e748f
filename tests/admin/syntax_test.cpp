// What MQSC accepts and refuses before any queue manager is asked.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "admin/mqsc.hpp"
#include "admin/mqsc/responses.hpp"

namespace quoin::admin {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using wire::CommandOutcome;

Response check(std::string text) {
    return check_command({.role = Statement::Role::command, .text = std::move(text)});
}

struct Case {
    const char* command;
    const char* expected;
};

TEST(Syntax, AcceptsEverySpellingOfACommand) {
    for (const char* text : {
             "define qlocal(a)",
             "DEF QL ( 'a' ) , ,DESCR ('it''s') NOREPLACE;",
             "\tALT\tQA(A)\tTARGQ(b) FORCE ; ",
             "DEFINE QM(M) DEFTYPE(permdyn)NOSHARE MAXFSIZE(DEFAULT) LIKE(N)",
             "DEFINE CHL(C) TRPTYPE(TCP) CHLTYPE(SVRCONN) COMPMSG(RLE, NONE) SENDEXIT('a(b)' 'c')",
             "ALTER QMGR CHLAUTH(DISABLED) CONNAUTH('') SUITEB(128_BIT,192_BIT)",
             "DELETE QLOCAL(A) PURGE AUTHREC(NO) IGNSTATE(YES)",
             "DELETE CHANNEL(C) CHLTABLE(QMTBL)",
             "CLEAR QL(A)",
             "DIS Q('a*') TYPE(QL) CLUSINFO CURDEPTH TARGET CLUSQMGR",
             "DIS Q(*) TYPE CLUSTER(S*) WHERE(DESCR LK 'x*')",
             "DIS QL(*) TYPE(QLOCAL) WHERE(TRIGGER EQ YES) ALL",
             "DIS CHL(*) TYPE(SVRCONN) CONNAME WHERE(XMITQ NE ' ')",
             "DIS CHL(*) CHLTYPE TYPE(ALL)",
             "DIS QMGR EVENT SYSTEM DEADQ",
             "DIS QC(*) TYPE(QCLUSTER) CLUSTER(S*) CLUSQT WHERE(CLUSQMGR NE A)",
             "DIS TCLUSTER(*) CLUSINFO CLSTATE",
             "DEF CLUSSDR(C) CHLTYPE(CLUSSDR)",
             "REF CLUSTER(*) REPOS(NO)",
             "PING QMGR",
             "REFRESH SECURITY",
             "REF SECURITY(*) TYPE(CONNAUTH)",
         }) {
        EXPECT_EQ(check(text).text, "") << text;
    }
}

TEST(Syntax, AnErrorPointsAtItsColumnAndSuggestsAKeyword) {
    const Response response = check("def ql(q) descr('é') maxdpeth(5) replace");
    EXPECT_EQ(response.outcome, CommandOutcome::syntax_error);
    EXPECT_THAT(response.text,
                StartsWith("AMQ8405I: Syntax error at the end of this part of the command:\n"
                           "def ql(q) descr('é') maxdpeth\n"
                           "                     ^ column 22\n"
                           "DEFINE QLOCAL has no parameter of this name. Did you mean MAXDEPTH?\n"
                           "\n"
                           "AMQ8427I: Valid syntax for the MQSC command:\n"
                           "  DEFINE QLOCAL( name )\n"
                           "   LIKE( name )                            REPLACE | NOREPLACE\n"));
}

TEST(Syntax, EachErrorNamesItsCause) {
    for (const auto& [command, expected] : std::initializer_list<Case>{
             {"", "There is no command"},
             {"DEFI QL(A)", "Did you mean DEFINE?\n\nAMQ8426I"},
             {"DEL QL(A)", "Did you mean DELETE?"},
             {"DEFINE", "must follow DEFINE"},
             {"DEFINE QLOCLA(A)", "Did you mean QLOCAL?"},
             {"DEFINE QUEUE(A)", "Did you mean QLOCAL?"},
             {"# note", "starts with *"},
             {"DEFINE QLOCAL", "needs a value"},
             {"DEFINE QLOCAL()", "parentheses are empty"},
             {"DEFINE QLOCAL(A", "never closed"},
             {"DEFINE QLOCAL(A MAXDEPTH(1)", ") is missing"},
             {"DEFINE QLOCAL(A))", "closes nothing"},
             {"DEFINE QLOCAL(A\"B)", "column 16\nMQSC takes single quotes"},
             {"DEFINE QLOCAL(\"A\")", "not double"},
             {"DEFINE QLOCAL(A) DESCR('x)", "quote is never closed"},
             {"DEFINE QLOCAL(A) DESCR('it's')", "written twice"},
             {"DEFINE QLOCAL(A) DESCR(two words)", "takes one value"},
             {"DEFINE QLOCAL(A) DESCR('\x1B[2J')", "control character 0x1B"},
             {"DEFINE QLOCAL(A) DESCRIPTION(x)", "Did you mean DESCR?"},
             {"DEFINE QLOCAL(A) PUT(ENABLED) PUT(ENABLED)", "given twice"},
             {"DEFINE QALIAS(A) TARGET(B) TARGQ(C)", "given twice"},
             {"DEFINE QLOCAL(A) SHARE NOSHARE", "NOSHARE contradicts SHARE"},
             {"DEFINE QLOCAL(A) SHARE(YES)", "takes no value"},
             {"DEFINE QLOCAL(A) PUT(DISABLE)", "Did you mean DISABLED?"},
             {"DEFINE QLOCAL(A) MAXDEPTH(1E3)", "takes a number from 0 to 999999999"},
             {"DEFINE QLOCAL(A) MAXDEPTH(-1)", "takes a number"},
             {"DEFINE QLOCAL(A) CURDEPTH(1)", "displayed, but not set"},
             {"DEFINE QLOCAL(A) TARGET(B)", "no parameter of this name"},
             {"DEFINE QLOCAL(A) + REPLACE", "last character of its line"},
             {"DEFINE QLOCAL(A); DEFINE QLOCAL(B)", "follow a semicolon"},
             {"DEFINE CHANNEL(C) MCAUSER(A)", "needs CHLTYPE"},
             {"DEFINE CHANNEL(C) MCAUSER(A) CHLTYPE(SRVCONN)", "Did you mean SVRCONN?"},
             {"ALTER QLOCAL(A) REPLACE", "no parameter of this name"},
             {"ALTER QMGR(QM1)", "takes no value"},
             {"DELETE QALIAS(A) PURGE", "no parameter of this name"},
             {"DISPLAY QLOCAL(A) MAXDEPTH(5)", "takes no value"},
             {"DISPLAY QLOCAL(A) TYPE(QALIAS)", "TYPE takes QLOCAL"},
             {"DEFINE TOPIC(T) TOPICSTR('a", "never closed"},
         }) {
        const Response response = check(command);
        EXPECT_EQ(response.outcome, CommandOutcome::syntax_error) << command;
        EXPECT_THAT(response.text, StartsWith("AMQ8405I")) << command;
        EXPECT_THAT(response.text, HasSubstr(expected)) << command;
    }
}

TEST(Syntax, ABadFilterHasItsOwnMessage) {
    for (const auto& [filter, expected] : std::initializer_list<Case>{
             {"Q(*) WHERE(CURDEPTH GT)", "an attribute, an operator and a value"},
             {"Q(*) WHERE(CURDPTH GT 0)", "Did you mean CURDEPTH?"},
             {"Q(*) WHERE(CURDEPTH > 0)", "compared by LT | GT | EQ | NE | LE | GE."},
             {"Q(*) WHERE(CURDEPTH GT MANY)", "takes a number"},
             {"Q(*) WHERE(PUT GT ENABLED)", "compared by EQ | NE."},
             {"Q(*) WHERE(DESCR EQ A*)", "needs LK"},
             {"CHL(*) WHERE(COMPMSG EQ NONE)", "compared by CT | EX."},
         }) {
        const Response response = check(std::string{"DISPLAY "} + filter);
        EXPECT_EQ(response.outcome, CommandOutcome::syntax_error) << filter;
        EXPECT_THAT(response.text, StartsWith("AMQ8569E")) << filter;
        EXPECT_THAT(response.text, HasSubstr(expected)) << filter;
    }
}

TEST(Syntax, AWellFormedCommandThatCannotWorkFailsWithoutASyntaxError) {
    for (const auto& [command, expected] : std::initializer_list<Case>{
             {"DEFINE QLOCAL('A B')", "AMQ8424E"},
             {"DEFINE QLOCAL(' ')", "AMQ8424E"},
             {"DEFINE QLOCAL(A) LIKE(B*)", "AMQ8424E"},
             {"DELETE QLOCAL(*)", "Only DISPLAY takes a generic name"},
             {"DISPLAY QLOCAL('*A*')", "AMQ8424E"},
             {"DEFINE QLOCAL(A-B)", "AMQ8424E"},
             {"DEFINE QLOCAL(A*B)", "AMQ8424E"},
             {"ALTER QMGR DEADQ('A B')", "AMQ8424E"},
             {"DEFINE CHANNEL(A23456789012345678901) CHLTYPE(SVRCONN)", "AMQ8413E"},
             {"ALTER CHANNEL(C) CHLTYPE(SVRCONN) MCAUSER(A234567890123)", "AMQ8413E"},
             {"ALTER QLOCAL(A) DEFPRTY(10)", "AMQ8425E"},
             {"ALTER QLOCAL(A) MAXDEPTH(4294967297)", "AMQ8425E"},
             {"DISPLAY ROUTE(A*)", "the name of one queue"},
             {"SET LOG ARCHIVED(S1)", "does not support SET LOG yet"},
             {"RESET QMGR TYPE(ADVANCELOG)", "does not support RESET QMGR TYPE(ADVANCELOG)"},
         }) {
        const Response response = check(command);
        EXPECT_EQ(response.outcome, CommandOutcome::failed) << command;
        EXPECT_THAT(response.text, HasSubstr(expected)) << command;
    }
}

TEST(Syntax, AnErrorNeverRepeatsASecret) {
    for (const char* text :
         {"ALTER QMGR KEYRPWD('hunter2') NONSENSE", "alter qmgr initkey ('hunter2",
          "ALTER QMGR SSLCRYP('a)''hunter2') X", "ALTER QMGR KEYRPWD(hunter2\")",
          "DEFINE AUTHINFO(A) LDAPPWD('hunter2'))"}) {
        const Response response = check(text);
        EXPECT_EQ(response.outcome, CommandOutcome::syntax_error) << text;
        EXPECT_THAT(response.text, Not(testing::ContainsRegex("hunter|HUNTER")));
    }
    const std::string feint = "ALTER QMGR DESCR('PASSWORD(') CHLAUTH(DISABLED)";
    EXPECT_EQ(without_secrets(feint), feint);
    EXPECT_EQ(without_secrets("ALTER QMGR KEYRPWD('abc') DESCR('d')"),
              "ALTER QMGR KEYRPWD('***') DESCR('d')");
}

TEST(Layout, PairsItemsOnlyWhereBothFit) {
    const auto lines = [](std::size_t left, std::size_t right) {
        return mqsc::two_columns(std::vector{std::string(left, 'l'), std::string(right, 'r')});
    };
    EXPECT_EQ(lines(1, 1), "   l" + std::string(39, ' ') + "r\n");
    EXPECT_EQ(std::ranges::count(lines(37, 36), '\n'), 1);
    EXPECT_EQ(lines(38, 1), "   " + std::string(38, 'l') + "\n   r\n");
    EXPECT_EQ(lines(1, 37), "   l\n   " + std::string(37, 'r') + "\n");
}

}  // namespace
}  // namespace quoin::admin
