// Commands against the real engine and store.
#include <map>
#include <random>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/admin/fixture.hpp"

namespace quoin::admin {
namespace {

using objects::Access;
using objects::Attribute;
using objects::Family;
using objects::Kind;
using objects::Type;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Mqsc = Fixture;

TEST_F(Mqsc, DefinesChangesAndDeletesProcesses) {
    ok("ALTER PROCESS(SYSTEM.DEFAULT.PROCESS) ENVRDATA('&')");
    EXPECT_THAT(ok("DEF PRO(P) APPLICID('/bin/load -v')"), HasSubstr("AMQ8010I"));
    ok("DEFINE QLOCAL(P)");
    EXPECT_THAT(failed("DEFINE PROCESS(P)"), HasSubstr("AMQ8150E"));
    EXPECT_THAT(failed("DEFINE PROCESS('a b')"), HasSubstr("A process has"));
    EXPECT_THAT(ok("ALTER PROCESS(P) APPLTYPE(65536)"), HasSubstr("AMQ8012I"));
    EXPECT_THAT(ok("DIS PROCESS(*) ALL WHERE(APPLTYPE NE UNIX)"),
                AllOf(HasSubstr("AMQ8407I"), HasSubstr("APPLICID(/bin/load -v)"),
                      HasSubstr("ENVRDATA(&)"), testing::Not(HasSubstr("SYSTEM"))));
    EXPECT_THAT(ok("DELETE PROCESS(P) AUTHREC(YES)"), HasSubstr("AMQ8011I"));
    EXPECT_THAT(failed("DISPLAY PROCESS(P)"), HasSubstr("AMQ8147E"));
}

TEST_F(Mqsc, ListsTheConditionsForATriggerOfALocalQueue) {
    ok("DEFINE QLOCAL(A) TRIGGER PROCESS(P)");
    EXPECT_THAT(ok("DISPLAY TRIGGER(A)"),
                AllOf(HasSubstr("yes  The queue has TRIGGER"), HasSubstr("NO   PROCESS names"),
                      HasSubstr("DEFINE PROCESS('P')")));
    EXPECT_THAT(failed("DISPLAY TRIGGER(B)"), HasSubstr("AMQ8147E"));
    EXPECT_THAT(failed("DISPLAY TRIGGER(SYSTEM.DEFAULT.MODEL.QUEUE)"), HasSubstr("AMQ8151E"));
}

TEST_F(Mqsc, DisplaysInIbmsLayoutAndOrder) {
    EXPECT_EQ(ok("DEFINE QLOCAL(ORDERS.IN)"), "AMQ8006I: Quoin queue created.\n");
    ok("DEFINE QLOCAL(ORDERS.REJECTED.BY.THE.WAREHOUSE.SYSTEM)");
    ok("DEFINE QALIAS(ORDERS.X) TARGET(ORDERS.IN)");
    put("ORDERS.IN");
    EXPECT_EQ(ok("dis ql(orders*) maxdepth curdepth"),
              "AMQ8409I: Display Queue details.\n"
              "   QUEUE(ORDERS.IN)                        TYPE(QLOCAL)\n"
              "   CURDEPTH(1)                             MAXDEPTH(5000)\n"
              "AMQ8409I: Display Queue details.\n"
              "   QUEUE(ORDERS.REJECTED.BY.THE.WAREHOUSE.SYSTEM)\n"
              "   TYPE(QLOCAL)                            CURDEPTH(0)\n"
              "   MAXDEPTH(5000)\n");
    EXPECT_EQ(ok("DIS Q(ORDERS.X*)"),
              "AMQ8409I: Display Queue details.\n"
              "   QUEUE(ORDERS.X)                         TYPE(QALIAS)\n");
    EXPECT_THAT(ok("DIS Q(ORDERS.IN)"), AllOf(HasSubstr(" DESCR( )"), HasSubstr(" NOTRIGGER")));
    EXPECT_THAT(ok("DIS QMGR"), AllOf(StartsWith("AMQ8408I"), HasSubstr("CMDLEVEL(943)")));
    EXPECT_THAT(ok("DIS QMGR EVENT"), AllOf(HasSubstr("PERFMEV"), Not(HasSubstr("CMDLEVEL"))));
    EXPECT_EQ(ok("DIS CHL(SYSTEM.DEF.SVRCONN) CONNAME"),
              "AMQ8414I: Display Channel details.\n"
              "   CHANNEL(SYSTEM.DEF.SVRCONN)             CHLTYPE(SVRCONN)\n");
}

TEST_F(Mqsc, FoldsOnlyUnquotedText) {
    ok("DEFINE QLOCAL(abc) DESCR(word)");
    ok("DEFINE QLOCAL('abc') DESCR(' It''s (a), b;  ')");
    EXPECT_THAT(ok("DIS QL(ABC) DESCR"), HasSubstr("DESCR(WORD)"));
    EXPECT_THAT(ok("DIS QL('abc') DESCR"), HasSubstr("DESCR( It's (a), b;)"));
}

TEST_F(Mqsc, DefineTakesFromTheTemplateOrLikeAndReplaceResets) {
    ok("ALTER QLOCAL(SYSTEM.DEFAULT.LOCAL.QUEUE) MAXDEPTH(7)");
    ok("DEFINE QLOCAL(A) DEFPRTY(3)");
    put("A");
    ok("DEFINE QLOCAL(B) LIKE(A) DEFPSIST(YES)");
    EXPECT_THAT(ok("DIS QL(B)"), AllOf(HasSubstr("MAXDEPTH(7)"), HasSubstr("DEFPRTY(3)"),
                                       HasSubstr("DEFPSIST(YES)"), HasSubstr("CURDEPTH(0)")));
    EXPECT_EQ(ok("ALTER QLOCAL(A) MAXDEPTH(9)"), "AMQ8008I: Quoin queue changed.\n");
    EXPECT_THAT(ok("DIS QL(A)"), AllOf(HasSubstr("MAXDEPTH(9)"), HasSubstr("DEFPRTY(3)")));
    EXPECT_THAT(failed("DEFINE QLOCAL(A)"), StartsWith("AMQ8150E"));
    EXPECT_THAT(ok("DEFINE QLOCAL(A) REPLACE"), StartsWith("AMQ8006I"));
    EXPECT_THAT(ok("DIS QL(A)"),
                AllOf(HasSubstr("MAXDEPTH(7)"), HasSubstr("DEFPRTY(0)"), HasSubstr("CURDEPTH(1)")));
}

TEST_F(Mqsc, ADeletedTemplateCanBeMadeAgain) {
    ok("DELETE QMODEL(SYSTEM.DEFAULT.MODEL.QUEUE)");
    ok("DEFINE QMODEL(SYSTEM.DEFAULT.MODEL.QUEUE)");
    EXPECT_THAT(ok("DIS QM(SYSTEM.DEFAULT.MODEL.QUEUE)"), HasSubstr("DEFTYPE(TEMPDYN)"));
}

TEST_F(Mqsc, AFailedCommandNamesItsCauseAndChangesNothing) {
    ok("DEFINE QALIAS(A)");
    const std::string before = ok("DIS Q(*) ALL");
    for (const char* text : {"DEFINE QLOCAL(A) REPLACE", "ALTER QLOCAL(A) DESCR(X)",
                             "DELETE QLOCAL(A)", "CLEAR QLOCAL(A)", "DEFINE QLOCAL(B) LIKE(A)"}) {
        EXPECT_THAT(failed(text), AllOf(StartsWith("AMQ8151E"), HasSubstr("A is a QALIAS")))
            << text;
    }
    for (const char* text : {"ALTER QLOCAL(B)", "DELETE QLOCAL(B)", "CLEAR QLOCAL(B)", "DIS Q(B)",
                             "DEFINE QLOCAL(C) LIKE(B)", "DELETE CHANNEL(B)"}) {
        EXPECT_EQ(failed(text), "AMQ8147E: Quoin object B not found.\n") << text;
    }
    EXPECT_THAT(failed("DIS QL(A)"), StartsWith("AMQ8147E"));
    EXPECT_THAT(failed("DIS Q(B*)"), HasSubstr("object B* not found"));
    EXPECT_THAT(failed("ALTER QALIAS(A) DESCR(X) DEFPRTY(10)"), StartsWith("AMQ8425E"));
    EXPECT_THAT(failed("ALTER QALIAS(A) CLUSTER(X) CLUSNL(Y)"), HasSubstr("must be blank"));
    ok("DELETE QLOCAL(B) IGNSTATE(YES)");
    EXPECT_EQ(ok("DIS Q(*) ALL"), before);
}

TEST_F(Mqsc, DiscardsMessagesOnlyWhenToldTo) {
    ok("DEFINE QLOCAL(A)");
    put("A");
    EXPECT_THAT(failed("DELETE QLOCAL(A)"), AllOf(StartsWith("AMQ8143"), HasSubstr("not empty")));
    EXPECT_THAT(ok("CLEAR QLOCAL(A)"), StartsWith("AMQ8022I"));
    EXPECT_THAT(ok("DIS QL(A) CURDEPTH"), HasSubstr("CURDEPTH(0)"));
    put("A");
    EXPECT_EQ(ok("DELETE QLOCAL(A) PURGE"), "AMQ8007I: Quoin queue deleted.\n");
    failed("DIS QL(A)");
}

TEST_F(Mqsc, AnOpenQueueIsChangedOnlyByForce) {
    ok("DEFINE QLOCAL(A)");
    ok("DEFINE QALIAS(B) TARGET(A)");
    const auto application = open("B", MQOO_OUTPUT);
    for (const char* text : {"DELETE QLOCAL(A) PURGE", "CLEAR QLOCAL(A)",
                             "ALTER QALIAS(B) TARGET(C)", "DEFINE QALIAS(B) TARGET(C) REPLACE"}) {
        EXPECT_THAT(failed(text), StartsWith("AMQ8148E: Quoin object in use.")) << text;
    }
    ok("ALTER QALIAS(B) TARGET(C) FORCE");
}

TEST_F(Mqsc, ADynamicQueueCannotBeShared) {
    ok("DEFINE QMODEL(M) DEFTYPE(PERMDYN)");
    open("M", MQOO_OUTPUT).reset();
    const std::string name{queue_manager().describe_all(Family::queue, "AMQ.").at(0).name()};
    for (const auto& [verb, ending] : {std::pair{"ALTER", ""}, {"DEFINE", "REPLACE"}}) {
        EXPECT_THAT(failed(fmt::format("{} QLOCAL({}) CLUSTER(C) {}", verb, name, ending)),
                    HasSubstr("A dynamic queue cannot be shared"));
    }
}

TEST_F(Mqsc, WhatAnEarlierReleaseAllowedCanStillBeAltered) {
    objects::Definition queue{Kind::local_queue, "OLD"};
    queue.set(MQCA_CLUS_CHL_NAME, std::string{"C.*"});
    ASSERT_TRUE(queue_manager().define(queue, {}));
    settle();
    restart();
    ok("ALTER QLOCAL(OLD) MAXDEPTH(7)");
    ok("ALTER QLOCAL(OLD) CLCHNAME(' ')");
    EXPECT_THAT(failed("ALTER QLOCAL(OLD) CLCHNAME('C.*')"), HasSubstr("only for a queue with"));
}

TEST_F(Mqsc, FiltersWithEveryOperator) {
    ok("DEFINE QLOCAL(X1) MAXDEPTH(1) DESCR('apple') TRIGGER CLUSTER(SALES)");
    ok("DEFINE QLOCAL(X2) MAXDEPTH(2) DESCR('apricot') PUT(DISABLED)");
    ok("DEFINE QMODEL(X3) MAXDEPTH(10) DEFTYPE(PERMDYN)");
    ok("DEFINE QALIAS(X4) DESCR('berry') TARGTYPE(TOPIC)");
    ok("DEFINE CHANNEL(X5) CHLTYPE(SVRCONN) COMPMSG(RLE,NONE) SENDEXIT('one','two')");
    ok("DEFINE CHANNEL(X6) CHLTYPE(SVRCONN)");
    for (const auto& [display, expected] : std::map<std::string, std::string>{
             {"Q(X*) WHERE(MAXDEPTH LT 2)", "1"},
             {"Q(X*) WHERE(MAXDEPTH LE 2)", "12"},
             {"Q(X*) WHERE(MAXDEPTH GT 2)", "3"},
             {"Q(X*) WHERE(MAXDEPTH GE 2)", "23"},
             {"Q(X*) WHERE(MAXDEPTH EQ 2)", "2"},
             {"Q(X*) WHERE(MAXDEPTH NE 2)", "13"},
             {"Q(X*) WHERE(DESCR EQ ' ')", "3"},
             {"Q(X*) WHERE(DESCR GT 'apple')", "24"},
             {"Q(X*) WHERE(DESCR LK 'ap*')", "12"},
             {"Q(X*) WHERE(DESCR NL 'ap*')", "34"},
             {"Q(X*) WHERE(DESCR EQ 'ap*')", ""},
             {"Q(X*) WHERE(PUT NE ENABLED)", "2"},
             {"Q(X*) WHERE(TRIGGER EQ YES)", "1"},
             {"Q(X*) WHERE(SHARE EQ NO)", "3"},
             {"Q(X*) WHERE(DEFTYPE EQ PERMDYN)", "3"},
             {"QL(X*) WHERE(MAXDEPTH GT 1)", "2"},
             {"Q(X*) TYPE(QMODEL)", "3"},
             {"Q(X*) CLUSTER(*)", "1"},
             {"Q(X*) TARGTYPE(TOPIC)", "4"},
             {"CHL(X*) WHERE(COMPMSG CT NONE)", "56"},
             {"CHL(X*) WHERE(COMPMSG EX RLE)", "6"},
             {"CHL(X*) WHERE(SENDEXIT CT 'two')", "5"},
             {"CHL(X*) WHERE(SENDEXIT CTG 't*')", "5"},
             {"CHL(X*) WHERE(SENDEXIT EXG 't*')", "6"},
             {"CHL(X*) WHERE(CONNAME NE X)", ""},
         }) {
        const Response response = run("DISPLAY " + display);
        std::string shown;
        for (const char digit : std::string_view{"123456"}) {
            if (response.text.find(fmt::format("(X{})", digit)) != std::string::npos) {
                shown += digit;
            }
        }
        EXPECT_EQ(shown, expected) << display;
        EXPECT_EQ(response.text.starts_with("AMQ8147E"), expected.empty()) << display;
    }
    EXPECT_THAT(ok("DIS Q(X*) WHERE(MAXDEPTH EQ 10)"), HasSubstr("MAXDEPTH(10)"));
}

TEST_F(Mqsc, StoresSecretsAndNeverShowsThem) {
    ok("ALTER QMGR KEYRPWD('hunter2') SSLCRYP('hunter2')");
    EXPECT_EQ(queue_manager().definition().text(MQCA_SSL_KEY_REPO_PASSWORD), "hunter2");
    EXPECT_THAT(ok("DISPLAY QMGR"), AllOf(HasSubstr("KEYRPWD(********)"), HasSubstr("INITKEY( )"),
                                          Not(HasSubstr("hunter2"))));
}

TEST_F(Mqsc, AnApplicationsBytesCannotForgeALine) {
    objects::Definition queue{Kind::local_queue, "A"};
    queue.set(MQCA_TRIGGER_DATA, std::string{"x\nAMQ8409I\x1B"});
    ASSERT_TRUE(queue_manager().define(queue, {}));
    EXPECT_THAT(ok("DIS QL(A) TRIGDATA"), HasSubstr("TRIGDATA(x.AMQ8409I.)"));
}

TEST_F(Mqsc, NeitherConfirmsNorRevealsAChangeBeforeItIsDurable) {
    int answers = 0;
    for (const char* text : {"DEFINE QLOCAL(A)", "DISPLAY QLOCAL(A)", "DEFINE QLOCAL(A)"}) {
        run_command({queue_manager()}, text, [&](const Response&) { ++answers; });
    }
    EXPECT_EQ(answers, 0);
    settle();
    EXPECT_EQ(answers, 3);
}

TEST_F(Mqsc, TheDeveloperObjectsCanBeAppliedAtEveryStart) {
    for (int start = 0; start < 2; ++start) {
        for (const Statement& statement : read_script(developer_objects())) {
            ok(statement.text);
        }
        put("DEV.QUEUE.3");
    }
    EXPECT_THAT(ok("DIS QL(DEV.QUEUE.3) CURDEPTH"), HasSubstr("CURDEPTH(2)"));
    EXPECT_THAT(ok("DIS CHL(DEV.APP.SVRCONN) MCAUSER"), HasSubstr("MCAUSER(app)"));
    EXPECT_THAT(ok("DIS QMGR DEADQ"), HasSubstr("DEADQ(DEV.DEAD.LETTER.QUEUE)"));
}

/// One attribute's value, as a command spells it and as a display should.
struct Sample {
    std::string typed;
    std::string shown;
};

Sample random_text(const Attribute& attribute, std::mt19937& random) {
    const bool is_name = attribute.type == Type::name || attribute.type == Type::name_list;
    const std::string_view letters = is_name ? "aZ09./_%" : "aZ0 '(),;*+-";
    Sample sample{"'", ""};
    for (std::size_t left = random() % std::min<std::size_t>(attribute.length, 64); left > 0;
         --left) {
        const char letter = letters[random() % letters.size()];
        sample.typed.append(letter == '\'' ? 2 : 1, letter);
        sample.shown += letter;
    }
    return {sample.typed + "x'", attribute.type == Type::secret ? "********" : sample.shown + 'x'};
}

Sample random_item(const Attribute& attribute, std::mt19937& random) {
    if (attribute.type == Type::integer && (attribute.words.empty() || random() % 2 == 0)) {
        const std::array choices{
            attribute.minimum, attribute.maximum,
            std::uniform_int_distribution{attribute.minimum, attribute.maximum}(random)};
        const std::string digits = std::to_string(choices[random() % choices.size()]);
        return {digits, digits};
    }
    // These two have grammars of their own.
    if (attribute.keyword == "SSLCIPH") {
        return {"ANY_TLS13", "ANY_TLS13"};
    }
    if (attribute.keyword == "SSLPEER") {
        return {"'CN=a*, O=Z0'", "CN=a*, O=Z0"};
    }
    if (attribute.words.empty()) {
        return random_text(attribute, random);
    }
    const std::string word{attribute.words[random() % attribute.words.size()].text};
    // Of two words for one value, the first is shown.
    return {word, std::string{attribute.word_of(attribute.number_of(word).value()).value()}};
}

Sample random_parameter(const Attribute& attribute, std::mt19937& random) {
    Sample value = random_item(attribute, random);
    if (attribute.type == Type::flag) {
        return value;
    }
    if (attribute.type == Type::choice_list || attribute.type == Type::text_list ||
        attribute.type == Type::name_list) {
        const Sample second = random_item(attribute, random);
        value = {value.typed + " , " + second.typed, value.shown + ',' + second.shown};
    }
    return {fmt::format("{} ( {} )", attribute.keyword, value.typed),
            fmt::format("{}({})", attribute.keyword, value.shown)};
}

TEST_F(Mqsc, AnyValueOfAnyAttributeIsShownAsItWasSetEvenAfterARestart) {
    std::mt19937 random{2};
    // A subscription's attributes must agree with one another, and a status has none to set.
    const auto kinds = objects::all_kinds().first(static_cast<std::size_t>(Kind::topic));
    for (int round = 0; round < 72; ++round) {
        const Kind kind = kinds[round % kinds.size()];
        const Family family = objects::family_of(kind);
        const std::string object = family == Family::queue_manager ? "QMGR"
                                   : family != Family::channel
                                       ? fmt::format("{}(X{})", objects::keyword_of(kind), round)
                                       : fmt::format("CHANNEL(X{}) CHLTYPE(SVRCONN)", round);
        std::vector<Sample> samples;
        for (const Attribute& attribute : objects::attributes_of(kind)) {
            const std::string_view rival = round / kinds.size() % 2 == 0 ? "CLUSNL" : "CLUSTER";
            // These must agree with other attributes, and have tests of their own.
            const bool is_constrained = attribute.keyword == "STREAMQ" ||
                                        attribute.keyword == "CLCHNAME" ||
                                        attribute.keyword == "PSCLUS" ||
                                        (attribute.keyword == "USAGE" && kind == Kind::local_queue);
            if (attribute.access == Access::settable && attribute.keyword != rival &&
                attribute.keyword != "REPOSNL" && !is_constrained) {
                samples.push_back(random_parameter(attribute, random));
            }
        }
        std::ranges::shuffle(samples, random);
        std::string command = (family == Family::queue_manager ? "ALTER " : "DEFINE ") + object;
        for (const Sample& sample : samples) {
            command += (random() % 2 == 0 ? " " : ",") + sample.typed;
        }
        ok(command);
        const std::string display = ok("DISPLAY " + object);
        for (const Sample& sample : samples) {
            ASSERT_THAT(display, HasSubstr(' ' + sample.shown)) << command;
        }
    }
    const auto everything = [&] {
        return ok("DIS QMGR") + ok("DIS Q(*) ALL") + ok("DIS CHL(*) ALL") + ok("DIS PRO(*) ALL") +
               ok("DIS NL(*) ALL") + ok("DIS TOPIC(*) ALL");
    };
    const std::string before = everything();
    restart();
    EXPECT_EQ(everything(), before);
}

}  // namespace
}  // namespace quoin::admin
