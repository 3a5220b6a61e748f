#include "security/profile.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "security/authority_table.hpp"

namespace quoin::security {
namespace {

/// The rules, one character at a time and with no thought for speed.
bool matches_slowly(std::string_view profile, std::string_view name) {
    const auto skips_to = [&](std::string_view rest, auto may_stop) {
        for (std::size_t size = 0; size <= name.size(); ++size) {
            if (may_stop(name.substr(0, size)) && matches_slowly(rest, name.substr(size))) {
                return true;
            }
        }
        return false;
    };
    if (profile == "**") {
        return true;
    }
    if (profile == ".**") {
        return name.empty() || name.starts_with('.');
    }
    if (profile.starts_with("**.")) {
        return skips_to(profile.substr(3),
                        [](std::string_view part) { return part.empty() || part.ends_with('.'); });
    }
    if (profile.starts_with('*')) {
        return skips_to(profile.substr(1),
                        [](std::string_view part) { return part.find('.') == part.npos; });
    }
    if (profile.empty() || name.empty()) {
        return profile.empty() && name.empty();
    }
    return (profile[0] == '?' ? name[0] != '.' : profile[0] == name[0]) &&
           matches_slowly(profile.substr(1), name.substr(1));
}

std::string any_of(const std::vector<std::string>& qualifiers) {
    std::string text = *rc::gen::elementOf(qualifiers);
    for (int more = *rc::gen::resize(100, rc::gen::inRange(0, 3)); more > 0; --more) {
        text += '.' + *rc::gen::elementOf(qualifiers);
    }
    return text;
}

std::string any_name() {
    return any_of({"A", "B", "AB", "ABA", "BAB"});
}

std::vector<std::string> some_profiles() {
    std::vector<std::string> profiles;
    while (profiles.size() < 40) {
        std::string profile = any_of({"A", "AB", "?", "A?", "*", "A*", "*B", "*A*", "?*A", "**"});
        if (check_profile(profile) && std::ranges::count(profiles, profile) == 0) {
            profiles.push_back(std::move(profile));
        }
    }
    return profiles;
}

TEST(Profile, MatchesAsTheRulesSay) {
    EXPECT_TRUE(rc::check([] {
        const std::string name = any_name();
        for (const std::string& profile : some_profiles()) {
            RC_ASSERT(matches(profile, name) == matches_slowly(profile, name));
        }
    }));
}

TEST(Profile, PrecedenceIsDecidedFromTheLeft) {
    const std::vector<std::string> best_first{"AB.CD", "AB.CD.**", "AB.C?", "AB.C*",  "AB.?D",
                                              "AB.*D", "AB.*",     "AB.**", "AB*.CD", "A?.CD",
                                              "A*.CD", "*.CD",     "**.CD", "**"};
    for (auto better = best_first.begin(); better != best_first.end(); ++better) {
        EXPECT_TRUE(matches(*better, "AB.CD")) << *better;
        for (auto worse = better + 1; worse != best_first.end(); ++worse) {
            EXPECT_TRUE(is_more_specific(*better, *worse)) << *better << ' ' << *worse;
            EXPECT_FALSE(is_more_specific(*worse, *better)) << *better << ' ' << *worse;
        }
    }
}

TEST(Profile, EachEntitysMostSpecificRecordCountsAndTheyAddUp) {
    EXPECT_TRUE(rc::check([] {
        const std::string name = any_name();
        const std::vector<Entity> own{{Entity::Type::principal, "ann"},
                                      {Entity::Type::group, "staff"}};
        const std::vector<Entity> all{own[0], own[1], {Entity::Type::group, "ann"}};
        AuthorityTable table;
        std::vector<AuthorityRecord> matching;
        for (const std::string& profile : some_profiles()) {
            const AuthorityRecord record{
                {ObjectType::queue, profile},
                *rc::gen::elementOf(all),
                Authorities::from_bits(*rc::gen::resize(100, rc::gen::arbitrary<std::uint16_t>()))};
            table.set(record);
            table.set({{ObjectType::topic, profile}, own[0], {Authority::publish}});
            if (*rc::gen::element(true, false, false)) {
                table.erase(record.profile, record.entity);
            } else if (matches_slowly(profile, name)) {
                RC_ASSERT(profile == name || is_more_specific(name, profile));
                matching.push_back(record);
            }
        }
        Authorities expected;
        for (const AuthorityRecord& record : matching) {
            const bool is_hidden = std::ranges::any_of(matching, [&](const AuthorityRecord& other) {
                return other.entity == record.entity &&
                       is_more_specific(other.profile.name, record.profile.name);
            });
            if (!is_hidden && record.entity != all.back()) {
                expected |= record.authorities;
            }
        }
        RC_ASSERT(table.held(own, {ObjectType::queue, name}).bits() == expected.bits());
    }));
}

}  // namespace
}  // namespace quoin::security
