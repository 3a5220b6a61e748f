// The MQAI, and through it the PCF encoder and decoder. Expected messages are spelt out by hand.
#include <algorithm>
#include <array>
#include <cstring>
#include <thread>
#include <vector>

#include <cmqbc.h>
#include <cmqcfc.h>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

/// Makes a call, checks that its completion code goes with its reason, and returns that.
MQLONG call(auto function, auto... arguments) {
    MQLONG completion = -1;
    MQLONG reason = -1;
    function(arguments..., &completion, &reason);
    const MQLONG expected = reason == MQRC_STRING_TRUNCATED ? MQCC_WARNING : MQCC_FAILED;
    EXPECT_EQ(completion, reason == MQRC_NONE ? MQCC_OK : expected) << reason;
    return reason;
}

void must(auto function, auto... arguments) {
    EXPECT_EQ(call(function, arguments...), MQRC_NONE);
}

char* chars(const char* text) {
    return const_cast<char*>(text);
}

std::string words(std::initializer_list<MQLONG> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(MQLONG)};
}

std::string header(MQLONG type, MQLONG version, MQLONG command, MQLONG count) {
    return words({type, 36, version, command, 1, MQCFC_LAST, 0, 0, count});
}

MQLONG integer(MQHBAG bag, MQLONG selector, MQLONG index = MQIND_NONE) {
    MQLONG value = -99;
    must(mqInquireInteger, bag, selector, index, &value);
    return value;
}

std::string string(MQHBAG bag, MQLONG selector, MQLONG index = MQIND_NONE) {
    MQLONG length = -1;
    call(mqInquireString, bag, selector, index, 0, nullptr, &length, nullptr);
    std::string value(std::max(length, 0), '?');
    must(mqInquireString, bag, selector, index, length, value.data(), &length, nullptr);
    return value;
}

MQHBAG nested(MQHBAG bag, MQLONG selector, MQLONG index = MQIND_NONE) {
    MQHBAG value = MQHB_UNUSABLE_HBAG;
    must(mqInquireBag, bag, selector, index, &value);
    return value;
}

MQLONG count(MQHBAG bag, MQLONG selector = MQSEL_ALL_USER_SELECTORS) {
    MQLONG value = -1;
    must(mqCountItems, bag, selector, &value);
    return value;
}

struct Bag {
    explicit Bag(MQLONG options = MQCBO_USER_BAG) { must(mqCreateBag, options, &handle); }
    Bag(const Bag&) = delete;
    ~Bag() { must(mqDeleteBag, &handle); }

    operator MQHBAG() const { return handle; }

    void add(MQLONG selector, MQLONG value) const { must(mqAddInteger, handle, selector, value); }
    void add(MQLONG selector, const std::string& value) const {
        must(mqAddString, handle, selector, MQBL_NULL_TERMINATED, chars(value.c_str()));
    }
    void set(MQLONG selector, MQLONG value) const {
        must(mqSetInteger, handle, selector, MQIND_NONE, value);
    }

    /// The message, or the reason why there is none.
    [[nodiscard]] std::string packed() const {
        MQLONG length = -1;
        const MQLONG reason = call(mqBagToBuffer, MQHB_NONE, handle, 0, nullptr, &length);
        if (reason != MQRC_BUFFER_LENGTH_ERROR) {
            return std::to_string(reason);
        }
        std::string data(length, '?');
        must(mqBagToBuffer, MQHB_NONE, handle, length, data.data(), &length);
        return data;
    }

    [[nodiscard]] MQLONG unpack(std::string data) const {
        return call(mqBufferToBag, MQHB_NONE, static_cast<MQLONG>(data.size()), data.data(),
                    handle);
    }

    MQHBAG handle = MQHB_UNUSABLE_HBAG;
};

