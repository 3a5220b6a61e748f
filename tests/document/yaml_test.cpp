// Text files, quantities and YAML.
#include "document/yaml.hpp"

#include "document/quantities.hpp"
#include "document/text_file.hpp"
#include "tests/document/fixture.hpp"

namespace quoin::document {
namespace {

using namespace std::chrono_literals;

std::string mistake_in(std::string_view text, void (*read)(const Yaml&) = [](const Yaml&) {}) {
    try {
        read(Yaml::parse(text));
    } catch (const Mistake& mistake) {
        return mistake.describe("f");
    }
    return "no mistake";
}

TEST(TextFile, ReadsAsPeopleSaveIt) {
    const ScratchFolder folder;
    for (const std::string& bytes : {std::string{"é\nb\n"}, std::string{"\xEF\xBB\xBFé\r\nb\r\n"},
                                     std::string{"é\rb\r"}, in_utf16(u"é\r\nb\r\n")}) {
        const std::string path = folder.write("file", bytes);
        EXPECT_EQ(value_of(read_text_file(path, 100)), "é\nb\n");
        EXPECT_EQ(value_of(read_file(path, bytes.size())), bytes);
    }
}

TEST(TextFile, NamesTheFileAndTheCause) {
    const ScratchFolder folder;
    const std::string path = folder.write("long", std::string(1025, 'x'));
    EXPECT_EQ(error_of(read_file(path, 1024)), path + " is longer than the limit of 1 kB");
    EXPECT_EQ(error_of(read_file(path + "er", 1)),
              "cannot read " + path + "er: No such file or directory");
    EXPECT_THAT(error_of(read_file(folder.path, 1)), HasSubstr("Is a directory"));
}

TEST(Quantities, Sizes) {
    for (const char* text : {"2048", "2048b", " 2 kB ", "2K", "2KiB", "2.0kb", "2048 Bytes"}) {
        EXPECT_EQ(value_of(parse_size(text)), 2048U) << text;
    }
    EXPECT_EQ(value_of(parse_size("1.5MB")), 1'572'864U);
    for (const char* text : {"", "kB", "-1", "1e3", "2,048", "2.048", "1..2k", "2 kbit", "2k|kb",
                             "nan", "99999999999999999999999GB"}) {
        EXPECT_THAT(error_of(parse_size(text)), HasSubstr("'" + std::string{text} + "'"));
    }
    EXPECT_EQ(size_text(0), "0 B");
    EXPECT_EQ(size_text(1025), "1025 B");
    EXPECT_EQ(size_text(1'572'864), "1536 kB");
    EXPECT_EQ(size_text(2'097'152), "2 MB");
}

TEST(Quantities, Durations) {
    EXPECT_EQ(value_of(parse_duration("500ms")), 500ms);
    EXPECT_EQ(value_of(parse_duration("1.5 S")), 1500ms);
    EXPECT_EQ(value_of(parse_duration("2min")), 2min);
    EXPECT_EQ(value_of(parse_duration("30 days")), 720h);
    EXPECT_THAT(error_of(parse_duration("5")), HasSubstr("with its unit"));
    EXPECT_THAT(error_of(parse_duration("0s")), HasSubstr("not from 1 ms to 30 days"));
    EXPECT_THAT(error_of(parse_duration("721h")), HasSubstr("not from 1 ms to 30 days"));
}

TEST(Yaml, KeepsKindsAndPlaces) {
    const Yaml root = Yaml::parse("a: 7\nb:\n  - 'é'\n  - [é, ~]\nnull:\nd: !!str null\n");
    EXPECT_EQ(root.items[0].number(0, 9), 7);
    EXPECT_TRUE(root.items[0].is_plain);
    EXPECT_EQ(root.items[0].list().size(), 1U);
    EXPECT_FALSE(root.items[1].items[0].is_plain);
    const Yaml& tilde = root.items[1].items[1].items[1];
    EXPECT_TRUE(tilde.is_nothing());
    EXPECT_EQ(tilde.position, (Position{4, 9}));
    EXPECT_EQ(root.keys[2].text(), "null");
    EXPECT_TRUE(root.items[2].list().empty());
    EXPECT_EQ(root.items[3].text(), "null");
    EXPECT_TRUE(Yaml::parse("# only a comment\n").is_nothing());
}

TEST(Yaml, ReadsMarksAndLineEnds) {
    for (const std::string& text :
         {std::string{"\xEF\xBB\xBF---\r\na: |\r\n  é\r\n"}, in_utf16(u"---\r\na: |\r\n  é\r\n")}) {
        const Yaml root = Yaml::parse(text);
        EXPECT_EQ(root.keys.at(0).position, (Position{2, 1}));
        EXPECT_EQ(root.items.at(0).text(), "é\n");
    }
}

TEST(Yaml, MergesWithoutOverriding) {
    const Yaml root = Yaml::parse("- &x {a: 1, b: 1}\n- &y {b: 2, c: 2}\n- {<<: [*x, *y], a: 3}");
    const Fields fields{root.items[2], {"a", "b", "c"}};
    EXPECT_EQ(fields.require("a").text() + fields.require("b").text() + fields.require("c").text(),
              "312");
    EXPECT_EQ(mistake_in("<<: 5"), "f:1:5: expected a map of keys and values, but found '5'");
}

TEST(Yaml, NamesMistakesInPlainWords) {
    for (const auto& [text, mistake] : std::initializer_list<std::pair<const char*, const char*>>{
             {"a:\n\tb: 1", "f:2:1: YAML does not allow a tab here"},
             {"a: x\n\tb: 1", "f:2:1: YAML does not allow a tab here"},
             {"a: 1\n---\nb: 2", "f:2:1: a second document starts here"},
             {"a: 1\na: 2", "f:2:1: the key 'a' occurs twice"},
             {"a: b: c", "f:1:5: a key cannot start here"},
             {"a:\n    b: 1\n  c: 2", "f:3:3: this does not line up"},
             {"a: {b: ${json:/c}}", "f:1:9: within brackets or braces, a text that holds ${"},
             {"a: @id", "f:1:4: a text that starts with this character needs quotes"},
             {"a: 'b\nc: d", "f:2:5: a quote is not closed (in what starts on line 1)"},
             {"a: \"C:\\orders\"", "f:1:7: a backslash within double quotes"},
             {"a: *b", "f:1:4: no value above has the anchor '&b'"},
             {"a: &b [*b]", "f:1:8: no value above has the anchor '&b'"},
             {"a: !include b", "f:1:4: tags have no meaning here"},
             {"[a]: b", "f:1:1: a key must be a text"},
             {"a: \"\\0\"", "f:1:4: a text cannot hold the character NUL"},
             {"a:\n  b: \xFC", "f:2:6: this is not UTF-8"},
         }) {
        EXPECT_THAT(mistake_in(text), StartsWith(mistake));
    }
}

TEST(Yaml, RefusesWhatIsPastItsLimits) {
    EXPECT_EQ(mistake_in(repeated("[", 64) + repeated("]", 64)), "no mistake");
    EXPECT_EQ(mistake_in(repeated("[", 100'000)), "f:1:65: this is more than 64 levels deep");
    EXPECT_THAT(mistake_in("- &a " + repeated("[", 63) + repeated("]", 63) + "\n- [*a]"),
                HasSubstr("64 levels deep"));
    EXPECT_THAT(mistake_in(std::string(Yaml::longest_file + 1, ' ')), HasSubstr("limit of 1 MB"));
    EXPECT_THAT(mistake_in("- &a x\n" + repeated("- &a [*a, *a, *a, *a]\n", 40)),
                HasSubstr("more than 100000 values"));
    EXPECT_THAT(mistake_in("- &a " + std::string(100'000, 'x') + repeated("\n- *a", 200)),
                HasSubstr("16 MB of text"));
}

TEST(Yaml, ReadersSayWhatTheyWanted) {
    EXPECT_TRUE(Yaml::parse("Yes").flag());
    EXPECT_FALSE(Yaml::parse("off").flag());
    EXPECT_EQ(Yaml::parse("2s").duration(), 2s);
    EXPECT_EQ(Yaml::parse("2k").size(), 2048U);
    EXPECT_EQ(Yaml::parse("Message-ID").choice({"none", "message_id"}), 1U);
    EXPECT_EQ(mistake_in("10", [](const Yaml& value) { (void)value.number(1, 9); }),
              "f:1:1: expected a whole number from 1 to 9, but found '10'");
    EXPECT_EQ(mistake_in("[a]", [](const Yaml& value) { (void)value.text(); }),
              "f:1:1: expected a text, but found a list");
    EXPECT_EQ(mistake_in("jsno", [](const Yaml& value) { (void)value.choice({"xml", "json"}); }),
              "f:1:1: expected xml or json, but found 'jsno'; did you mean 'json'?");
}

TEST(Yaml, FieldsKnowTheirKeys) {
    const auto read = [](const Yaml& map) {
        const Fields fields{map, {"queue", "topic", "on_error"}};
        (void)fields.one_of({"queue", "topic"});
        (void)fields.require("on_error");
    };
    EXPECT_EQ(mistake_in("{Queue: Q, on-error: x}", read), "no mistake");
    EXPECT_EQ(mistake_in("{QUEU: Q}", read), "f:1:2: unknown key 'QUEU'; did you mean 'queue'?");
    EXPECT_EQ(mistake_in("{x: Q}", read),
              "f:1:2: unknown key 'x'; expected queue, topic or on_error");
    EXPECT_THAT(mistake_in("{queue:Q}", read), HasSubstr("put a space after the colon"));
    EXPECT_EQ(mistake_in("{queue: Q, QUEUE: R}", read), "f:1:12: the key 'queue' occurs twice");
    EXPECT_EQ(mistake_in("{queue: Q, topic: T}", read), "f:1:12: 'topic' cannot go with 'queue'");
    EXPECT_EQ(mistake_in("", read), "f:1:1: one of the keys queue or topic is needed");
    EXPECT_EQ(mistake_in("queue: Q", read), "f:1:1: the key 'on_error' is missing");
}

}  // namespace
}  // namespace quoin::document
