// Patterns, and the forms that are stored and sent. tests/admin has publishing and subscribing.
#include <deque>
#include <random>

#include <gtest/gtest.h>

#include "engine/topics/pattern_tree.hpp"
#include "engine/topics/proxies.hpp"
#include "engine/topics/publication_header.hpp"
#include "engine/topics/subscription.hpp"

namespace quoin::engine {
namespace {

using Items = std::span<const std::string_view>;

/// The definition of matching, with no thought for speed.
bool plainly_matches(Items pattern, Items topic, std::string_view one, std::string_view any) {
    if (pattern.empty()) {
        return topic.empty();
    }
    if (pattern[0] == any && plainly_matches(pattern.subspan(1), topic, one, any)) {
        return true;
    }
    return !topic.empty() && (pattern[0] == any || pattern[0] == one || pattern[0] == topic[0]) &&
           plainly_matches(pattern.subspan(pattern[0] == any ? 0 : 1), topic.subspan(1), one, any);
}

std::vector<std::string_view> letters_of(std::string_view text) {
    std::vector<std::string_view> letters;
    letters.reserve(text.size());
    for (std::size_t index = 0; index < text.size(); ++index) {
        letters.push_back(text.substr(index, 1));
    }
    return letters;
}

bool plainly_matches(const TopicPattern& pattern, std::string_view topic) {
    return pattern.wildcards() == Wildcards::levels
               ? plainly_matches(levels_of(pattern.text()), levels_of(topic), "+", "#")
               : plainly_matches(letters_of(pattern.text()), letters_of(topic), "?", "*");
}

std::string random_topic(std::mt19937& random) {
    constexpr std::array levels{"a", "a", "b", "ab", "", "+", "#", "*", "a?"};
    std::string topic = levels[random() % levels.size()];
    for (auto more = random() % 4; more > 0 || topic.empty(); more -= more > 0 ? 1 : 0) {
        topic = topic + '/' + levels[random() % levels.size()];
    }
    return topic;
}

TEST(PatternTree, FindsJustThePatternsThatMatch) {
    std::mt19937 random{1};
    std::deque<TopicPattern> patterns;
    PatternTree tree;
    PatternTree::Key first = 0;
    for (int round = 0; round < 1500; ++round) {
        const Wildcards wildcards = random() % 3 == 0 ? Wildcards::characters : Wildcards::levels;
        patterns.push_back(TopicPattern::parse(random_topic(random), wildcards).value());
        tree.insert(patterns.back(), first + patterns.size() - 1);
        if (patterns.size() > 60) {
            tree.erase(patterns.front(), first++);
            patterns.pop_front();
        }
        const std::string topic = random_topic(random);
        std::vector<PatternTree::Key> expected;
        for (std::size_t index = 0; index < patterns.size(); ++index) {
            const bool matches = plainly_matches(patterns[index], topic);
            ASSERT_EQ(patterns[index].matches(topic), matches)
                << patterns[index].text() << ' ' << topic;
            if (matches) {
                expected.push_back(first + index);
            }
        }
        ASSERT_EQ(tree.matching(topic), expected) << topic;
    }
    for (const TopicPattern& pattern : patterns) {
        tree.erase(pattern, first++);
    }
    EXPECT_TRUE(tree.empty());
}

TEST(PatternTree, TakesAPatternThatWouldMakeBacktrackingEndless) {
    std::string text;
    std::string topic;
    for (int level = 0; level < 300; ++level) {
        text += "#/a/";
        topic += "a/a/";
    }
    const TopicPattern pattern = TopicPattern::parse(text + "b", Wildcards::levels).value();
    PatternTree tree;
    tree.insert(pattern, 1);
    EXPECT_TRUE(tree.matching(topic + "c").empty());
    EXPECT_FALSE(pattern.matches(topic + "c"));
    EXPECT_EQ(tree.matching(topic + "b").size(), 1);
}

TEST(TopicPattern, ReachesABranchIfItMatchesAnythingThere) {
    std::mt19937 random{2};
    for (int round = 0; round < 20'000; ++round) {
        const Wildcards wildcards = random() % 3 == 0 ? Wildcards::characters : Wildcards::levels;
        const TopicPattern pattern = TopicPattern::parse(random_topic(random), wildcards).value();
        const std::string branch = random_topic(random);
        // If anything below the branch matches, some tail of the pattern's own text does.
        bool reaches = plainly_matches(pattern, branch);
        for (std::size_t start = 0; start <= pattern.text().size(); ++start) {
            reaches |= plainly_matches(pattern, branch + '/' + pattern.text().substr(start));
        }
        ASSERT_EQ(pattern.reaches(branch), reaches) << pattern.text() << ' ' << branch;
    }
    // Where the text is not UTF-8, a slash and the byte after it can be one character.
    EXPECT_TRUE(TopicPattern::parse("a/\x80?", Wildcards::characters)->reaches("a"));
}

// Members of different releases must agree on these bytes.
TEST(ForwardedPublication, OfVersionOneIsRead) {
    using namespace std::string_literals;
    const std::string front = "QPB1\x01\x09\0\0\0\0\0\0\0\x05MQSTR\x03\0\0\0a/b"s;
    const PublicationHeader header{"a/b", PublicationHeader::Manner::to_retain, 9,
                                   message::Format{"MQSTR"}};
    EXPECT_EQ(text_of(write_publication_header(header)), front);
    const auto read = [](std::string_view data) {
        return read_forwarded({.format = PublicationHeader::format},
                              SharedBytes::copy_of(bytes_of(data)));
    };
    const Forwarded forwarded = read(front + "data").value();
    EXPECT_EQ(forwarded.header, header);
    EXPECT_EQ(forwarded.descriptor.format, header.next);
    EXPECT_EQ(text_of(forwarded.body.view()), "data");
    for (std::size_t size = 0; size < front.size(); ++size) {
        EXPECT_FALSE(read(front.substr(0, size))) << size;
    }
}

TEST(ProxyName, GivesItsPatternOrNothing) {
    using namespace std::string_view_literals;
    EXPECT_TRUE(pattern_in_proxy_name("T:a/#").value().matches("a/b"));
    EXPECT_FALSE(pattern_in_proxy_name("C:a/#").value().matches("a/b"));
    for (const std::string_view name : {""sv, "T"sv, "T:"sv, "X:a"sv, "C:a%"sv, "T:a\0b"sv}) {
        EXPECT_FALSE(pattern_in_proxy_name(name)) << name;
    }
}

// Every later release must read these bytes in this way.
TEST(StoredSubscription, OfFormatOneOpens) {
    using namespace std::string_literals;
    const std::string bytes =
        "\x01\x09\0\0\0\0\0\0\0\x02\x03\0\0\0t/#"
        "\x01\x0A\x01\x00\x50\x0C\0\0\x01\x01\0\0\0S"s;
    const Subscription stored = Subscription::decode(bytes_of(bytes)).value();
    EXPECT_EQ(stored.name(), "S");
    EXPECT_EQ(stored.expires_at, WallTime{std::chrono::microseconds{9}});
    EXPECT_TRUE(stored.manner.is_shared && !stored.manner.is_grouped);
    EXPECT_TRUE(stored.pattern.matches("t/a"));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_FALSE(Subscription::decode(bytes_of(bytes).first(size))) << size;
    }
}

}  // namespace
}  // namespace quoin::engine
