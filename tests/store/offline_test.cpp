// Seeded properties of copying a store that is in use, and of salvaging a damaged one.
// QUOIN_OFFLINE_SEEDS sets the number of seeds.
#include <algorithm>
#include <cstdlib>
#include <set>

#include "store/offline/disk_view.hpp"
#include "store/offline/live_copy.hpp"
#include "store/offline/survey.hpp"
#include "store/piece_reader.hpp"
#include "store/recovery.hpp"
#include "tests/store/fixture.hpp"

namespace quoin::store {
namespace {

using simulation::Rig;
using simulation::SimulatedDisk;

std::uint64_t seeds(std::uint64_t usual) {
    const char* text = std::getenv("QUOIN_OFFLINE_SEEDS");
    return text == nullptr ? usual : std::stoull(text);
}

struct State {
    std::set<Serial> messages;
    std::map<std::string, std::string> definitions;

    friend bool operator==(const State&, const State&) = default;
};

/// Units of work on a store, and all that they should have left.
class Workload {
public:
    explicit Workload(std::uint64_t seed) : rig(seed) {
        rig.store = Store::open(rig.disk, rig.runtime, rig.diagnostics, rig.settings).value();
    }

    void run(std::uint64_t units) {
        for (; units > 0; --units) {
            run_unit();
            rig.runtime.pass(std::chrono::milliseconds{rig.random.below(100)});
        }
    }

    void commit(const Transaction& transaction) {
        rig.store->commit(transaction);
        rig.await_durable();
    }

    /// What a start would find on `disk` after a power cut. Every body must be the one that was
    /// put.
    State recovered_from(SimulatedDisk& disk) const {
        disk.cut_power();
        Remarks remarks;
        const auto recovered = recover(disk, remarks, rig.settings.segment_bytes);
        must(recovered);
        const Catalog& catalog = recovered->catalog;
        State state;
        PieceReader reader{disk};
        for (const auto& [serial, message] : catalog.messages()) {
            std::vector<Extent> pieces(catalog.piece_count(*message));
            for (std::uint32_t number = 0; number < pieces.size(); ++number) {
                pieces[number] = catalog.piece(*message, number);
            }
            const Content content = reader.read_content(serial, message->body_size, pieces).value();
            EXPECT_TRUE(text_of(content.body.view()) == bodies.at(serial));
            state.messages.insert(serial);
        }
        for (const auto& [key, value] : catalog.definitions()) {
            state.definitions.emplace(key, text_of(value));
        }
        return state;
    }

    Rig rig;
    /// After each commit.
    std::vector<State> states{State{}};
    std::map<Serial, std::string> bodies;
    /// For each message that was committed, all that were put with it.
    std::map<Serial, std::vector<Serial>> unit_of;

private:
    const Message* stage() {
        simulation::Random& random = rig.random;
        std::string body = std::to_string(bodies.size());
        body.resize(random.below(random.one_in(8) ? 25'000 : 2'000), 'b');
        const Outcome<const Message*> staged = rig.await<const Message*>([&](auto done) {
            rig.store->stage({}, Durability::persistent,
                             {.body = SharedBytes::copy_of(bytes_of(body))}, std::move(done));
        });
        must(staged);
        bodies[(*staged)->serial] = body;
        return *staged;
    }

    void run_unit() {
        simulation::Random& random = rig.random;
        State state = states.back();
        Transaction transaction;
        for (auto gets = random.below(4); gets > 0 && queued_.size() > 30; --gets) {
            const auto victim = queued_.begin() + static_cast<long>(random.below(queued_.size()));
            state.messages.erase((*victim)->serial);
            transaction.remove(**victim);
            queued_.erase(victim);
        }
        std::vector<Serial> puts;
        for (auto count = random.below(4); count > 0; --count) {
            const Message* message = stage();
            if (random.one_in(10)) {
                rig.store->discard(*message);
                continue;
            }
            transaction.enqueue(*message);
            queued_.push_back(message);
            puts.push_back(message->serial);
        }
        for (const Serial serial : puts) {
            state.messages.insert(serial);
            unit_of[serial] = puts;
        }
        if (random.one_in(3)) {
            const std::string key = "key" + std::to_string(random.below(40));
            const std::string& value = state.definitions[key] = std::string(random.below(900), 'v');
            transaction.define(key, bytes_of(value));
        }
        commit(transaction);
        states.push_back(std::move(state));
    }