TEST(Bags, HandlesAndOptionsAreChecked) {
    MQHBAG bag = 0;
    for (const MQLONG bad : {MQCBO_SYSTEM_BAG, MQCBO_ADMIN_BAG | MQCBO_GROUP_BAG, 128, -1}) {
        EXPECT_EQ(call(mqCreateBag, bad, &bag), MQRC_OPTIONS_ERROR);
        EXPECT_EQ(bag, MQHB_UNUSABLE_HBAG);
    }
    EXPECT_EQ(call(mqCreateBag, 0, nullptr), MQRC_HBAG_ERROR);
    must(mqCreateBag, 0, &bag);
    const MQHBAG stale = bag;
    must(mqDeleteBag, &bag);
    EXPECT_EQ(bag, MQHB_UNUSABLE_HBAG);
    const Bag later;
    EXPECT_EQ(call(mqClearBag, stale), MQRC_HBAG_ERROR);
    EXPECT_EQ(call(mqDeleteBag, &bag), MQRC_HBAG_ERROR);
}

TEST(Bags, SystemItemsAreAlwaysThere) {
    const Bag bag{MQCBO_ADMIN_BAG};
    EXPECT_EQ(count(bag, MQSEL_ALL_SELECTORS), 9);
    EXPECT_EQ(integer(bag, MQIASY_BAG_OPTIONS), 15);
    EXPECT_EQ(integer(bag, MQIASY_TYPE), MQCFT_COMMAND);
    EXPECT_EQ(integer(Bag{}, MQIASY_TYPE), MQCFT_USER);
    bag.set(MQIASY_COMMAND, 7);
    EXPECT_EQ(integer(bag, MQSEL_ANY_SYSTEM_SELECTOR, 2), 7);
    must(mqTruncateBag, bag.handle, 0);
    EXPECT_EQ(integer(bag, MQIASY_COMMAND), 7);
    must(mqClearBag, bag.handle);
    EXPECT_EQ(integer(bag, MQIASY_COMMAND), MQCMD_NONE);

    const MQHBAG b = bag;
    EXPECT_EQ(call(mqSetInteger, b, MQIASY_BAG_OPTIONS, MQIND_NONE, 0), 2302);
    EXPECT_EQ(call(mqSetInteger, b, MQIASY_TYPE, 0, 0), MQRC_MULTIPLE_INSTANCE_ERROR);
    EXPECT_EQ(call(mqSetInteger, b, -10, MQIND_NONE, 0), MQRC_SELECTOR_NOT_SUPPORTED);
    EXPECT_EQ(call(mqSetInteger64, b, MQIASY_TYPE, MQIND_NONE, 0), MQRC_SELECTOR_WRONG_TYPE);
    EXPECT_EQ(call(mqAddInteger, b, MQIASY_TYPE, 0), MQRC_SELECTOR_OUT_OF_RANGE);
    EXPECT_EQ(call(mqDeleteItem, b, MQIASY_TYPE, MQIND_NONE), MQRC_SYSTEM_ITEM_NOT_DELETABLE);
    EXPECT_EQ(call(mqDeleteItem, b, MQSEL_ANY_SELECTOR, 8), MQRC_SYSTEM_ITEM_NOT_DELETABLE);
}

