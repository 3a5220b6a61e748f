// How much the engine remembers of what it could learn or choose again, and for how long.
#include <chrono>

#include "engine/authority/known_users.hpp"
#include "engine/clustering/group_places.hpp"
#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

using Remembering = EngineTest;

TEST_F(Remembering, AUsersGroupsLastAMinute) {
    KnownUsers users{rig.runtime};
    users.look_up_with([](std::string user, Callback<security::Identity> done) {
        done(security::Identity{std::move(user)});
        return security::Request{};
    });
    users.learn("alice", [] {});
    rig.runtime.pass(std::chrono::milliseconds{59'999});
    EXPECT_TRUE(users.knows("alice"));
    rig.runtime.pass(std::chrono::milliseconds{1});
    EXPECT_FALSE(users.knows("alice"));
}

TEST_F(Remembering, TheLatest4096GroupsKeepTheirPlaces) {
    GroupPlaces places{*rig.store};
    const auto group = [](int number) { return GroupId::from(bytes_of(std::to_string(number))); };
    const auto remember = [&](int number) {
        places.remember({.group = {.id = group(number), .flags = MQMF_MSG_IN_GROUP}}, "IN", {});
    };
    for (int number = 1; number <= 4'096; ++number) {
        remember(number);
    }
    EXPECT_NE(places.find(group(1), "IN"), nullptr);
    remember(4'097);
    EXPECT_EQ(places.find(group(1), "IN"), nullptr);
    EXPECT_NE(places.find(group(2), "IN"), nullptr);
}

}  // namespace
}  // namespace quoin::engine
