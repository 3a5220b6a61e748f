#include "login/checker.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <span>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sodium.h>

#include "security/login.hpp"
#include "tests/support/simulation/simulated_runtime.hpp"

namespace quoin::login {
namespace {

using namespace std::chrono_literals;
using Finding = Checker::Finding;
using Ticket = Checker::Ticket;
using testing::ElementsAre;

std::string cheap_line(const std::string& user, const std::string& password) {
    std::array<char, crypto_pwhash_argon2id_STRBYTES> hash{};
    EXPECT_EQ(crypto_pwhash_argon2id_str(hash.data(), password.data(), password.size(), 1, 8192),
              0);
    return user + ":" + hash.data() + "\n";
}

struct Rig {
    explicit Rig(std::uint64_t seed = 1) : random(seed) {}

    Ticket ask(const std::string& user, const std::string& password, const std::string& host = "a",
               std::uint64_t generation = 0) {
        return checker.check(
            {.credentials = {user, password}, .host = host, .generation = generation},
            [this, host](const Checker::Answer& answer) {
                findings.push_back(answer.finding);
                hosts += host;
            });
    }

    std::vector<Finding> answers() {
        runtime.run_until_idle();
        return std::exchange(findings, {});
    }

    /// Whether it is let in while no slow check can run.
    bool is_recalled(const std::string& password, const std::string& host = "a",
                     std::uint64_t generation = 0) {
        runtime.hold(Lane::passwords, true);
        const Ticket ticket = ask("app", password, host, generation);
        const bool recalled = answers() == std::vector{Finding::right};
        checker.cancel(ticket);
        runtime.hold(Lane::passwords, false);
        runtime.run_until_idle();
        return recalled;
    }