TEST(Bags, ItemsAreFoundBySelectorAndIndex) {
    const Bag bag;
    const MQHBAG b = bag;
    bag.add(5, 50);
    bag.add(6, "six");
    bag.add(5, 51);
    bag.add(5, 52);
    EXPECT_EQ(count(b, 5), 3);
    EXPECT_EQ(count(b, 7), 0);
    EXPECT_EQ(integer(b, 5, 1), 51);
    EXPECT_EQ(integer(b, MQSEL_ANY_USER_SELECTOR, 3), 52);
    EXPECT_EQ(string(b, MQSEL_ANY_SELECTOR, 10), "six");
    MQLONG value = 0;
    MQLONG type = 0;
    must(mqInquireItemInfo, b, MQSEL_ANY_USER_SELECTOR, 1, &value, &type);
    EXPECT_EQ(std::pair(value, type), std::pair(6, MQITEM_STRING));
    for (const auto [selector, index, reason] : std::to_array<std::array<MQLONG, 3>>({
             {5, MQIND_NONE, MQRC_SELECTOR_NOT_UNIQUE},
             {5, 3, MQRC_INDEX_NOT_PRESENT},
             {5, MQIND_ALL, MQRC_INDEX_ERROR},
             {6, 0, MQRC_SELECTOR_WRONG_TYPE},
             {7, 0, MQRC_SELECTOR_NOT_PRESENT},
             {-50, 0, MQRC_SELECTOR_NOT_SUPPORTED},
             {MQSEL_ANY_USER_SELECTOR, MQIND_NONE, MQRC_INDEX_ERROR},
             {MQSEL_ANY_USER_SELECTOR, 4, MQRC_INDEX_NOT_PRESENT},
         })) {
        EXPECT_EQ(call(mqInquireInteger, b, selector, index, &value), reason);
    }
    EXPECT_EQ(call(mqInquireInteger, b, 5, 0, nullptr), MQRC_ITEM_VALUE_ERROR);
    EXPECT_EQ(call(mqAddInteger, b, 6, 0), MQRC_INCONSISTENT_ITEM_TYPE);

    must(mqDeleteItem, b, 5, 0);
    must(mqSetInteger, b, 5, 1, 99);
    EXPECT_EQ(integer(b, MQSEL_ANY_USER_SELECTOR, 2), 99);
    must(mqSetInteger, b, 6, MQIND_ALL, 60);
    EXPECT_EQ(integer(b, MQSEL_ANY_USER_SELECTOR, 2), 60);
    EXPECT_EQ(call(mqTruncateBag, b, 4), MQRC_ITEM_COUNT_ERROR);
    must(mqTruncateBag, b, 1);
    EXPECT_EQ(integer(b, 5), 51);
    must(mqDeleteItem, b, 6, MQIND_ALL);
    must(mqDeleteItem, b, MQSEL_ANY_SELECTOR, MQIND_ALL);
    EXPECT_EQ(count(b), 0);
}

TEST(Bags, SelectorsAndOperatorsMustSuitTheType) {
    const Bag bag{MQCBO_CHECK_SELECTORS};
    const MQHBAG b = bag;
    EXPECT_EQ(call(mqAddInteger, b, MQCA_Q_NAME, 0), MQRC_SELECTOR_OUT_OF_RANGE);
    EXPECT_EQ(call(mqAddString, b, MQIA_Q_TYPE, 0, nullptr), MQRC_SELECTOR_OUT_OF_RANGE);
    EXPECT_EQ(call(mqSetByteString, b, MQCA_Q_NAME, MQIND_ALL, 0, nullptr), 2304);
    EXPECT_EQ(call(mqAddIntegerFilter, b, 3, 0, MQCFOP_LIKE), MQRC_FILTER_OPERATOR_ERROR);
    EXPECT_EQ(call(mqAddString, b, MQCA_Q_NAME, -2, chars("")), MQRC_BUFFER_LENGTH_ERROR);
    EXPECT_EQ(call(mqAddString, b, MQCA_Q_NAME, -1, nullptr), MQRC_BUFFER_ERROR);
    EXPECT_EQ(call(mqAddInquiry, b, MQIA_Q_TYPE), MQRC_BAG_WRONG_TYPE);
    EXPECT_EQ(count(b), 0);
}

TEST(Bags, StringsArePaddedCutAndTrimmed) {
    const Bag bag;
    bag.set(MQIASY_CODED_CHAR_SET_ID, 819);
    bag.add(1, "four");
    std::string room(6, '?');
    MQLONG length = 0;
    MQLONG ccsid = 0;
    EXPECT_EQ(call(mqInquireString, bag.handle, 1, 0, 3, room.data(), &length, &ccsid), 2311);
    EXPECT_EQ(std::tuple(room, length, ccsid), std::tuple("fou???", 4, 819));
    must(mqInquireString, bag.handle, 1, 0, 5, room.data(), &length, nullptr);
    EXPECT_EQ(room, "four ?");
    must(mqTrim, 5, room.data(), room.data());
    EXPECT_EQ(room, std::string("four\0?", 6));
    must(mqPad, room.data(), 6, room.data());
    EXPECT_EQ(room, "four  ");
    EXPECT_EQ(call(mqPad, chars("longer"), 2, room.data()), MQRC_STRING_TRUNCATED);
    EXPECT_EQ(room, "lour  ");
}

