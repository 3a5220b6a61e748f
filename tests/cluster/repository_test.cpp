// The repository as a pure state machine. QUOIN_SIMULATION_CIRCLES says under how many seeds each
// property is tried, and QUOIN_SIMULATION_SEED from which.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cluster/circle.hpp"
#include "tests/support/simulation/setting.hpp"

namespace quoin::cluster {
namespace {

using namespace std::chrono_literals;
using simulation::Random;
using std::chrono::days;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

void for_each_seed(const std::function<void(std::uint64_t)>& trial) {
    const std::uint64_t first = simulation::setting("QUOIN_SIMULATION_SEED", 1);
    const std::uint64_t count = simulation::setting("QUOIN_SIMULATION_CIRCLES", 40);
    for (auto seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("QUOIN_SIMULATION_SEED={}", seed));
        trial(seed);
    }
}

TEST(Letters, InAnyOrderAndRepeatedTheyBringAgreement) {
    for_each_seed([](std::uint64_t seed) {
        Work work{seed};
        for (int round = 0; round < 60; ++round) {
            work.change_something();
            work.deliver_anyhow(false);
        }
        while (!work.bag.empty()) {
            work.deliver_anyhow(false);
        }
        work.pass(2h);
        work.expect_agreement();
    });
}

TEST(Letters, ThoseThatAreLostAreMadeUpForWhenTheirWriterNextWrites) {
    for_each_seed([](std::uint64_t seed) {
        Work work{seed};
        for (int round = 0; round < 60; ++round) {
            work.change_something();
            work.deliver_anyhow(true);
        }
        work.bag.clear();
        // Nobody changes anything, so it is the renewal that they write of.
        work.pass(days{28}, days{1});
        work.pass(2h);
        work.expect_agreement();
    });
}

TEST(Letters, SavingAndLoadingAtAnyPointChangesNone) {
    for_each_seed([](std::uint64_t seed) {
        const auto transcript = [seed](bool restarts) {
            Work work{seed};
            Random choice{seed + 1};
            for (int round = 0; round < 60; ++round) {
                work.change_something();
                work.deliver_in_order();
                if (restarts) {
                    work.offices[choice.below(work.offices.size())].restart();
                }
            }
            work.settle();
            work.expect_agreement();
            return work.transcript;
        };
        EXPECT_EQ(transcript(true), transcript(false));
    });
}

TEST(Letters, AnOldFirstLetterThatComesAgainDoesNotEndASubscription) {
    Circle circle;
    Office& full = circle.add("F", true);
    Office& partial = circle.add("A");
    partial.point_at(full);
    circle.write(partial);
    const Envelope first = circle.bag.front();
    partial->ask(Name{"IN"});
    circle.settle();

    circle.deliver(first);
    full.declare(Subject::queue, "IN");
    circle.settle();
    EXPECT_EQ(partial.held(Subject::queue), Texts{"IN@F"});
}

/// B has IN, and A uses it.
struct Settled : Four, testing::Test {
    Settled() {
        b.declare(Subject::queue, "IN");
        a->ask(Name{"IN"});
        settle();
    }

