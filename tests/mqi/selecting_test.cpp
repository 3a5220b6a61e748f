// Selectors, browse locks and marks.
#include <cstring>
#include <future>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

FOR_EACH_BINDING(Selecting);

MQLONG open_selecting(Application& app, std::string_view queue, std::string selector,
                      MQHOBJ& handle) {
    MQOD object = object_named(queue);
    object.SelectionString.VSPtr = selector.data();
    object.SelectionString.VSLength = MQVS_NULL_TERMINATED;
    return app.try_open(object, MQOO_INPUT_SHARED | MQOO_BROWSE, handle);
}

/// As a program that knows nothing of message handles would write it.
void put_coloured(Application& app, MQHOBJ queue, const std::string& colour, MQLONG priority) {
    std::string folder = "<usr><colour>" + colour + "</colour></usr>";
    folder.resize((folder.size() + 3) / 4 * 4, ' ');
    const auto length = static_cast<MQLONG>(folder.size());
    MQRFH2 header = {MQRFH2_DEFAULT};
    header.StrucLength += static_cast<MQLONG>(sizeof length) + length;
    std::string data(sizeof header + sizeof length, '\0');
    std::memcpy(data.data(), &header, sizeof header);
    std::memcpy(&data[sizeof header], &length, sizeof length);
    MQMD descriptor = new_descriptor();
    descriptor.Priority = priority;
    pad_into(descriptor.Format, MQFMT_RF_HEADER_2);
    ASSERT_EQ(app.put(queue, descriptor, data + folder + colour + std::to_string(priority)),
              MQRC_NONE);
}

TEST_P(Selecting, ASelectorChoosesWhatIsBrowsedGotAndWaitedFor) {
    put_coloured(app, queue, "grün", 1);
    put_coloured(app, queue, "grey", 2);
    put_coloured(app, queue, "red", 3);
    put_coloured(app, queue, "grün", 4);
    Application reader{GetParam()};
    MQHOBJ selecting = 0;
    ASSERT_EQ(open_selecting(reader, queue_name,
                             "colour LIKE 'gr_n' OR Root.MQMD.Priority BETWEEN 3 AND 4", selecting),
              MQRC_NONE);
    EXPECT_EQ(reader.drain(selecting, MQGMO_BROWSE_NEXT | MQGMO_NO_PROPERTIES), "grün4 red3 grün1");
    EXPECT_EQ(reader.drain(selecting, MQGMO_NO_PROPERTIES), "grün4 red3 grün1");

    auto waiting = std::async(std::launch::async, [&] {
        return reader.get(selecting, {MQGMO_WAIT | MQGMO_NO_PROPERTIES, 60'000});
    });
    put_coloured(app, queue, "blue", 9);
    put_coloured(app, queue, "grün", 0);
    EXPECT_EQ(waiting.get().data, "grün0");
    EXPECT_EQ(app.drain(queue, MQGMO_NO_PROPERTIES), "blue9 grey2");
}

TEST_P(Selecting, ABadSelectorIsRefusedAndExplained) {
    MQHOBJ handle = 0;
    EXPECT_EQ(open_selecting(app, queue_name, "colour != 'red'", handle),
              MQRC_SELECTOR_SYNTAX_ERROR);
    EXPECT_EQ(handle, MQHO_UNUSABLE_HOBJ);
    EXPECT_NE(Server::shared().log().find("at character 8, `!= 'red'`: inequality is written <>"),
              std::string::npos);
    const std::string longest = std::string(MQ_SELECTOR_LENGTH - 1, ' ') + "a";
    EXPECT_EQ(open_selecting(app, queue_name, longest, handle), MQRC_NONE);
    EXPECT_EQ(open_selecting(app, queue_name, longest + "b", handle), MQRC_SELECTION_STRING_ERROR);
}

TEST_P(Selecting, ALockHidesAMessageUntilAnUnlockThatReturnsNone) {
    app.put(queue, "first");
    app.put(queue, "second");
    const MQHOBJ other = app.open(queue_name);
    EXPECT_EQ(app.get(queue, {MQGMO_BROWSE_FIRST | MQGMO_LOCK}).data, "first");
    EXPECT_EQ(app.drain(other), "second");

    Wanted unlock{MQGMO_UNLOCK};
    unlock.descriptor.Feedback = 77;
    const Got unlocked = app.get(queue, unlock);
    EXPECT_EQ(std::tie(unlocked.reason, unlocked.length, unlocked.descriptor.Feedback),
              std::tuple(MQRC_NONE, Got{}.length, 77));
    const Got again = app.get(queue, unlock);
    EXPECT_EQ(std::tie(again.completion, again.reason),
              std::tuple(MQCC_WARNING, MQRC_NO_MSG_LOCKED));
    EXPECT_EQ(app.drain(other), "first");
}

TEST_P(Selecting, DispatchersShareOutMessagesByMarkAndToken) {
    app.put(queue, "first");
    app.put(queue, "second");
    Application rival{GetParam()};
    const MQHOBJ ours = app.open(queue_name, MQOO_BROWSE | MQOO_CO_OP);
    const MQHOBJ theirs = rival.open(queue_name, MQOO_BROWSE | MQOO_CO_OP);
    EXPECT_EQ(rival.get(theirs, {MQGMO_BROWSE_CO_OP}).data, "first");
    Got got = app.get(ours, {MQGMO_BROWSE_CO_OP});
    EXPECT_EQ(got.data, "second");
    EXPECT_EQ(app.drain(queue, MQGMO_BROWSE_HANDLE), "first second");

    got.options.Options = MQGMO_NO_WAIT;
    got.options.MatchOptions = MQMO_MATCH_MSG_TOKEN;
    MQGET(app.connection, queue, &got.descriptor, &got.options, got.length, got.data.data(),
          &got.length, &completion, &reason);
    EXPECT_EQ(reason, MQRC_NONE);
    EXPECT_EQ(app.drain(queue), "first");
}

}  // namespace
}  // namespace quoin::mqi_test
