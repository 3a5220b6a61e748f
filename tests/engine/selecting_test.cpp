// What keeps a get from a message: selectors, browse locks and marks.
#include <functional>
#include <map>
#include <set>

#include "engine/sieve.hpp"
#include "message/rfh2.hpp"
#include "tests/engine/fixture.hpp"

namespace quoin::engine {
namespace {

using namespace std::chrono_literals;
using simulation::Application;

constexpr std::int32_t lock_first = MQGMO_BROWSE_FIRST | MQGMO_LOCK;
constexpr std::int32_t first_unmarked = MQGMO_BROWSE_FIRST | MQGMO_UNMARKED_BROWSE_MSG;
const std::string nothing = "MQRC_NO_MSG_AVAILABLE";

/// A connection with a handle on Q.
class Reader {
public:
    explicit Reader(simulation::Rig& rig, std::string selector = {}, std::int32_t options = 0)
        : app(rig),
          handle(app.open({.name = QueueName{"Q"}, .selection = std::move(selector)},
                          MQOO_INPUT_SHARED | MQOO_BROWSE | MQOO_OUTPUT | options)
                     .value()
                     .handle),
          rig_(rig) {}

    Outcome<Delivery> try_get(std::int32_t options, const Match& match = {}) {
        return app.get(handle, with(options, match));
    }

    std::string get(std::int32_t options = 0, const Match& match = {}) {
        return name_in(try_get(options, match));
    }

    void begin_waiting(std::int32_t options = 0) {
        GetRequest request = with(options | MQGMO_WAIT);
        request.wait_interval = MQWI_UNLIMITED;
        answer_ = "waiting";
        app.connection->get(handle, request,
                            [this](const Outcome<Delivery>& got) { answer_ = name_in(got); });
        rig_.runtime.run_until_idle();
    }

    std::string answer() {
        rig_.runtime.run_until_idle();
        return answer_;
    }

    Application app;
    HandleId handle;

private:
    /// A message's name is its body after the last colon, and so after any header.
    static std::string name_in(const Outcome<Delivery>& delivery) {
        const std::string body = shown(delivery);
        return body.substr(body.rfind(':') + 1);
    }

    simulation::Rig& rig_;
    std::string answer_;
};

PutRequest numbered(std::int32_t number, message::Descriptor descriptor = {},
                    std::int32_t options = MQPMO_NONE, std::size_t padding = 0,
                    bool has_correlation_text = false) {
    message::PropertySet properties;
    properties.set("n", number);
    if (has_correlation_text) {
        properties.set("JMSCorrelationID", std::to_string(number));
    }
    const Bytes header = message::write_rfh2(properties, message::lone_rfh2, {.ccsid = 1208});
    message::lone_rfh2.apply_to(descriptor);
    return text(
        std::string{text_of(header)} + std::string(padding, ' ') + ":" + std::to_string(number),
        options, descriptor);
}

class Selecting : public EngineTest {
protected:
    void put_numbers(std::initializer_list<std::int32_t> numbers) {
        for (const std::int32_t number : numbers) {
            must(app->put(queue, numbered(number)));
        }
    }

    /// Far more than the cache holds. Number N has the CorrelId N, in decimal, and below 200
    /// that text as its JMSCorrelationID too.
    void fill_the_disk() {
        for (std::int32_t number = 0; number < 300; ++number) {
            message::Descriptor descriptor = persistent;
            descriptor.correlation_id = correlation(std::to_string(number));
            must(app->put(queue, numbered(number, descriptor, MQPMO_NONE, 4000, number < 200)));
        }
        cut_power_and_restart();
        rig.runtime.run_until_idle();
        rig.disk.on_read = [this] { ++reads; };
    }

    void put_in_two_segments() {
        for (const std::int32_t flags : {MQMF_SEGMENT, MQMF_LAST_SEGMENT}) {
            put(flags == MQMF_SEGMENT ? "ab" : "cd", MQPMO_LOGICAL_ORDER,
                {.group = {.flags = flags}});
        }
    }