    std::vector<const Message*> queued_;
};

/// The workload's disk as a slow reader finds it: work goes on even in the middle of a read.
class BusyDisk final : public Disk, public Pins {
public:
    BusyDisk(Workload& workload, bool pins) : workload_(workload), real_(workload.rig.disk) {
        workload.rig.disk.pins = [this, pins](SegmentNumber segment) {
            return pins && std::ranges::none_of(released_, [&](const auto& range) {
                       return range.first <= segment && segment <= range.second;
                   });
        };
    }

    void release(SegmentNumber first, SegmentNumber last) override {
        released_.emplace_back(first, last);
    }

    DiskResult<std::unique_ptr<File>> open(std::string_view name, Access access) override {
        return real_.open(name, access).map([this](auto file) -> std::unique_ptr<File> {
            return std::make_unique<SlowFile>(workload_, std::move(file));
        });
    }

    DiskResult<std::vector<std::string>> list() override { return real_.list(); }
    DiskResult<void> rename(std::string_view, std::string_view) override { std::abort(); }
    DiskResult<void> remove(std::string_view) override { std::abort(); }
    DiskResult<void> sync_folder() override { std::abort(); }
    bool is_pinned(SegmentNumber) override { std::abort(); }
    [[nodiscard]] std::string path_of(std::string_view name) const override {
        return real_.path_of(name);
    }

private:
    class SlowFile final : public File {
    public:
        SlowFile(Workload& workload, std::unique_ptr<File> real)
            : workload_(workload), real_(std::move(real)) {}

        DiskResult<void> read(std::uint64_t offset, MutableByteView buffer) override {
            simulation::Random& random = workload_.rig.random;
            const std::size_t part = random.between(0, buffer.size() / 512) * 512;
            return real_->read(offset, buffer.first(part)).and_then([&] {
                workload_.run(random.below(4));
                return real_->read(offset + part, buffer.subspan(part));
            });
        }

        DiskResult<void> write(std::uint64_t, ByteView) override { std::abort(); }
        DiskResult<void> allocate(std::uint64_t) override { std::abort(); }
        DiskResult<void> sync() override { std::abort(); }

    private:
        Workload& workload_;
        std::unique_ptr<File> real_;
    };