TEST(Bags, EveryTypeHasItsStructure) {
    const Bag bag;
    const Bag group{MQCBO_GROUP_BAG | MQCBO_LIST_FORM_ALLOWED};
    const MQHBAG b = bag;
    std::array<MQBYTE, 2> two{'x', 'y'};
    must(mqAddInteger64, b, 1, 0x200000001);
    must(mqAddByteString, b, 2, 2, two.data());
    must(mqAddIntegerFilter, b, 3, 30, MQCFOP_LESS);
    must(mqAddStringFilter, b, 4, 4, chars("DEV*"), MQCFOP_LIKE);
    must(mqAddByteStringFilter, b, 5, 1, two.data(), MQCFOP_EQUAL);
    must(mqAddBag, b, 6, group.handle);
    bag.add(7, 70);
    bag.add(7, 71);
    group.add(8, "abcd");
    group.add(8, "e");
    must(mqAddInteger64, group.handle, 9, 1);
    must(mqAddInteger64, group.handle, 9, -1);
    const std::string plain =
        header(MQCFT_USER, 3, 0, 8) + words({MQCFT_INTEGER64, 24, 1, 0, 1, 2}) +
        words({MQCFT_BYTE_STRING, 20, 2, 2, 'x' + 'y' * 256}) +
        words({MQCFT_INTEGER_FILTER, 20, 3, MQCFOP_LESS, 30}) +
        words({MQCFT_STRING_FILTER, 28, 4, MQCFOP_LIKE, 0, 4}) + "DEV*" +
        words({MQCFT_BYTE_STRING_FILTER, 24, 5, MQCFOP_EQUAL, 1, 'x'}) +
        words({MQCFT_GROUP, 16, 6, 2}) + words({MQCFT_STRING_LIST, 32, 8, 0, 2, 4}) + "abcde   " +
        words({MQCFT_INTEGER64_LIST, 32, 9, 2, 1, 0, -1, -1}) +
        words({MQCFT_INTEGER, 16, 7, 70, MQCFT_INTEGER, 16, 7, 71});
    EXPECT_EQ(bag.packed(), plain);

    const Bag copy;
    const MQHBAG c = copy;
    ASSERT_EQ(copy.unpack(plain), MQRC_NONE);
    MQINT64 wide = 0;
    MQLONG value = 0;
    MQLONG comparison = 0;
    std::array<MQBYTE, 3> room{1, 1, 1};
    std::string text(4, '?');
    must(mqInquireInteger64, c, 1, 0, &wide);
    EXPECT_EQ(wide, 0x200000001);
    must(mqInquireByteString, c, 2, 0, 3, room.data(), &value);
    EXPECT_EQ(room, (std::array<MQBYTE, 3>{'x', 'y', 0}));
    must(mqSetIntegerFilter, c, 3, 0, 31, MQCFOP_GREATER);
    must(mqInquireIntegerFilter, c, 3, 0, &value, &comparison);
    EXPECT_EQ(std::pair(value, comparison), std::pair(31, MQCFOP_GREATER));
    must(mqInquireStringFilter, c, 4, 0, 4, text.data(), &value, nullptr, &comparison);
    EXPECT_EQ(std::tuple(text, comparison), std::tuple("DEV*", MQCFOP_LIKE));
    must(mqSetStringFilter, c, 4, 0, 0, nullptr, MQCFOP_EQUAL);
    must(mqSetByteStringFilter, c, 5, 0, 2, two.data(), MQCFOP_NOT_EQUAL);
    must(mqInquireByteStringFilter, c, 5, 0, 3, room.data(), &value, &comparison);
    EXPECT_EQ(std::pair(value, comparison), std::pair(2, MQCFOP_NOT_EQUAL));

    MQHBAG received = nested(c, 6);
    EXPECT_EQ(string(received, 8, 1), "e   ");
    EXPECT_EQ(call(mqSetString, received, 8, 0, 0, nullptr), MQRC_SYSTEM_BAG_NOT_ALTERABLE);
    EXPECT_EQ(call(mqDeleteBag, &received), MQRC_SYSTEM_BAG_NOT_DELETABLE);
    must(mqClearBag, c);
    EXPECT_EQ(call(mqCountItems, received, 8, &value), MQRC_HBAG_ERROR);

    EXPECT_EQ(call(mqAddBag, b, 6, b), MQRC_HBAG_ERROR);
    EXPECT_EQ(call(mqAddBag, b, 6, c), MQRC_BAG_WRONG_TYPE);
    EXPECT_EQ(group.packed(), "2326");
}