    /// What B might write, if it were another program.
    Letter forgery(bool is_full, Record record) {
        record.version = UINT64_MAX - 1;
        return {.cluster = ClusterName{"C"},
                .writer = b.self.id,
                .number = 1,
                .is_full = is_full,
                .is_fresh = true,
                .records = {std::move(record)},
                .answers = {Name{"OTHER"}}};
    }
};

TEST_F(Settled, RecordsThatAreRenewedLastFor120DaysAtASmallCost) {
    const std::size_t before = transcript.size();
    pass(days{26});
    EXPECT_EQ(transcript.size(), before);
    pass(days{94});
    EXPECT_LE(transcript.size() - before, 4 * 30U);
    for (Office& office : offices) {
        EXPECT_EQ(office.held(Subject::queue), Texts{"IN@B"});
        EXPECT_THAT(office.log.lines, testing::Not(Contains(HasSubstr("AMQ9456W"))));
    }
    EXPECT_TRUE(a->is_settled(Name{"IN"}));
}

TEST_F(Settled, ASilentMemberIsOverdueAt30DaysGoneAt90AndWelcomeAfterwards) {
    b.is_away = true;
    pass(days{30} - 1h);
    EXPECT_THAT(f.log.lines, testing::Not(Contains(HasSubstr("AMQ9456W"))));
    pass(1h);
    EXPECT_THAT(f.log.lines, Contains(HasSubstr("no word of B_1 for 30 days")).Times(1));
    pass(days{60} - 1h);
    EXPECT_EQ(a.held(Subject::queue), Texts{"IN@B"});
    pass(1h);
    for (Office* office : {&f, &g, &a}) {
        EXPECT_THAT(office->held(Subject::queue), IsEmpty());
        EXPECT_THAT(office->held(Subject::channel), testing::Not(Contains("TO.B@B")));
    }
    pass(days{30});
    EXPECT_FALSE(f->state().correspondents.contains(b.self.name));

    b.is_away = false;
    a->ask(Name{"IN"});
    pass(1h);
    for (Office& office : offices) {
        EXPECT_EQ(office.held(Subject::queue), Texts{"IN@B"});
    }
    EXPECT_EQ(b.held(Subject::channel), (Texts{"TO.B@B", "TO.F@F", "TO.G@G"}));
}

TEST_F(Settled, AWithdrawalIsRememberedFor90DaysAndThenTakesNoRoom) {
    b->withdraw(Subject::queue, "IN");
    settle();
    const Key key{Subject::queue, "IN", b.self};
    pass(days{89}, days{1});
    EXPECT_TRUE(f->table().all().contains(key));
    pass(days{1}, days{1});
    for (Office& office : offices) {
        office.restart();
        EXPECT_FALSE(office->table().all().contains(key));
    }
}

TEST_F(Settled, AMemberCannotChangeTheRecordsOfAnotherEvenIfItClaimsToBeFull) {
    a.declare(Subject::queue, "OWN");
    a->ask(Name{"OTHER"});
    for (const bool is_full : {false, true}) {
        b->set_role(true, is_full);
        b.point_at(f);
        a.is_away = true;
        settle();
        for (Office* victim : {&f, &a}) {
            const Texts queues = victim->held(Subject::queue);
            const Texts channels = victim->held(Subject::channel);
            for (const Record& record : std::vector<Record>{
                     {.key = {Subject::queue, "IN", a.self}},
                     {.key = {Subject::queue, "OWN", a.self}, .is_withdrawn = true},
                     {.key = {Subject::channel, "TO.G", g.self}, .is_withdrawn = true},
                     {.key = {Subject::channel, "TO.G", {g.self.name, MemberId{"G_2"}}}}}) {
                (*victim)->read({b.self.name, ""}, forgery(is_full, record));
            }
            EXPECT_EQ(victim->held(Subject::queue), queues);
            EXPECT_EQ(victim->held(Subject::channel), channels);
            EXPECT_THAT(victim->log.lines, Contains(HasSubstr("records of other members from B")));
        }
        EXPECT_FALSE(a->is_settled(Name{"OTHER"}));
    }
}

TEST_F(Settled, TheSameLetterIsBelievedOnceAClussdrHasLedToItsWriter) {
    f.point_at(b);
    f->read({b.self.name, ""}, forgery(true, {.key = {Subject::queue, "IN", a.self}}));
    EXPECT_EQ(f.held(Subject::queue), (Texts{"IN@A", "IN@B"}));
}

TEST_F(Settled, ANameKeepsItsFirstCertificateUntilARefresh) {
    const auto declare_as = [&](const char* certificate, const char* queue) {
        b.certificate = certificate;
        b.declare(Subject::queue, queue);
        settle();
    };
    declare_as("CN=B", "ONE");
    for (Office* office : {&f, &g}) {
        office->restart();
    }
    declare_as("CN=OTHER", "TWO");
    EXPECT_EQ(f.held(Subject::queue), (Texts{"IN@B", "ONE@B"}));
    EXPECT_THAT(f.log.lines, Contains(HasSubstr("'CN=OTHER', since that name has been 'CN=B'")));

    f->refresh(false);
    settle();
    EXPECT_EQ(f.held(Subject::queue), (Texts{"IN@B", "ONE@B", "TWO@B"}));
}

TEST_F(Settled, AnEndedSubscriptionIsRememberedForAnHour) {
    b.declare(Subject::subscription, "news");
    b->withdraw(Subject::subscription, "news");
    const Key key{Subject::subscription, "news", b.self};
    now += 1h - 1s;
    b->sweep();
    EXPECT_TRUE(b->table().all().contains(key));
    now += 1s;
    b->sweep();
    EXPECT_FALSE(b->table().all().contains(key));
}

TEST_F(Settled, AFullRepositoryAnswersAMemberAbout100000Names) {
    Letter letter = forgery(false, {});
    letter.records.clear();
    for (int number = 1; number <= 100'001; ++number) {
        letter.questions.emplace_back(fmt::format("Q{}", number));
    }
    f->read({b.self.name, ""}, letter);
    EXPECT_EQ(f->state().correspondents.at(b.self.name).interests.size(), 100'000);
    EXPECT_THAT(f.log.lines, Contains(HasSubstr("about 100000 names, and gets no more answers")));
}

TEST_F(Settled, At4096QuestionsTheOlderOfThoseThatFoundNothingAreForgotten) {
    const Questions& asked = a->state().questions;
    int count = 0;
    const auto name = [](int number) { return Name{fmt::format("ABSENT.{}", number)}; };
    while (asked.size() < 4'096 && count < 4'096) {
        a->ask(name(++count));
    }
    EXPECT_NE(asked.find(name(1)), nullptr);
    a->ask(name(count + 1));
    EXPECT_EQ(asked.find(name(count - 2'048)), nullptr);
    EXPECT_NE(asked.find(name(count - 2'047)), nullptr);
    EXPECT_NE(asked.find(Name{"IN"}), nullptr);
}

TEST_F(Settled, AnExpulsionRemovesAVersionThatTheExpellerNeverHad) {
    now += 1s;
    f.is_away = true;
    g.advertise(" later");
    settle();
    f.is_away = false;
    g.is_away = true;
    now += 1s;
    f->expel(g.self, true);
    settle();
    EXPECT_EQ(b.held(Subject::channel), (Texts{"TO.B@B", "TO.F@F"}));
}

TEST_F(Settled, AMemberThatKeepsLosingLettersAsksAgainOnlyFourTimesAnHour) {
    pass(1h);
    int retellings = 0;
    for (int loss = 0; loss < 10; ++loss) {
        a->note_missed(f.self.name);
        write(a);
        retellings += bag.empty() ? 0 : 1;
        settle();
    }
    EXPECT_EQ(retellings, 4);
    const std::size_t before = transcript.size();
    pass(1h);
    EXPECT_GT(transcript.size(), before);
}

TEST_F(Settled, AMemberThatLeavesStraightAfterForgettingItsRepositoriesStillSaysSo) {
    a->refresh(true);
    a->set_role(false, false);
    a->withdraw(Subject::channel, "TO.A");
    a.point_at(f);
    settle();
    EXPECT_EQ(g.held(Subject::channel), (Texts{"TO.B@B", "TO.F@F", "TO.G@G"}));
}

TEST_F(Settled, APartialRepositoryLearnsThatTheHostOfATopicHasBeenMadeAgain) {
    a.declare(Subject::topic, "NEWS");
    settle();
    const Member old = a.self;
    a.is_away = true;
    Office& again = offices.emplace_back("A", now, "_2");
    again->set_role(true, false);
    again.advertise();
    again.point_at(f);
    b->refresh(false);
    settle();
    EXPECT_TRUE(b->is_superseded(old));
}

TEST_F(Settled, AMemberThatIsRestoredFromABackupCorrectsWhatTheClusterSaysOfIt) {
    b.restart();
    const auto backup = b.stored;
    b->withdraw(Subject::queue, "IN");
    b.declare(Subject::queue, "LATER");
    pass(1h);
    b.repository.reset();
    b.stored = backup;
    b.restart();
    b->refresh(false);
    settle();
    for (Office& office : offices) {
        EXPECT_EQ(office.held(Subject::queue), Texts{"IN@B"});
    }
}

}  // namespace
}  // namespace quoin::cluster