    Workload& workload_;
    Disk& real_;
    std::vector<std::pair<SegmentNumber, SegmentNumber>> released_;
};

/// Whether a copy was made. If so, it must be one of the states since it began.
bool copy_under_load(std::uint64_t seed, bool pins) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Workload workload{seed};
    workload.run(workload.rig.random.between(0, 120));
    const auto began = std::ssize(workload.states) - 1;
    BusyDisk source{workload, pins};
    SimulatedDisk copy{workload.rig.random};
    const Result<void> copied = copy_live_store(source, source, copy);
    if (!copied) {
        EXPECT_FALSE(pins) << copied.error().message;
        return false;
    }
    const auto& states = workload.states;
    EXPECT_NE(std::find(states.begin() + began, states.end(), workload.recovered_from(copy)),
              states.end());
    return true;
}

TEST(LiveCopy, IsAStateThatTheStoreHadSinceItBegan) {
    for (std::uint64_t seed = 1; seed <= seeds(20); ++seed) {
        copy_under_load(seed, true);
    }
}

TEST(LiveCopy, FailsWithoutPinsAndIsStillNeverWrong) {
    int failures = 0;
    for (std::uint64_t seed = 1; seed <= seeds(10); ++seed) {
        failures += copy_under_load(seed, false) ? 0 : 1;
    }
    EXPECT_GT(failures, 2);
}

TEST(LiveCopy, ItsPinsYieldToAFullDisk) {
    Workload workload{1};
    Rig& rig = workload.rig;
    rig.disk.pins = [](SegmentNumber) { return true; };
    rig.disk.capacity = 24 * rig.settings.segment_bytes;
    workload.run(100);
    EXPECT_EQ(rig.disk.counts.segments_reused, 0);
    workload.run(500);
    EXPECT_GT(rig.disk.counts.segments_reused, 20);
}

void damage(SimulatedDisk& disk, simulation::Random& random) {
    const std::vector<std::string> names = disk.list().value();
    // The newest segments matter most, but the very newest are spare.
    const std::string& name =
        random.one_in(8) ? names.back()
                         : names[names.size() - 1 -
                                 random.below(std::min<std::size_t>(
                                     names.size(), random.one_of<std::size_t>({14, 100})))];
    Bytes& bytes = disk.bytes_of_file(name);
    const std::size_t size = random.one_of<std::size_t>({512, block_size});
    const std::uint64_t kind = random.below(10);
    if (kind == 0 || bytes.size() < size) {
        must(disk.remove(name));
    } else if (kind == 1) {
        bytes.resize(random.below(bytes.size()));
    } else if (kind < 6) {
        bytes[random.below(bytes.size())] ^= static_cast<std::byte>(random.between(1, 255));
    } else {
        std::fill_n(&bytes[random.below(bytes.size() / size) * size], size,
                    kind < 8 ? std::byte{0} : std::byte{0x55});
    }
}

/// Holds a survey to what really happened.
class Account {
public:
    Account(const Workload& workload, const Survey& survey, State saved)
        : workload_(workload),
          truth_(workload.states.back()),
          survey_(survey),
          losses_(survey.losses),
          saved_(std::move(saved)) {}

    void check() const {
        for (const Serial serial : saved_.messages) {
            if (!survey_.uncertain.contains(serial)) {
                check_delivered(serial);
            }
        }
        for (const Serial serial : truth_.messages) {
            const bool may_leave_no_trace =
                !losses_.gaps.empty() && serial >= losses_.gaps.front().next_serial;
            EXPECT_TRUE(saved_.messages.contains(serial) || named_as_lost(serial) != nullptr ||
                        is_in_hole(serial) || may_leave_no_trace)
                << "lost in silence: " << static_cast<int>(serial);
        }
        for (const auto& [key, value] : truth_.definitions) {
            const auto covers_it = [&wanted = key](const Hole& hole) {
                return hole.has_definitions && hole.key_before < wanted &&
                       (hole.key_after.empty() || wanted < hole.key_after);
            };
            EXPECT_TRUE((saved_.definitions.contains(key) && saved_.definitions.at(key) == value) ||
                        !losses_.gaps.empty() || std::ranges::any_of(losses_.holes, covers_it))
                << key;
        }
        EXPECT_TRUE(saved_ == truth_ || !survey_.flaws.empty());
    }

private:
    void check_delivered(Serial serial) const {
        ASSERT_TRUE(workload_.unit_of.contains(serial)) << "it was never committed";
        EXPECT_TRUE(truth_.messages.contains(serial) || serial < survey_.first_sure_serial())
            << "repeated in silence: " << static_cast<int>(serial);
        for (const Serial other : workload_.unit_of.at(serial)) {
            const bool is_delivered =
                saved_.messages.contains(other) && !survey_.uncertain.contains(other);
            EXPECT_TRUE(!truth_.messages.contains(other) || is_delivered || is_in_hole(other) ||
                        is_named_with(serial, other))
                << "split in silence: " << static_cast<int>(serial);
        }
    }

    [[nodiscard]] bool is_named_with(Serial delivered, Serial lost) const {
        const LostMessage* named = named_as_lost(lost);
        return named != nullptr &&
               (!named->has_known_unit || std::ranges::any_of(losses_.units, [&](const auto& unit) {
                   return std::ranges::count(unit.lost, lost) > 0 &&
                          std::ranges::count(unit.other_puts, delivered) > 0;
               }));
    }

    [[nodiscard]] const LostMessage* named_as_lost(Serial serial) const {
        const auto found = std::ranges::find(losses_.messages, serial, &LostMessage::serial);
        return found == losses_.messages.end() ? nullptr : &*found;
    }