    simulation::Random random;
    simulation::SimulatedRuntime runtime{random};
    Checker checker{runtime, {.read_users = [this] { return file; }}};
    Result<std::string> file = cheap_line("app", "right");
    std::vector<Finding> findings;
    std::string hosts;
};

TEST(CheckerTest, ALoginIsRecalledOnlyWhileAllAboutItIsTheSame) {
    Rig rig;
    EXPECT_FALSE(rig.is_recalled("right"));
    EXPECT_TRUE(rig.is_recalled("right"));
    EXPECT_FALSE(rig.is_recalled("right", "another host"));
    EXPECT_FALSE(rig.is_recalled("right", "another host", 1));
    rig.runtime.pass(1h - 1ms);
    EXPECT_TRUE(rig.is_recalled("right"));
    rig.runtime.pass(1ms);
    EXPECT_FALSE(rig.is_recalled("right"));
    EXPECT_TRUE(rig.is_recalled("right"));
    rig.file = cheap_line("app", "changed");
    EXPECT_FALSE(rig.is_recalled("right"));
}

TEST(CheckerTest, WhatPamSaidIsRecalledForTenSeconds) {
    std::string folder = std::filesystem::temp_directory_path() / "quoin-pam-XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    std::ofstream{folder + "/quoin"} << "auth required pam_exec.so expose_authtok /bin/cat\n"
                                        "account required pam_permit.so\n";
    Rig rig;
    Checker checker{rig.runtime, {.read_users = [&] { return rig.file; }, .pam_folder = folder}};
    const auto log_in = [&] {
        checker.check(
            {.credentials = {"app", "any"}, .host = "a", .method = security::Method::pam},
            [&](const Checker::Answer& answer) { rig.findings.push_back(answer.finding); });
        return rig.answers();
    };
    EXPECT_THAT(log_in(), ElementsAre(Finding::right));
    std::ofstream{folder + "/quoin"} << "auth required pam_deny.so\n";
    rig.runtime.pass(10s - 1ms);
    EXPECT_THAT(log_in(), ElementsAre(Finding::right));
    rig.runtime.pass(1ms);
    EXPECT_THAT(log_in(), ElementsAre(Finding::wrong));
    std::filesystem::remove_all(folder);
}

TEST(CheckerTest, AfterAWrongGuessTheNextIsSlowToo) {
    Rig rig;
    rig.is_recalled("right");
    EXPECT_FALSE(rig.is_recalled("wrong", "another host"));
    EXPECT_TRUE(rig.is_recalled("right"));
    EXPECT_FALSE(rig.is_recalled("wrong"));
    EXPECT_FALSE(rig.is_recalled("right"));
}

TEST(CheckerTest, APoolThatArrivesTogetherPaysForOneCheck) {
    Rig rig;
    for (int count = 0; count < 100; ++count) {
        rig.ask("app", "right");
    }
    while (rig.findings.empty()) {
        ASSERT_TRUE(rig.runtime.step());
    }
    rig.runtime.hold(Lane::passwords, true);
    EXPECT_EQ(rig.answers(), std::vector(100, Finding::right));
}

TEST(CheckerTest, AFloodIsBoundedAndHurtsItsOwnHost) {
    Rig rig;
    rig.runtime.hold(Lane::passwords, true);
    for (std::size_t count = 0; count <= Checker::most_waiting; ++count) {  // One is being checked.
        rig.ask("app", "guess");
    }
    EXPECT_THAT(rig.answers(), ElementsAre());
    rig.ask("app", "right", "b");
    EXPECT_THAT(rig.answers(), ElementsAre(Finding::too_busy));
    rig.runtime.hold(Lane::passwords, false);
    const std::vector<Finding> rest = rig.answers();
    EXPECT_EQ(rest.size(), Checker::most_waiting + 1);
    EXPECT_EQ(rest.at(1), Finding::right);
    EXPECT_THAT(rig.hosts, testing::StartsWith("aaba"));
}

TEST(CheckerTest, AFileThatCannotBeUsedLetsNobodyIn) {
    Rig rig;
    const std::string good = rig.file.value();
    for (const auto& bad : {Result<std::string>{fail("no")}, Result<std::string>{good + "?"}}) {
        rig.file = good;
        rig.ask("app", "right");
        EXPECT_THAT(rig.answers(), ElementsAre(Finding::right));
        rig.file = bad;
        rig.ask("app", "right");
        EXPECT_THAT(rig.answers(), ElementsAre(Finding::wrong));
    }
}

TEST(CheckerTest, ADenialWaitsForTheDelayAndSaysTheSameOfAnyUser) {
    Rig rig;
    std::vector<std::string> told;
    int denials = 0;
    const auto log_in = [&](const std::string& user, const std::string& password) {
        return std::make_unique<security::Login>(
            security::LoginRules{.adopts_user = true, .delay_after_failure = 5s},
            security::Applicant{"claimed", "a", security::Credentials{user, password}}, rig.checker,
            rig.runtime, [&](const security::Denial&) { ++denials; },
            [&](const security::Admission& admission) {
                told.push_back(admission ? admission->user : admission.error().refusal.explanation);
            });
    };
    std::array logins{log_in("app", "wrong"), log_in("nobody", "right"), log_in("app", "right"),
                      log_in("gone", "wrong")};
    rig.runtime.pass(4999ms);
    rig.runtime.run_until_idle();
    EXPECT_THAT(told, ElementsAre("app"));
    EXPECT_EQ(denials, 3);
    logins.back().reset();
    rig.runtime.pass(1ms);
    rig.runtime.run_until_idle();
    EXPECT_THAT(told, ElementsAre("app", "AMQ5534E: user 'app' failed authentication",
                                  "AMQ5534E: user 'nobody' failed authentication"));
}

/// Logins come and are abandoned while the password changes. An answer must have been true at some
/// moment since its question.
class Simulation {
public:
    explicit Simulation(std::uint64_t seed) : rig_(seed) { change_password(); }

    void run() {
        for (int step = 0; step < 300; ++step) {
            const std::uint64_t choice = rig_.random.below(20);
            if (choice == 0) {
                change_password();
            } else if (choice == 1 && !open_.empty()) {
                rig_.checker.cancel(open_.extract(open_.begin()).mapped());
            } else if (choice < 7) {
                ask(step);
            } else {
                rig_.runtime.step();
            }
        }
        rig_.runtime.run_until_idle();
        EXPECT_THAT(open_, ElementsAre());
    }

private:
    void change_password() {
        history_.emplace_back(rig_.random.one_of({"one", "two", "no user"}));
        rig_.file = cheap_line(history_.back() == "no user" ? "other" : "app", history_.back());
    }

    void ask(int number) {
        const std::string password = rig_.random.one_of({"one", "two"});
        open_[number] = rig_.checker.check(
            {{"app", password}, rig_.random.one_of({"", "a", "b"})},
            [this, number, password, since = history_.size() - 1](const Checker::Answer& answer) {
                EXPECT_EQ(open_.erase(number), 1);
                const bool is_right = answer.finding == Finding::right;
                EXPECT_TRUE(std::ranges::any_of(
                    std::span{history_}.subspan(since),
                    [&](const std::string& then) { return (then == password) == is_right; }));
            });
    }

    Rig rig_;
    std::vector<std::string> history_;
    std::map<int, Ticket> open_;
};

TEST(CheckerTest, EachQuestionGetsOneTrueAnswerInAnyOrderOfEvents) {
    for (std::uint64_t seed = 0; seed < 100 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Simulation{seed}.run();
    }
}

}  // namespace
}  // namespace quoin::login
