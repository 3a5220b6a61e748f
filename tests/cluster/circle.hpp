// Repositories with no engine around them. Their letters lie in a bag until a test delivers them.
#pragma once

#include <deque>
#include <set>

#include <cmqc.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "cluster/repository.hpp"
#include "tests/support/simulation/rig.hpp"

namespace quoin::cluster {

using Texts = std::set<std::string>;

/// One member, with its store and its log.
struct Office {
    Office(const std::string& name, const WallTime& time, const char* creation = "_1")
        : self{QueueManagerName{name}, MemberId{name + creation}}, now(time) {
        restart();
    }

    Repository* operator->() { return &*repository; }

    /// Commits what has changed, and then loses all that is not in the store.
    void restart() {
        for (auto& [key, value] : repository ? repository->take_writes() : Writes{}) {
            stored.erase(key);
            if (value) {
                stored.emplace(key, std::move(*value));
            }
        }
        repository.emplace(ClusterName{"C"}, self, [this] { return now; }, log, [](auto&&) {});
        for (const auto& [key, value] : stored) {
            simulation::must(repository->load(key, value));
        }
    }

    void declare(Subject subject, std::string_view name, const std::string& description = "") {
        Attributes attributes;
        attributes.set(MQCA_Q_DESC, description);
        repository->declare(subject, name, attributes);
    }

    void advertise(const std::string& description = "") {
        declare(Subject::channel, "TO." + std::string{self.name.view()}, description);
    }

    void point_at(const Office& other) {
        const std::string name{other.self.name.view()};
        repository->introduce(ChannelName{"TO." + name}, {name, other.self.name});
    }

    /// Each as `NAME@OWNER`, and then its description.
    [[nodiscard]] Texts held(Subject subject) const {
        Texts texts;
        for (const Entry* entry : repository->table().starting_with(subject, {})) {
            const Record& record = entry->record;
            texts.insert(record.key.name + '@' + std::string{record.key.owner.name.view()} +
                         std::string{record.attributes.text(MQCA_Q_DESC)});
        }
        return texts;
    }

    Member self;
    const WallTime& now;
    std::string certificate;
    /// It neither reads nor writes, and letters for it are lost.
    bool is_away = false;
    std::map<std::string, Bytes> stored;
    simulation::RecordedDiagnostics log;
    std::optional<Repository> repository;
};

struct Envelope {
    Postmark postmark;
    QueueManagerName reader;
    Bytes bytes;
};

class Circle {
public:
    Office& add(const std::string& name, bool is_full = false) {
        Office& office = offices.emplace_back(name, now);
        office->set_role(true, is_full);
        office.advertise();
        return office;
    }

    void write(Office& office) {
        for (const QueueManagerName& reader : office->readers_due()) {
            while (const std::optional<Draft> draft = office->draft(reader, letter_length)) {
                office->note_sent(*draft);
                bag.push_back(
                    {{office.self.name, office.certificate}, reader, encode(draft->letter)});
                transcript.push_back(std::string{reader.view()} + ' ' + to_hex(bag.back().bytes));
            }
        }
    }

    void deliver(const Envelope& envelope) {
        for (Office& office : offices) {
            if (office.self.name == envelope.reader && !office.is_away) {
                office->read(envelope.postmark, decode_letter(envelope.bytes).value());
            }
        }
    }

    /// Carries letters, in order, until nobody has more to say. Throws if that never comes.
    void settle() {
        for (int round = 0; round < 100; ++round) {
            for (Office& office : offices) {
                if (!office.is_away) {
                    write(office);
                }
            }
            if (bag.empty()) {
                return;
            }
            for (const Envelope& envelope : std::exchange(bag, {})) {
                deliver(envelope);
            }
        }
        throw std::logic_error{"the repositories never stop writing"};
    }

    /// With a sweep at the end of each `step`.
    void pass(std::chrono::hours time, std::chrono::hours step = sweep_interval) {
        for (; time.count() > 0; time -= step) {
            now += step;
            for (Office& office : offices) {
                office->sweep();
            }
            settle();
        }
    }

    WallTime now = std::chrono::sys_days{std::chrono::year{2030} / 1 / 2};
    std::size_t letter_length = 1 << 16;
    std::deque<Office> offices;
    std::deque<Envelope> bag;
    /// Every letter that has been written.
    std::vector<std::string> transcript;
};

/// Full repositories F and G, and partial ones A and B.
struct Four : Circle {
    Four() {
        f.point_at(g);
        g.point_at(f);
        a.point_at(f);
        b.point_at(g);
    }

    Office& f = add("F", true);
    Office& g = add("G", true);
    Office& a = add("A");
    Office& b = add("B");
};

/// Random work for four members, and what it should leave each of them holding.
struct Work : Four {
    explicit Work(std::uint64_t seed) : random(seed) {
        letter_length = random.one_of<std::size_t>({1, 100, 1 << 16});
    }

    void change_something() {
        Office& office = offices[random.below(offices.size())];
        const std::string name = fmt::format("Q{}", random.below(5));
        const std::string place = fmt::format("{}@{}", name, office.self.name.view());
        now += std::chrono::microseconds{random.below(3)};
        if (random.one_in(4)) {
            office->ask(Name{name});
            asked[&office].insert(name);
        } else if (random.one_in(3)) {
            office->withdraw(Subject::queue, name);
            defined.erase(place);
        } else {
            office.declare(Subject::queue, name, defined[place] = fmt::format(" {}", ++count));
        }
        write(offices[random.below(offices.size())]);
    }

    void deliver_in_order() {
        for (auto left = random.below(4); left > 0 && !bag.empty(); --left, bag.pop_front()) {
            deliver(bag.front());
        }
    }

    void deliver_anyhow(bool loses) {
        for (auto left = random.below(4); left > 0 && !bag.empty(); --left) {
            const auto letter = bag.begin() + static_cast<int>(random.below(bag.size()));
            if (!loses || !random.one_in(4)) {
                deliver(*letter);
            }
            if (!random.one_in(4)) {
                bag.erase(letter);
            }
        }
    }

    void expect_agreement() {
        for (Office& office : offices) {
            const std::string own = '@' + std::string{office.self.name.view()};
            Texts wanted;
            for (const auto& [place, description] : defined) {
                if (office->standing().is_full || place.ends_with(own) ||
                    asked[&office].contains(place.substr(0, 2))) {
                    wanted.insert(place + description);
                }
            }
            EXPECT_EQ(office.held(Subject::queue), wanted) << "at " << own;
            for (const std::string& name : asked[&office]) {
                EXPECT_TRUE(office->is_settled(Name{name})) << name << own;
            }
        }
    }

    simulation::Random random;
    int count = 0;
    std::map<std::string, std::string> defined;
    std::map<const Office*, Texts> asked;
};

}  // namespace quoin::cluster