    int reads = 0;
};

using Locking = Selecting;
using Marking = Selecting;

TEST_F(Selecting, AnOpenChecksItsSelectorBeforeItMakesAQueue) {
    define(Kind::model_queue, "MODEL");
    const auto open = [&](const char* name, const char* selector, std::int32_t options) {
        return reason_of(app->open(
            {.name = QueueName{name}, .dynamic_name = QueueName{"MADE"}, .selection = selector},
            options));
    };
    EXPECT_EQ(open("MODEL", "n ==", MQOO_BROWSE), Reason::selector_syntax_error);
    EXPECT_FALSE(exists("MADE"));
    EXPECT_EQ(open("Q", "'n' = 1", MQOO_BROWSE), Reason::selector_always_false);
    EXPECT_EQ(open("Q", "n = 1", MQOO_OUTPUT), Reason::selector_invalid_for_type);
    EXPECT_EQ(open("Q", " \t", MQOO_OUTPUT), Reason::none);
}

TEST_F(Selecting, AWaitingGetIsWokenOnlyByWhatItSelects) {
    Reader odd{rig, "n = 1 OR n = 3"};
    Reader reply{rig, "JMSCorrelationID = 'ID:41'"};
    odd.begin_waiting();
    reply.begin_waiting();
    put_numbers({2});
    EXPECT_EQ(odd.answer() + reply.answer(), "waitingwaiting");
    put("reply", MQPMO_NONE, {.correlation_id = correlation("A")});
    put_numbers({3});
    EXPECT_EQ(odd.answer() + reply.answer(), "3reply");
    EXPECT_EQ(depth(), 1);
}

TEST_F(Selecting, AMessageOnTheDiskIsReadOnceForEachHandle) {
    fill_the_disk();
    Reader reader{rig, "n = 299 OR n > 1000"};
    EXPECT_EQ(reader.get(MQGMO_BROWSE_FIRST), "299");
    EXPECT_GT(reads, 10);
    reads = 0;
    put_numbers({1001});
    must(app->put(queue, numbered(1002, {.priority = 9})));
    for (const char* expected : {"1002", "299", "1001", "MQRC_NO_MSG_AVAILABLE"}) {
        EXPECT_EQ(reader.get(MQGMO_SYNCPOINT), expected);
    }
    EXPECT_EQ(reads, 0);
}

TEST_F(Selecting, AnEqualityOnAnIdentifierReadsOnlyItsMessage) {
    fill_the_disk();
    EXPECT_EQ(Reader(rig, "n > 0 AND JMSCorrelationID = 'ID:323530'").get(MQGMO_SYNCPOINT), "250");
    EXPECT_LE(reads, 2);
    reads = 0;
    EXPECT_EQ(Reader(rig, "JMSCorrelationID = '150' AND n > 0").get(MQGMO_SYNCPOINT), "150");
    EXPECT_LE(reads, 2);
}

TEST_F(Selecting, ATextCorrelationIsFoundInOrderWhateverTheCorrelId) {
    const auto put_seven = [&](std::string_view correlation_id) {
        const message::Descriptor descriptor{.correlation_id = correlation(correlation_id)};
        return app->put(queue, numbered(7, descriptor, MQPMO_NONE, 0, true))
            .value()
            .descriptor.message_id;
    };
    Reader reader{rig, "JMSCorrelationID = '7'"};
    for (const char* correlation_id : {"7", "other", ""}) {
        reader.begin_waiting();
        put_seven(correlation_id);
        EXPECT_EQ(reader.answer(), "7");
    }
    put("no text", MQPMO_NONE, {.correlation_id = correlation("7")});
    for (const MessageId& expected : {put_seven("other"), put_seven("7"), put_seven("")}) {
        EXPECT_EQ(reader.try_get(MQGMO_NONE)->descriptor.message_id, expected);
    }
    EXPECT_EQ(reader.get(), nothing);
}

TEST_F(Selecting, ALongSearchLetsOthersWorkAndSurvivesThem) {
    for (int count = 0; count < 600; ++count) {
        put("plain");
    }
    put_numbers({1});
    Reader reader{rig, "n = 1"};
    std::optional<Reason> answer;
    reader.app.connection->get(reader.handle, with(0),
                               [&](const Outcome<Delivery>& got) { answer = reason_of(got); });
    EXPECT_FALSE(answer);
    EXPECT_EQ(drain().size(), 601);
    rig.runtime.run_until_idle();
    EXPECT_EQ(answer, Reason::no_msg_available);
}

TEST_F(Selecting, LongMessagesShortenATurn) {
    rig.settings.cache_bytes = 64 * store::mebibyte;
    cut_power_and_restart();
    for (int count = 0; count < 3; ++count) {
        must(app->put(queue,
                      numbered(0, {}, MQPMO_NONE, Sieve::allowance * Sieve::bytes_per_message)));
    }
    Reader reader{rig, "n = 1"};
    std::optional<Reason> answer;
    rig.disk.on_read = [this] { ++reads; };
    reader.app.connection->get(reader.handle, with(0),
                               [&](const Outcome<Delivery>& got) { answer = reason_of(got); });
    EXPECT_FALSE(answer);
    rig.runtime.run_until_idle();
    EXPECT_EQ(answer, Reason::no_msg_available);
    EXPECT_EQ(reads, 0);
}

TEST_F(Selecting, ADamagedMessageFailsOneGet) {
    put("to be damaged", MQPMO_NONE, persistent);
    must(app->put(queue, numbered(1, persistent)));
    cut_power_and_restart();
    const std::vector<std::string> files = rig.disk.list().value();
    for (const std::string& file : files) {
        Bytes& bytes = rig.disk.bytes_of_file(file);
        if (const auto place = text_of(bytes).find("to be damaged"); place != std::string::npos) {
            bytes[place] ^= std::byte{1};
        }
    }
    Reader reader{rig, "n = 1"};
    EXPECT_EQ(reader.get(), "MQRC_OBJECT_DAMAGED");
    EXPECT_EQ(reader.get(), "1");
}

TEST_F(Selecting, TheFirstItemSpeaksForAGroupInLogicalOrder) {
    for (const std::int32_t first : {1, 3}) {
        must(app->put(
            queue, numbered(first, {.group = {.flags = MQMF_MSG_IN_GROUP}}, MQPMO_LOGICAL_ORDER)));
        must(app->put(queue, numbered(first + 1, {.group = {.flags = MQMF_LAST_MSG_IN_GROUP}},
                                      MQPMO_LOGICAL_ORDER)));
    }
    Reader reader{rig, "n = 2 OR n = 3"};
    for (const char* expected : {"3", "4", "MQRC_NO_MSG_AVAILABLE"}) {
        EXPECT_EQ(reader.get(MQGMO_LOGICAL_ORDER), expected);
    }
}

TEST_F(Locking, EveryEndOfALockWakesAWaitingGet) {
    const std::function<void(std::optional<Reader>&)> endings[]{
        [](auto& owner) { EXPECT_EQ(reason_of(owner->try_get(MQGMO_UNLOCK)), Reason::none); },
        [](auto& owner) { EXPECT_EQ(owner->get(MQGMO_BROWSE_MSG_UNDER_CURSOR), "1"); },
        [](auto& owner) { EXPECT_EQ(owner->get(MQGMO_BROWSE_NEXT), nothing); },
        [](auto& owner) { owner->begin_waiting(MQGMO_BROWSE_NEXT); },
        [](auto& owner) { must(owner->app.close(owner->handle)); },
        [](auto& owner) { owner.reset(); },
        [](auto& owner) {
            EXPECT_EQ(owner->get(MQGMO_MSG_UNDER_CURSOR | MQGMO_SYNCPOINT), "1");
            EXPECT_EQ(reason_of(owner->try_get(MQGMO_UNLOCK)), Reason::no_msg_locked);
            must(owner->app.back_out());
        },
    };
    for (const auto& end_lock : endings) {
        put_numbers({1});
        Reader other{rig};
        std::optional<Reader> owner{rig};
        EXPECT_EQ(other.get(MQGMO_BROWSE_FIRST), "1");
        EXPECT_EQ(owner->get(lock_first), "1");
        EXPECT_EQ(other.get(MQGMO_MSG_UNDER_CURSOR), "MQRC_NO_MSG_UNDER_CURSOR");
        other.begin_waiting();
        EXPECT_EQ(other.answer(), "waiting");
        end_lock(owner);
        EXPECT_EQ(other.answer(), "1");
    }
}

TEST_F(Locking, AFailedTruncationNeitherLocksNorUnlocks) {
    put("a");
    put("b");
    Reader owner{rig};
    EXPECT_EQ(owner.get(lock_first), "a");
    EXPECT_EQ(reason_of(owner.app.get(owner.handle, {.options = {MQGMO_BROWSE_NEXT | MQGMO_LOCK}})),
              Reason::truncated_msg_failed);
    EXPECT_EQ(drain(), Texts{"b"});
}

TEST_F(Locking, ACompleteMessageIsLockedWhole) {
    put_in_two_segments();
    Reader owner{rig};
    EXPECT_EQ(owner.get(lock_first | MQGMO_COMPLETE_MSG), "abcd");
    EXPECT_EQ(shown(get()), nothing);
    EXPECT_EQ(owner.get(MQGMO_BROWSE_NEXT | MQGMO_LOCK), "cd");
    EXPECT_EQ(shown(get(MQGMO_COMPLETE_MSG)), nothing);

    EXPECT_EQ(owner.get(lock_first | MQGMO_COMPLETE_MSG), "abcd");
    Reader other{rig};
    other.begin_waiting();
    EXPECT_EQ(owner.get(MQGMO_MSG_UNDER_CURSOR), "ab");
    EXPECT_EQ(other.answer(), "cd");
}

TEST_F(Locking, ALockedMessageStillExpires) {
    put("a", MQPMO_NONE, {.expiry = 1});
    EXPECT_EQ(shown(get(lock_first)), "a");
    rig.runtime.pass(1s);
    EXPECT_EQ(reason_of(get(MQGMO_MSG_UNDER_CURSOR)), Reason::no_msg_under_cursor);
    EXPECT_EQ(reason_of(get(MQGMO_UNLOCK)), Reason::no_msg_locked);
}

TEST_F(Marking, OptionsThatDoNotGoTogetherAreRefused) {
    put("a");
    Reader reader{rig, "", MQOO_CO_OP};
    for (const std::int32_t options :
         {MQGMO_LOCK, MQGMO_LOCK | MQGMO_MSG_UNDER_CURSOR, MQGMO_UNLOCK | MQGMO_BROWSE_FIRST,
          MQGMO_UNLOCK | MQGMO_WAIT, MQGMO_UNLOCK | MQGMO_SYNCPOINT, MQGMO_MARK_BROWSE_HANDLE,
          MQGMO_UNMARKED_BROWSE_MSG, MQGMO_UNMARK_BROWSE_CO_OP, MQGMO_BROWSE_HANDLE | MQGMO_LOCK,
          MQGMO_BROWSE_CO_OP | MQGMO_LOGICAL_ORDER, first_unmarked | MQGMO_COMPLETE_MSG,
          first_unmarked | MQGMO_UNMARK_BROWSE_HANDLE,
          MQGMO_BROWSE_FIRST | MQGMO_MARK_BROWSE_CO_OP | MQGMO_UNMARK_BROWSE_CO_OP}) {
        EXPECT_EQ(reader.get(options), "MQRC_OPTIONS_ERROR") << options;
    }
    EXPECT_EQ(reason_of(get(MQGMO_BROWSE_CO_OP)), Reason::options_error);
    EXPECT_EQ(reason_of(app->get(app->open("Q", MQOO_INPUT_SHARED)->handle, with(MQGMO_UNLOCK))),
              Reason::not_open_for_browse);
    const Match by_token{.options = {MQMO_MATCH_MSG_TOKEN},
                         .token = get(MQGMO_BROWSE_FIRST)->token};
    EXPECT_EQ(reason_of(get(MQGMO_WAIT, by_token)), Reason::msg_token_error);
    EXPECT_EQ(depth(), 1);
}

TEST_F(Marking, OnlyACoOperativeMarkLapsesAndThatWakesAWaitingBrowse) {
    put("a");
    Reader first{rig, "", MQOO_CO_OP};
    Reader second{rig, "", MQOO_CO_OP};
    EXPECT_EQ(shown(get(MQGMO_BROWSE_HANDLE)), "a");
    EXPECT_EQ(first.get(MQGMO_BROWSE_CO_OP), "a");
    EXPECT_EQ(second.get(MQGMO_BROWSE_FIRST | MQGMO_MARK_BROWSE_CO_OP),
              "MQRC_MSG_MARKED_BROWSE_CO_OP");
    second.begin_waiting(MQGMO_BROWSE_CO_OP);
    alter("QM1", {{MQIA_MSG_MARK_BROWSE_INTERVAL, MQMMBI_UNLIMITED}});
    rig.runtime.pass(4999ms);
    EXPECT_EQ(second.answer(), "waiting");
    rig.runtime.pass(1ms);
    EXPECT_EQ(second.answer(), "a");

    first.begin_waiting(first_unmarked);
    rig.runtime.pass(24h);
    EXPECT_EQ(first.answer(), "waiting");
    EXPECT_EQ(shown(get(MQGMO_BROWSE_HANDLE)), nothing);
    EXPECT_EQ(second.get(MQGMO_BROWSE_MSG_UNDER_CURSOR | MQGMO_UNMARK_BROWSE_CO_OP), "a");
    EXPECT_EQ(first.answer(), "a");
}

TEST_F(Marking, CoOperativeMarksEndWithTheLastHandle) {
    put("a");
    std::optional<Reader> keeper{std::in_place, rig, "", MQOO_CO_OP};
    EXPECT_EQ(Reader(rig, "", MQOO_CO_OP).get(MQGMO_BROWSE_CO_OP), "a");
    EXPECT_EQ(keeper->get(first_unmarked), nothing);
    keeper.reset();
    EXPECT_EQ(Reader(rig, "", MQOO_CO_OP).get(first_unmarked), "a");
}

/// Checks random calls against a list that is searched from its start each time.
class RandomReaders : public Selecting {
protected:
    struct Actor;

