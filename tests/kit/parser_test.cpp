#include "kit/parser.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace quoin::kit {
namespace {

using namespace std::string_literals;

Settings settings_of(std::string_view text) {
    const auto settings = parse_settings(text);
    EXPECT_TRUE(settings) << settings.error().problem;
    return settings.value_or(Settings{});
}

/// `LINE:COLUMN [KEYWORD] PROBLEM`.
std::string fault_of(std::string_view text) {
    const auto settings = parse_settings(text);
    if (settings) {
        return "no fault";
    }
    const Fault& fault = settings.error();
    return std::to_string(fault.line) + ":" + std::to_string(fault.column) + " [" +
           std::string{fault.keyword} + "] " + fault.problem;
}

void expect_fault(std::string_view text, const std::string& place, const std::string& keyword,
                  const std::string& problem) {
    EXPECT_EQ(fault_of(text), place + " [" + keyword + "] " + keyword + ": " + problem);
}

std::string utf16(std::u16string_view text, bool is_big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(is_big_endian ? unit >> 8 : unit);
        bytes += static_cast<char>(is_big_endian ? unit : unit >> 8);
    }
    return bytes;
}

TEST(Grammar, AbsentAndDefaultKeywordsHaveTheDefaults) {
    const Settings defaults{.sleep_time = 10, .message_size = 4'194'304, .warnings_allowed = 0};
    EXPECT_EQ(settings_of(""), defaults);
    ASSERT_EQ(keywords().size(), 11);
    for (const std::string_view keyword : keywords()) {
        EXPECT_EQ(settings_of(std::string{keyword} + " = DEFAULT"), defaults);
        EXPECT_EQ(settings_of(std::string{keyword} + "=default#"), defaults);
    }
}