    [[nodiscard]] bool is_in_hole(Serial serial) const {
        return std::ranges::any_of(losses_.holes,
                                   [&](const Hole& hole) { return hole.covers(serial); });
    }

    const Workload& workload_;
    const State& truth_;
    const Survey& survey_;
    const Losses& losses_;
    State saved_;
};

Survey survey_of(Disk& disk) {
    auto survey = survey_store(disk, [](ByteView) { return Result<void>{}; });
    must(survey);
    return std::move(*survey);
}

State salvage(Workload& workload, Survey& survey) {
    for (const Serial serial : survey.uncertain) {
        survey.holdings.catalog.find(serial)->committed = true;
    }
    SimulatedDisk copy{workload.rig.random};
    must(rewrite_store(std::move(survey.holdings), workload.rig.disk, copy, [](SegmentNumber) {}));
    EXPECT_TRUE(survey_of(copy).flaws.empty());
    return workload.recovered_from(copy);
}

TEST(Salvage, LosesRepeatsAndSplitsNothingInSilence) {
    std::map<std::string, std::size_t> seen;
    for (std::uint64_t seed = 1; seed <= seeds(150) && !HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Workload workload{seed};
        Rig& rig = workload.rig;
        workload.run(rig.random.between(5, 90));
        // Blank sectors in the very last writes look like a crash, so these say nothing.
        for (int count = 0; count < 4; ++count) {
            Transaction nothing;
            nothing.undefine("none");
            workload.commit(nothing);
        }
        rig.kill();
        for (auto count = rig.random.between(1, 3); count > 0; --count) {
            damage(rig.disk, rig.random);
        }
        rig.disk.on_step = [] { FAIL() << "the original is changed"; };
        Survey survey = survey_of(rig.disk);
        Account{workload, survey, salvage(workload, survey)}.check();

        seen["gaps"] += survey.losses.gaps.size();
        seen["holes"] += survey.losses.holes.size();
        seen["lost messages"] += survey.losses.messages.size();
        seen["broken units"] += survey.losses.units.size();
        seen["uncertain messages"] += survey.uncertain.size();
    }
    for (const auto& [what, count] : seen) {
        EXPECT_GT(count, 0) << what;
    }
}

TEST(Salvage, ALostManifestCostsNothing) {
    for (std::uint64_t seed = 1; seed <= seeds(20); ++seed) {
        Workload workload{seed};
        workload.run(workload.rig.random.between(5, 120));
        workload.rig.kill();
        must(workload.rig.disk.remove(manifest_file));
        Survey survey = survey_of(workload.rig.disk);
        EXPECT_TRUE(survey.losses.gaps.empty() && survey.losses.holes.empty()) << seed;
        EXPECT_TRUE(salvage(workload, survey) == workload.states.back()) << seed;
    }
}

TEST(Salvage, ABadSectorInACheckpointCostsOnlyWhatItListed) {
    Workload workload{1};
    workload.run(150);
    Rig& rig = workload.rig;
    rig.kill();
    const State& truth = workload.states.back();
    SimulatedDisk copy{rig.random};
    must(rewrite_store(survey_of(rig.disk).holdings, rig.disk, copy, [](SegmentNumber) {}));

    // That is in the first slice, which lists definitions.
    const Position start = survey_of(copy).checkpoint;
    const bool is_in_next_segment = file_offset(start) + 3 * block_size > 64 * kibibyte;
    ASSERT_FALSE(is_in_next_segment);
    copy.bytes_of_file(segment_file(start.segment))[file_offset(start) + 2'000] ^= std::byte{1};
    const Survey survey = survey_of(copy);
    EXPECT_EQ(survey.losses.holes.size(), 1);
    EXPECT_EQ(survey.holdings.catalog.messages().size(), truth.messages.size());
    EXPECT_LT(survey.holdings.catalog.definitions().size(), truth.definitions.size());
    EXPECT_GT(survey.holdings.catalog.definitions().size(), truth.definitions.size() - 5);
}

}  // namespace
}  // namespace quoin::store