TEST(Bags, AnAdministrationBagIsPutInTheCommandsOrder) {
    const Bag bag{MQCBO_ADMIN_BAG};
    bag.set(MQIASY_COMMAND, MQCMD_INQUIRE_Q);
    must(mqAddInquiry, bag.handle, MQIA_CURRENT_Q_DEPTH);
    bag.add(MQIA_Q_TYPE, MQQT_LOCAL);
    EXPECT_EQ(bag.packed(), "2321");
    bag.add(MQCA_Q_NAME, "DEV*");
    const std::string start = header(MQCFT_COMMAND, 1, MQCMD_INQUIRE_Q, 3) +
                              words({MQCFT_STRING, 24, MQCA_Q_NAME, 0, 4}) + "DEV*";
    const std::string end = words({MQCFT_INTEGER, 16, MQIA_Q_TYPE, MQQT_LOCAL});
    EXPECT_EQ(bag.packed(), start + words({MQCFT_INTEGER_LIST, 20, MQIACF_Q_ATTRS, 1, 3}) + end);
    must(mqAddInquiry, bag.handle, MQIA_MAX_Q_DEPTH);
    EXPECT_EQ(bag.packed(),
              start + words({MQCFT_INTEGER_LIST, 24, MQIACF_Q_ATTRS, 2, 3, 15}) + end);
    bag.add(MQCA_Q_NAME, "OTHER");
    EXPECT_EQ(bag.packed(), "2305");
    bag.set(MQIASY_COMMAND, MQCMD_DELETE_Q);
    EXPECT_EQ(bag.packed(), "2324");
}