    struct Item {
        std::int32_t number = 0;
        std::int32_t priority = 0;
        bool has_correlation = false;
        bool is_committed = false;
        std::int32_t backouts = 0;
        const Actor* held_by = nullptr;
        const Actor* locked_by = nullptr;
        /// Null stands for the co-operating handles.
        std::set<const Actor*> marks;
    };

    struct Actor {
        Reader reader;
        bool (*selects)(const Item&);
    };

    void put_one(Actor& actor) {
        Item item{++count_, rig.random.one_of({0, 0, 0, 4, 9}), rig.random.one_in(2)};
        item.held_by = &actor;
        must(actor.reader.app.put(
            actor.reader.handle,
            numbered(item.number,
                     {.priority = item.priority,
                      .correlation_id = correlation(item.has_correlation ? "A" : "B")},
                     MQPMO_SYNCPOINT, rig.random.below(4000))));
        items_.emplace(std::pair{-item.priority, item.number}, item);
    }

    void end_unit_of_work(Actor& actor, bool commits) {
        must(commits ? actor.reader.app.commit() : actor.reader.app.back_out());
        std::erase_if(items_, [&](const auto& entry) {
            return entry.second.held_by == &actor && entry.second.is_committed == commits;
        });
        for (auto& [place, item] : items_) {
            if (item.held_by == &actor) {
                item.backouts += commits ? 0 : 1;
                item.is_committed = true;
                item.held_by = nullptr;
            }
        }
    }