TEST(Grammar, StringsAreTakenAsWritten) {
    EXPECT_EQ(settings_of(R"(qmanager = "DEFAULT")").qmanager, "DEFAULT");
    EXPECT_EQ(settings_of(R"(INPUT_QNAME="app.In/1_%")").input_qname, "app.In/1_%");
    EXPECT_EQ(settings_of(R"(error_filename = " a\n #=""b"" " # "c")").error_filename,
              R"( a\n #="b" )");
}

TEST(Grammar, FilesReadTheSameHoweverTheyWereSaved) {
    const std::u16string marked = u"\uFEFFerror_filename = \"ü😀\"\r\nsleep_time = 7\r\n";
    for (const std::string& text : {
             "error_filename = \"ü😀\"\nsleep_time = 7\n"s,
             "error_filename=\"ü😀\"\r\nsleep_time=007"s,
             "error_filename = \"ü😀\"\rsleep_time = 7\r"s,
             "\uFEFFerror_filename = \"ü😀\"\n\uFEFFsleep_time\u00A0=\u00A07\u00A0\n"s,
             "# \xFC\n\n\terror_filename\t=\t\"ü😀\"\t\n \n sleep_time = 7 # \"\n"s,
             utf16(marked, false),
             utf16(marked, true),
             utf16(marked.substr(1), false),
             utf16(marked.substr(1), true),
         }) {
        EXPECT_EQ(settings_of(text), (Settings{.error_filename = "ü😀", .sleep_time = 7})) << text;
    }
}

TEST(Faults, AnUnknownKeywordNamesTheNearest) {
    EXPECT_EQ(fault_of("\r\n\r\n  Eror_Qname = \"A\""),
              "3:3 [error_qname] there is no such keyword; the nearest keyword is error_qname");
    for (const auto& [typed, meant] : {std::pair{"SleepTime", "sleep_time"},
                                       {"queue_manager", "qmanager"},
                                       {"error_mail_address", "error_mail_addr"},
                                       {"db_login", "database_login"},
                                       {"Reply Qname", "reply_qname"}}) {
        EXPECT_EQ(parse_settings(typed + " = 1"s).error().keyword, meant);
    }
}

TEST(Faults, ALineStartsWithAKeyword) {
    EXPECT_EQ(fault_of("\uFEFF; sleep_time = 1"),
              "1:1 [sleep_time] expected a keyword, or # to start a comment; the nearest keyword "
              "is sleep_time");
    EXPECT_EQ(fault_of("\t***"), "1:2 [] expected a keyword, or # to start a comment");
}

TEST(Faults, AnEntryIsAKeywordAnEqualsSignAndOneValue) {
    expect_fault("Sleep_Time 10", "1:12", "sleep_time", "expected = after the keyword");
    expect_fault("sleep_time = # none", "1:14", "sleep_time",
                 "the value is missing; write DEFAULT to select the default");
    expect_fault("sleep_time = 10 s", "1:17", "sleep_time",
                 "only a # comment may follow the value");
    expect_fault("error_filename = \"üü\";", "1:22", "error_filename",
                 "only a # comment may follow the value; write a quote inside a string twice");
    expect_fault("\nqmanager = DEFAULT\nQMANAGER = \"A\"", "3:1", "qmanager",
                 "it was already set on line 2");
}

TEST(Faults, StringsAreQuotedWholeAndNotEmpty) {
    for (const char* value : {"QM1", "'QM1'", "“QM1”", "1", "DEFAULTS"}) {
        expect_fault("qmanager="s + value, "1:10", "qmanager",
                     "expected a string in straight double quotes, or DEFAULT");
    }
    for (const char* value : {"\"", "\"QM1\n\"", "\"QM1\"\""}) {
        expect_fault("qmanager="s + value, "1:10", "qmanager",
                     "the string has no closing quote on its line");
    }
    expect_fault("qmanager=\"\"", "1:10", "qmanager",
                 "the string is empty; write DEFAULT to select the default");
    for (const std::string& text :
         {"error_filename=\"a\0b\""s, utf16(u"error_filename=\"\xD800\"", false)}) {
        expect_fault(text, "1:16", "error_filename",
                     "the string holds a control character or a damaged one");
    }
}

TEST(Faults, StringsHaveALongestLength) {
    for (const auto& [keyword, longest] : {std::pair{"qmanager"s, 48},
                                           {"input_qname", 48},
                                           {"output_qname", 48},
                                           {"reply_qname", 48},
                                           {"error_qname", 48},
                                           {"error_filename", 4095},
                                           {"error_mail_addr", 254},
                                           {"database_login", 1024}}) {
        const std::string start = keyword + "=\"a/" + std::string(longest - 2, 'b');
        EXPECT_EQ(fault_of(start + "\""), "no fault");
        expect_fault(start + "c\"", "1:" + std::to_string(keyword.size() + 2), keyword,
                     "the string is longer than " + std::to_string(longest) + " bytes");
    }
}

TEST(Faults, NamesAddressesAndLoginsHaveTheirForms) {
    for (const char* name : {"A B", "A-B", "A*", "Ü", "A "}) {
        expect_fault("input_qname=\""s + name + "\"", "1:13", "input_qname",
                     "a name may hold only A-Z, a-z, 0-9 and . / _ %");
    }
    for (const char* address : {"-oQ/tmp", "a@example.com b@example.com"}) {
        expect_fault("error_mail_addr=\""s + address + "\"", "1:17", "error_mail_addr",
                     "an address may not hold a blank or start with a hyphen");
    }
    for (const char* login : {"user", "/password"}) {
        expect_fault("database_login=\""s + login + "\"", "1:16", "database_login",
                     "expected a user, a slash and a password");
    }
}

TEST(Faults, NumbersAreBareWholeAndInRange) {
    expect_fault("sleep_time=\"1\"", "1:12", "sleep_time",
                 "expected a number without quotes, or DEFAULT");
    for (const char* number : {"1.5", "1,000", "10s", "0x10", "+1", "-", "ten"}) {
        expect_fault("sleep_time="s + number, "1:12", "sleep_time",
                     "expected a whole number in digits alone, or DEFAULT");
    }
    for (const auto& [keyword, least, most] : {std::tuple{"sleep_time"s, 0, 86'400},
                                               {"message_size", 1, 1'073'741'824},
                                               {"warnings_allowed", 0, 999'999'999}}) {
        EXPECT_EQ(fault_of(keyword + "=" + std::to_string(least)), "no fault");
        EXPECT_EQ(fault_of(keyword + "=" + std::to_string(most)), "no fault");
        for (const std::string& number : {std::to_string(least - 1), std::to_string(most + 1),
                                          "4294967297"s, std::string(40, '9')}) {
            expect_fault(
                keyword + "=" + number, "1:" + std::to_string(keyword.size() + 2), keyword,
                "the number must be from " + std::to_string(least) + " to " + std::to_string(most));
        }
    }
}

TEST(Faults, AFileHasALargestSize) {
    EXPECT_EQ(fault_of(std::string(1'048'576, '#')), "no fault");
    EXPECT_EQ(fault_of(std::string(1'048'577, '#')),
              "0:0 [] the file is larger than 1048576 bytes");
}

TEST(Login, NoSlipOfOneCharacterBringsItIntoAFault) {
    const std::string clean = "qmanager = \"A\"\ndatabase_login = \"ZZZZ/QQQQ\"\nsleep_time = 1";
    int faults = 0;
    for (std::size_t place = 0; place < clean.size(); ++place) {
        for (const std::size_t removed : {0, 1}) {
            for (const char* added : {"", "\"", "\n", " ", "=", "#", "x", "\x01"}) {
                const std::string fault =
                    fault_of(std::string{clean}.replace(place, removed, added));
                faults += fault == "no fault" ? 0 : 1;
                for (const char* secret : {"ZZ", "zz", "QQ", "qq"}) {
                    EXPECT_EQ(fault.find(secret), std::string::npos) << fault;
                }
            }
        }
    }
    EXPECT_GT(faults, 500);
}

TEST(Login, AColumnDoesNotPointInsideIt) {
    EXPECT_EQ(parse_settings(R"(database_login="a/bc"d")").error().column, 16);
}

std::string any_text(const std::string& letters, std::size_t longest) {
    return *rc::gen::container<std::string>(*rc::gen::inRange<std::size_t>(1, longest + 1),
                                            rc::gen::elementOf(letters));
}

std::string in_quotes(std::string_view text) {
    std::string written = "\"";
    for (const char letter : text) {
        written.append(letter == '"' ? 2 : 1, letter);
    }
    return written + '"';
}

std::string any_spelling(std::string keyword, const std::string& value) {
    for (char& letter : keyword) {
        letter = *rc::gen::element(letter, static_cast<char>(std::toupper(letter)));
    }
    const auto blanks = [] { return *rc::gen::element(""s, " "s, "\t "s); };
    return blanks() + keyword + blanks() + "=" + blanks() + value + blanks() +
           *rc::gen::element(""s, "# sleep_time = \""s) +
           *rc::gen::element("\n"s, "\r\n"s, "\r"s, "\n\n"s);
}

TEST(Property, WhatIsWrittenInAnySpellingAndOrderIsReadBack) {
    EXPECT_TRUE(rc::check([] {
        const Settings settings{.reply_qname = any_text("AZaz09./_%", 48),
                                .error_filename = any_text("a/\\ \t\"'#=\xFC", 60),
                                .database_login = "u/" + any_text("a/\\ \"'#=", 20),
                                .sleep_time = *rc::gen::inRange(0, 86'401),
                                .message_size = *rc::gen::inRange(1, 1'073'741'825)};
        std::string text;
        for (const std::string& line :
             {any_spelling("reply_qname", in_quotes(settings.reply_qname)),
              any_spelling("error_filename", in_quotes(settings.error_filename)),
              any_spelling("database_login", in_quotes(settings.database_login)),
              any_spelling("sleep_time", std::to_string(settings.sleep_time)),
              any_spelling("message_size", std::to_string(settings.message_size)),
              any_spelling("qmanager", "DEFAULT")}) {
            text.insert(*rc::gen::arbitrary<bool>() ? 0 : text.size(), line);
        }
        const bool is_read_back = parse_settings(text) == settings;
        RC_ASSERT(is_read_back);
    }));
}

}  // namespace
}  // namespace quoin::kit