TEST(Bags, AMalformedMessageIsRefused) {
    const std::string one = header(MQCFT_USER, 3, 0, 1);
    const std::string whole = one + words({MQCFT_STRING, 24, 1, 0, 4}) + "text";
    std::string deep = one;
    for (int level = 0; level < 32; ++level) {
        deep += words({MQCFT_GROUP, 16, 1, 1});
    }
    const Bag bag;
    EXPECT_EQ(bag.unpack(whole + "surplus"), MQRC_NONE);
    EXPECT_EQ(bag.unpack(deep + words({MQCFT_INTEGER, 16, 1, 1})), MQRC_NONE);
    EXPECT_EQ(bag.unpack(one + words({MQCFT_STRING_LIST, 24, 1, 0, 65'536, 0})), MQRC_NONE);
    for (std::size_t size = 0; size < whole.size(); ++size) {
        EXPECT_EQ(bag.unpack(whole.substr(0, size)), MQRC_BAG_CONVERSION_ERROR) << size;
    }
    for (const std::string& bad : {
             header(MQCFT_USER, 4, 0, 0),
             header(MQCFT_USER, 1, 0, -1),
             one + words({99, 16, 1, 0}),
             one + words({MQCFT_INTEGER, 0, 1, 0}),
             one + words({MQCFT_INTEGER, 17, 1, 0, 0}),
             one + words({MQCFT_STRING, 20, 1, 0, 1, 0}),
             one + words({MQCFT_INTEGER_LIST, 16, 1, -1}),
             one + words({MQCFT_STRING_LIST, 24, 1, 0, 65'537, 0}),
             deep + words({MQCFT_GROUP, 16, 1, 0}),
         }) {
        EXPECT_EQ(bag.unpack(bad), MQRC_BAG_CONVERSION_ERROR) << testing::PrintToString(bad);
    }
    EXPECT_EQ(bag.unpack(one + words({MQCFT_INTEGER, 16, MQIASY_TYPE, 0})), 2304);
}

MQMD pcf_descriptor() {
    MQMD descriptor = new_descriptor();
    std::memcpy(descriptor.Format, MQFMT_ADMIN, sizeof descriptor.Format);
    return descriptor;
}

FOR_EACH_BINDING(BagMessages);

TEST_P(BagMessages, ABagOfAnyLengthIsPutBrowsedAndGot) {
    const Bag sent;
    const Bag got;
    const auto get = [&](MQLONG options, MQHBAG bag) {
        MQMD descriptor = new_descriptor();
        MQGMO get_options{MQGMO_DEFAULT};
        get_options.Options = options;
        return call(mqGetBag, app.connection, queue, &descriptor, &get_options, bag);
    };
    MQPMO options{MQPMO_DEFAULT};
    for (const std::size_t size : {3, 100'000, 5}) {
        MQMD descriptor = pcf_descriptor();
        must(mqClearBag, sent.handle);
        sent.add(1, std::string(size, 'x'));
        must(mqPutBag, app.connection, queue, &descriptor, &options, sent.handle);
    }
    EXPECT_EQ(get(MQGMO_BROWSE_FIRST, MQHB_NONE), MQRC_NONE);
    EXPECT_EQ(get(MQGMO_BROWSE_NEXT, got), MQRC_NONE);
    EXPECT_EQ(string(got, 1).size(), 100'000);
    for (const std::size_t size : {3, 100'000, 5}) {
        EXPECT_EQ(get(0, got), MQRC_NONE);
        EXPECT_TRUE(string(got, 1) == std::string(size, 'x'));
    }
    EXPECT_EQ(get(0, got), MQRC_NO_MSG_AVAILABLE);
    EXPECT_EQ(get(MQGMO_ACCEPT_TRUNCATED_MSG, got), MQRC_OPTIONS_ERROR);

    MQMD descriptor = new_descriptor();
    EXPECT_EQ(call(mqPutBag, app.connection, queue, &descriptor, &options, sent.handle), 2317);
    ASSERT_EQ(app.put(queue, sent.packed()), MQRC_NONE);
    EXPECT_EQ(get(0, got), MQRC_FORMAT_NOT_SUPPORTED);

    descriptor = pcf_descriptor();
    descriptor.Encoding = MQENC_NORMAL;
    EXPECT_EQ(call(mqPutBag, app.connection, queue, &descriptor, &options, sent.handle), 2308);
    std::string big_endian =
        header(MQCFT_EVENT, 3, 0, 1) + words({MQCFT_INTEGER64, 24, 1, 0, 1, 2});
    for (auto word = big_endian.begin(); word != big_endian.end(); word += 4) {
        std::reverse(word, word + 4);
    }
    ASSERT_EQ(app.put(queue, descriptor, big_endian), MQRC_NONE);
    EXPECT_EQ(get(0, got), MQRC_NONE);
    MQINT64 wide = 0;
    must(mqInquireInteger64, got.handle, 1, 0, &wide);
    EXPECT_EQ(wide, 0x100000002);
}

std::string reply(MQLONG control, MQLONG reason, MQLONG depth) {
    return words({MQCFT_RESPONSE, 36, 1, MQCMD_INQUIRE_Q, 1, control, reason == 0 ? 0 : MQCC_FAILED,
                  reason, 1, MQCFT_INTEGER, 16, MQIA_CURRENT_Q_DEPTH, depth});
}

/// Stands in for a command server: answers one request, after a reply that is somebody else's.
void respond(Application& server, MQHOBJ commands, const std::vector<std::string>& replies) {
    const Got request = server.get(commands, {.options = MQGMO_WAIT, .wait = 60'000});
    EXPECT_EQ(request.data, header(MQCFT_COMMAND, 1, MQCMD_INQUIRE_Q, 1) +
                                words({MQCFT_STRING, 24, MQCA_Q_NAME, 0, 4}) + "DEV*");
    EXPECT_EQ(text(request.descriptor.Format), "MQADMIN");
    EXPECT_EQ(request.descriptor.MsgType, MQMT_REQUEST);
    MQHOBJ queue = server.open(text(request.descriptor.ReplyToQ), MQOO_OUTPUT);
    MQMD descriptor = pcf_descriptor();
    EXPECT_EQ(server.put(queue, descriptor, reply(MQCFC_LAST, 0, 666), MQPMO_SYNCPOINT), 0);
    std::memcpy(descriptor.CorrelId, request.descriptor.MsgId, sizeof descriptor.CorrelId);
    for (const std::string& data : replies) {
        EXPECT_EQ(server.put(queue, descriptor, data, MQPMO_SYNCPOINT), MQRC_NONE);
    }
    EXPECT_EQ(server.commit(), MQRC_NONE);
    server.close(queue);
}

TEST_P(BagMessages, ExecuteCollectsTheRepliesToItsCommand) {
    const Bag request{MQCBO_ADMIN_BAG};
    const Bag response;
    const Bag options;
    request.add(MQCA_Q_NAME, "DEV*");
    const auto execute = [&](MQHOBJ replies = MQHO_NONE) {
        mqExecute(app.connection, MQCMD_INQUIRE_Q, options, request, response, MQHO_NONE, replies,
                  &completion, &reason);
        return std::pair{completion, reason};
    };
    Server::shared().mqsc("STOP CMDSERV");
    EXPECT_EQ(execute(), std::pair(MQCC_FAILED, MQRC_CMD_SERVER_NOT_AVAILABLE));

    Application server{Binding::local};
    const MQHOBJ commands = server.open("SYSTEM.ADMIN.COMMAND.QUEUE", MQOO_INPUT_EXCLUSIVE);
    const auto answered = [&](const std::vector<std::string>& replies, MQHOBJ own = MQHO_NONE) {
        const std::jthread responder{[&] { respond(server, commands, replies); }};
        return execute(own);
    };
    EXPECT_EQ(answered({reply(MQCFC_NOT_LAST, 0, 10), reply(MQCFC_LAST, 0, 11)}), std::pair(0, 0));
    EXPECT_EQ(count(response), 2);
    EXPECT_EQ(integer(nested(response, MQHA_BAG_HANDLE, 1), MQIA_CURRENT_Q_DEPTH), 11);
    EXPECT_EQ(response.packed(), "2325");

    EXPECT_EQ(answered({reply(MQCFC_NOT_LAST, 2085, 0), reply(MQCFC_LAST, 3008, 0)}, queue),
              std::pair(MQCC_FAILED, MQRCCF_COMMAND_FAILED));
    EXPECT_EQ(integer(nested(response, MQHA_BAG_HANDLE, 0), MQIASY_REASON), 2085);
    EXPECT_EQ(app.inquire(queue, MQIA_CURRENT_Q_DEPTH), 1);

    options.add(MQIACF_WAIT_INTERVAL, 500);
    EXPECT_EQ(answered({reply(MQCFC_NOT_LAST, 0, 1)}, queue), std::pair(MQCC_WARNING, 2033));
    options.set(MQIACF_WAIT_INTERVAL, 0);
    EXPECT_EQ(execute(), std::pair(MQCC_FAILED, MQRC_NO_MSG_AVAILABLE));
    EXPECT_EQ(server.try_open(text(server.get(commands).descriptor.ReplyToQ), MQOO_OUTPUT), 2085);

    options.set(MQIACF_WAIT_INTERVAL, -2);
    EXPECT_EQ(execute().second, MQRC_WAIT_INTERVAL_ERROR);
    options.add(MQIA_Q_TYPE, 0);
    EXPECT_EQ(execute().second, MQRC_OPTIONS_ERROR);
    must(mqClearBag, options.handle);
    request.set(MQIASY_TYPE, MQCFT_USER);
    EXPECT_EQ(execute().second, MQRC_COMMAND_TYPE_ERROR);
}

}  // namespace
}  // namespace quoin::mqi_test