    Item* first_for(const Actor& actor, GetOptions options, bool matches) {
        for (auto& [place, item] : items_) {
            const bool is_marked = item.marks.contains(&actor) || item.marks.contains(nullptr);
            if (item.held_by == nullptr && actor.selects(item) &&
                (item.locked_by == nullptr || item.locked_by == &actor) &&
                !(is_marked && options.has(MQGMO_UNMARKED_BROWSE_MSG)) &&
                (item.has_correlation || !matches)) {
                return &item;
            }
        }
        return nullptr;
    }

    void get_one(Actor& actor, GetOptions options) {
        const bool matches = rig.random.one_in(4);
        Item* item = first_for(actor, options, matches);
        ASSERT_EQ(
            actor.reader.get(options.bits, {.correlation_id = correlation(matches ? "A" : "")}),
            item != nullptr ? std::to_string(item->number) : nothing);
        for (auto& [place, other] : items_) {
            if (other.locked_by == &actor && (options.has(MQGMO_BROWSE_FIRST) || &other == item)) {
                other.locked_by = nullptr;
            }
        }
        if (item == nullptr) {
            return;
        }
        if (options.has(MQGMO_SYNCPOINT)) {
            item->held_by = &actor;
            item->marks.clear();
        } else if (options.has(MQGMO_LOCK)) {
            item->locked_by = &actor;
        } else if (options.has(MQGMO_UNMARKED_BROWSE_MSG)) {
            item->marks.insert(options.has(MQGMO_MARK_BROWSE_HANDLE) ? &actor : nullptr);
        } else {
            item->marks.erase(options.has(MQGMO_UNMARK_BROWSE_HANDLE) ? &actor : nullptr);
        }
    }

private:
    std::int32_t count_ = 0;
    std::map<std::pair<std::int32_t, std::int32_t>, Item> items_;
};

TEST_F(RandomReaders, GetWhatASearchFromTheStartWould) {
    const auto reader = [&](const char* selector) { return Reader{rig, selector, MQOO_CO_OP}; };
    Actor actors[]{
        {reader(""), [](const Item&) { return true; }},
        {reader("n / 7 * 7 = n"), [](const Item& item) { return item.number % 7 == 0; }},
        {reader("JMSXDeliveryCount = 2"), [](const Item& item) { return item.backouts == 1; }},
        {reader("JMSCorrelationID = 'ID:41' AND n / 2 * 2 = n"),
         [](const Item& item) { return item.has_correlation && item.number % 2 == 0; }},
    };
    for (int step = 0; step < 12'000 && !HasFailure(); ++step) {
        Actor& actor = actors[rig.random.below(std::size(actors))];
        // The queue grows beyond the cache, and then drains.
        if (rig.random.percent(step % 6000 < 2000 ? 40 : 3)) {
            put_one(actor);
        } else if (rig.random.percent(15)) {
            end_unit_of_work(actor, rig.random.percent(65));
        } else {
            get_one(actor, {rig.random.one_of({MQGMO_SYNCPOINT, MQGMO_SYNCPOINT, lock_first,
                                               MQGMO_BROWSE_HANDLE, MQGMO_BROWSE_CO_OP,
                                               MQGMO_BROWSE_FIRST | MQGMO_UNMARK_BROWSE_HANDLE,
                                               MQGMO_BROWSE_FIRST | MQGMO_UNMARK_BROWSE_CO_OP})});
        }
    }
}

}  // namespace
}  // namespace quoin::engine
