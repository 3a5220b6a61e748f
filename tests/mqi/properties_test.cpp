// What puts and gets do with properties.
#include <array>
#include <cstring>
#include <set>
#include <thread>

#include "tests/mqi/message_handle.hpp"

namespace quoin::mqi_test {
namespace {

using namespace std::string_literals;

MQPMO with(MQHMSG original, MQHMSG newer = MQHM_NONE, MQLONG action = MQACTP_NEW) {
    MQPMO options{MQPMO_DEFAULT};
    options.Version = MQPMO_VERSION_3;
    options.OriginalMsgHandle = original;
    options.NewMsgHandle = newer;
    options.Action = action;
    return options;
}

MQLONG put(Application& app, MQHOBJ queue, MQPMO options, std::string data = "body",
           std::optional<MQMD> descriptor = in_format(MQFMT_STRING)) {
    MQLONG completion = -1;
    MQLONG reason = -1;
    MQPUT(app.connection, queue, descriptor ? &*descriptor : nullptr, &options, data.size(),
          data.data(), &completion, &reason);
    return reason;
}

Got get(Application& app, MQHOBJ queue, const Handle& handle, const Wanted& wanted = {}) {
    Got got{.descriptor = wanted.descriptor, .options = {MQGMO_DEFAULT}};
    got.options.Version = MQGMO_VERSION_4;
    got.options.Options = wanted.options;
    got.options.WaitInterval = wanted.wait;
    got.options.MsgHandle = handle.number;
    const std::string guard(128, '#');
    got.data = std::string(wanted.room, '\0') + guard;
    MQGET(app.connection, queue, &got.descriptor, &got.options, wanted.room, got.data.data(),
          &got.length, &got.completion, &got.reason);
    EXPECT_EQ(got.data.substr(wanted.room), guard);
    got.data.resize(std::clamp(got.length, 0, wanted.room));
    return got;
}

MQLONG put_rfh2(Application& app, MQHOBJ queue, const std::string& header, MQLONG flags = 0) {
    MQMD descriptor = in_format(MQFMT_RF_HEADER_2, MQCCSI_Q_MGR, flags);
    return app.put(queue, descriptor, header + "body");
}

FOR_EACH_BINDING(Properties);

TEST_P(Properties, OfEveryTypeReachAHandleAndTakeNoRoom) {
    const std::array<std::pair<MQLONG, std::string>, 10> values{{
        {MQTYPE_NULL, ""},
        {MQTYPE_BOOLEAN, raw<MQBOOL>(1)},
        {MQTYPE_BYTE_STRING, "\0\xFF"s},
        {MQTYPE_INT8, "\x80"},
        {MQTYPE_INT16, raw<MQINT16>(-2)},
        {MQTYPE_INT32, raw(INT32_MIN)},
        {MQTYPE_INT64, raw(INT64_MAX)},
        {MQTYPE_FLOAT32, raw(0.1F)},
        {MQTYPE_FLOAT64, raw(1e-300)},
        {MQTYPE_STRING, " <&€>\0 "s + pattern(70'000)},
    }};
    Handle sent{app.connection};
    sent.descriptor.Context = MQPD_USER_CONTEXT;
    for (const auto& [type, value] : values) {
        ASSERT_EQ(sent.set("p" + std::to_string(type), value, type), MQRC_NONE);
    }
    ASSERT_EQ(put(app, queue, with(sent.number)), MQRC_NONE);

    Handle handle{app.connection};
    const Got cut = get(app, queue, handle, {.room = 3});
    EXPECT_EQ(std::tuple(cut.reason, cut.length, cut.data), std::tuple(2080, 4, "bod"));
    const Got got = get(app, queue, handle, {.room = 4});
    EXPECT_EQ(std::tuple(got.reason, got.length, got.data), std::tuple(0, 4, "body"));
    EXPECT_EQ(got.options.ReturnedLength, 4);
    EXPECT_EQ(text(got.descriptor.Format), "MQSTR");
    for (const auto& [type, value] : values) {
        const Found found = handle.inquire("p" + std::to_string(type), 0, 0, 80'000);
        EXPECT_TRUE(found.type == type && found.value == value) << type;
        EXPECT_EQ(found.descriptor.Context, MQPD_USER_CONTEXT);
    }
    EXPECT_EQ(handle.inquire("Root.MQMD.MsgId").value, bytes(got.descriptor.MsgId));
    EXPECT_EQ(handle.inquire("JMSXDeliveryCount").value, raw(1));
    EXPECT_EQ(get(app, queue, handle).reason, MQRC_NO_MSG_AVAILABLE);
    EXPECT_EQ(handle.list(), "");
}

TEST_P(Properties, FollowTheQueueUnlessTheGetSaysOtherwise) {
    const std::string ours = rfh2({"<car content='properties'><a>1</a></car>"});
    const std::string for_jms = rfh2({"<usr><a>1</a></usr>"});
    Handle handle{app.connection};
    // A letter for each message without a handle and then with one: in the data, handle or neither.
    for (const auto& [control, options, expected] :
         {std::tuple{"COMPAT", 0, "-dhh"},
          {"NONE", 0, "--hh"},
          {"ALL", 0, "ddhh"},
          {"V6COMPAT", 0, "ddhh"},
          {"FORCE", 0, "dddd"},
          {"ALL", MQGMO_NO_PROPERTIES, "----"},
          {"NONE", MQGMO_PROPERTIES_FORCE_MQRFH2, "dddd"},
          {"NONE", MQGMO_PROPERTIES_COMPATIBILITY, "-d-d"},
          {"FORCE", MQGMO_PROPERTIES_IN_HANDLE, "hh"}}) {
        const MQHOBJ alias =
            app.open(define("TARGET(" + queue_name + ") PROPCTL(" + control + ")", "QALIAS"));
        std::string seen;
        for (int turn = 4 - std::strlen(expected); turn < 4; ++turn) {
            const std::string& header = turn % 2 == 0 ? ours : for_jms;
            ASSERT_EQ(put_rfh2(app, queue, header), MQRC_NONE);
            const Got got =
                turn < 2 ? app.get(alias, {options}) : get(app, alias, handle, {options});
            const bool is_bare = text(got.descriptor.Format) == "MQSTR";
            EXPECT_EQ(got.data, is_bare ? "body" : header + "body");
            seen += !is_bare ? 'd' : turn >= 2 && !handle.list().empty() ? 'h' : '-';
        }
        EXPECT_EQ(seen, expected) << control << " " << options;
    }
    EXPECT_EQ(app.get(queue, {MQGMO_PROPERTIES_IN_HANDLE}).reason, MQRC_HMSG_ERROR);
}

TEST_P(Properties, LeaveOtherFoldersInTheData) {
    Handle handle{app.connection};
    ASSERT_EQ(put_rfh2(app, queue, rfh2({"<usr><a>1</a></usr>", "<app>2</app>"})), MQRC_NONE);
    EXPECT_EQ(get(app, queue, handle).data, rfh2({"<app>2</app>"}) + "body");
    EXPECT_EQ(handle.list(), "a=1");
}

TEST_P(Properties, DoNotDisturbConversionOrSegmentation) {
    Handle handle{app.connection};
    handle.set("a", "é");
    ASSERT_EQ(put(app, queue, with(handle.number), "\xC1\xC2", in_format(MQFMT_STRING, 500)), 0);
    const Got wide = get(app, queue, handle,
                         {.options = MQGMO_CONVERT, .room = 4, .descriptor = in_format("", 1200)});
    EXPECT_EQ(std::pair(wide.reason, wide.data), std::pair(0, "A\0B\0"s));

    const MQHOBJ narrow = app.open(define("MAXMSGL(256)"));
    ASSERT_EQ(put(app, narrow, with(handle.number), pattern(1000),
                  in_format(MQFMT_STRING, 0, MQMF_SEGMENTATION_ALLOWED)),
              MQRC_NONE);
    const Got cut = get(app, narrow, handle, {.options = MQGMO_COMPLETE_MSG, .room = 10});
    EXPECT_EQ(std::pair(cut.length, cut.data), std::pair(1000, pattern(1000).substr(0, 10)));
    const Got whole = get(app, narrow, handle, {.options = MQGMO_COMPLETE_MSG, .room = 1000});
    EXPECT_TRUE(whole.reason == MQRC_NONE && whole.data == pattern(1000));
    EXPECT_EQ(whole.descriptor.OriginalLength, 1000);
    EXPECT_EQ(handle.list(), "a=é");
}

TEST_P(Properties, AndTheDataSurviveEveryMixOfCuttingConvertingAndReporting) {
    const MQHOBJ narrow = app.open(define("MAXMSGL(256)"));
    Handle sent{app.connection};
    sent.set("a", "é");
    Handle handle{app.connection};
    constexpr MQLONG size = 600;
    for (int mix = 0; mix < 16 * 7; ++mix) {
        SCOPED_TRACE(mix);
        const bool converts = (mix & 1) != 0;
        const MQLONG extension = (mix & 2) != 0 ? sizeof(MQMDE) : 0;
        const MQHOBJ target = (mix & 4) != 0 ? narrow : queue;
        MQMD descriptor = in_format(MQFMT_STRING, 500, MQMF_SEGMENTATION_ALLOWED);
        descriptor.Encoding = (mix & 8) != 0 ? MQENC_NORMAL : MQENC_NATIVE;
        descriptor.Report = MQRO_COD_WITH_FULL_DATA;
        pad_into(descriptor.ReplyToQ, queue_name);
        ASSERT_EQ(put(app, target, with(sent.number), std::string(size, '\xC1'), descriptor), 0);

        // First the message, and then the report on it.
        for (const MQHOBJ source : {target, queue}) {
            const MQLONG room = std::array{1, 72, 73, 300, 600, 671, 672}.at(mix / 16);
            Wanted wanted{.options = MQGMO_COMPLETE_MSG | MQGMO_ACCEPT_TRUNCATED_MSG |
                                     (converts ? MQGMO_CONVERT : 0),
                          .room = room};
            wanted.descriptor.Version = extension > 0 ? MQMD_VERSION_1 : MQMD_VERSION_2;
            const Got got = get(app, source, handle, wanted);
            ASSERT_EQ(got.reason, room < extension + size ? MQRC_TRUNCATED_MSG_ACCEPTED : 0);
            EXPECT_EQ(got.length, extension + size);
            EXPECT_EQ(got.data.substr(std::min(room, extension)),
                      std::string(std::clamp(room - extension, 0, size), converts ? 'A' : '\xC1'));
            EXPECT_EQ(handle.list(), "a=é");
        }
    }
    EXPECT_EQ(app.inquire(queue, MQIA_CURRENT_Q_DEPTH), 0);
}

TEST_P(Properties, PassOnWithAMessageThatWasJoined) {
    const MQHOBJ narrow = app.open(define("MAXMSGL(256)"));
    Handle handle{app.connection};
    handle.set("a");
    ASSERT_EQ(put(app, narrow, with(handle.number), pattern(1000),
                  in_format(MQFMT_STRING, 0, MQMF_SEGMENTATION_ALLOWED)),
              MQRC_NONE);
    // A version 1 descriptor leaves the place in the group to an MQMDE in the data.
    for (const MQLONG version : {MQMD_VERSION_1, MQMD_VERSION_2, MQMD_VERSION_1}) {
        Wanted wanted{.options = MQGMO_COMPLETE_MSG};
        wanted.descriptor.Version = version;
        const Got got = get(app, narrow, handle, wanted);
        EXPECT_EQ(got.data.substr(version == MQMD_VERSION_1 ? sizeof(MQMDE) : 0), pattern(1000));
        EXPECT_EQ(handle.list(), "a=x");
        ASSERT_EQ(put(app, narrow, with(handle.number, MQHM_NONE, MQACTP_FORWARD), got.data,
                      got.descriptor),
                  MQRC_NONE);
    }
    const Got first = get(app, narrow, handle, {.descriptor = {MQMD_DEFAULT}});
    EXPECT_EQ(put(app, queue, with(handle.number), first.data, first.descriptor),
              MQRC_SEGMENTATION_NOT_ALLOWED);
}

TEST_P(Properties, LeaveAFullBufferWhenHeadersRunIntoTheNextSegment) {
    std::string header = rfh2({"<usr><a>1</a></usr>"});
    header.replace(offsetof(MQRFH2, Format), MQ_FORMAT_LENGTH, MQFMT_WORK_INFO_HEADER);
    const std::string rest = raw(MQWIH{MQWIH_DEFAULT}) + pattern(500);
    MQMD first = in_format(MQFMT_RF_HEADER_2, 0, MQMF_SEGMENT);
    MQMD last = in_format(MQFMT_WORK_INFO_HEADER, 0, MQMF_LAST_SEGMENT);
    ASSERT_EQ(app.put(queue, first, header, MQPMO_LOGICAL_ORDER), MQRC_NONE);
    ASSERT_EQ(app.put(queue, last, rest, MQPMO_LOGICAL_ORDER), MQRC_NONE);
    const Got cut = app.get(queue, {MQGMO_COMPLETE_MSG | MQGMO_NO_PROPERTIES, 0, 300});
    EXPECT_EQ(std::tuple(cut.reason, cut.length, cut.data),
              std::tuple(MQRC_TRUNCATED_MSG_FAILED, rest.size(), rest.substr(0, 300)));
}

TEST_P(Properties, StayInTheHandleThroughAnUnlock) {
    ASSERT_EQ(put_rfh2(app, queue, rfh2({"<usr><a>1</a></usr>"})), MQRC_NONE);
    Handle handle{app.connection};
    ASSERT_EQ(get(app, queue, handle, {MQGMO_BROWSE_FIRST | MQGMO_LOCK}).reason, MQRC_NONE);
    EXPECT_EQ(get(app, queue, handle, {MQGMO_UNLOCK}).reason, MQRC_NONE);
    EXPECT_EQ(handle.list(), "a=1");
}

TEST_P(Properties, OfTheDescriptorTellTheNewHandleWhatWasPut) {
    Handle sent{app.connection};
    std::set<std::string> identifiers;
    for (int turn = 0; turn < 2; ++turn) {
        ASSERT_EQ(put(app, queue, with(MQHM_NONE, sent.number), "body", std::nullopt), MQRC_NONE);
        const std::string identifier = bytes(app.get(queue).descriptor.MsgId);
        EXPECT_EQ(sent.inquire("Root.MQMD.MsgId").value, identifier);
        EXPECT_TRUE(identifiers.insert(identifier).second);
    }
}

TEST_P(Properties, ReachASubscriberIfTheirCopyOptionsSaySo) {
    const std::string topic = define("TOPICSTR('" + queue_name + "')", "TOPIC");
    define("TOPICOBJ(" + topic + ") DEST(" + queue_name + ")", "SUB");
    Handle handle{app.connection};
    for (const auto& [name, copy] :
         {std::pair{"usual", MQCOPY_DEFAULT}, {"private", MQCOPY_FORWARD}, {"all", MQCOPY_ALL}}) {
        handle.descriptor.CopyOptions = copy;
        handle.set(name);
    }
    const std::string alias = define("TARGTYPE(TOPIC) TARGET(" + topic + ")", "QALIAS");
    ASSERT_EQ(put(app, app.open(alias, MQOO_OUTPUT), with(handle.number)), MQRC_NONE);
    EXPECT_EQ(get(app, queue, handle).data, "body");
    EXPECT_EQ(handle.list("usr.%"), "usual=x all=x");
}

TEST_P(Properties, PassOnAsTheActionSays) {
    Handle original{app.connection};
    for (const auto& [name, copy] : {std::pair{"usual", MQCOPY_DEFAULT},
                                     {"reply", MQCOPY_REPLY},
                                     {"gone", MQCOPY_ALL},
                                     {"changed", MQCOPY_ALL}}) {
        original.descriptor.CopyOptions = copy;
        original.set(name);
    }
    original.set("Root.MQMD.Priority", raw(7), MQTYPE_INT32);
    ASSERT_EQ(put(app, queue, with(original.number), "body", std::nullopt), MQRC_NONE);
    const Got request = get(app, queue, original);

    Handle changes{MQHC_UNASSOCIATED_HCONN};
    changes.set("gone", "", MQTYPE_NULL);
    changes.set("changed", "y");
    changes.set("Root.MQMD.Format", "MINE");
    Handle handle{app.connection};
    const auto pass_on = [&](MQLONG action) {
        MQPMO options = with(original.number, changes.number, action);
        options.Options = MQPMO_MD_FOR_OUTPUT_ONLY;
        EXPECT_EQ(put(app, queue, options), MQRC_NONE);
        return get(app, queue, handle).descriptor;
    };
    EXPECT_EQ(bytes(pass_on(MQACTP_FORWARD).MsgId), bytes(request.descriptor.MsgId));
    EXPECT_EQ(handle.list(), "usual=x changed=y");
    const MQMD reply = pass_on(MQACTP_REPLY);
    EXPECT_EQ(handle.list(), "reply=x changed=y");
    EXPECT_EQ(std::tuple(reply.MsgType, reply.Priority, text(reply.Format)),
              std::tuple(MQMT_REPLY, 7, "MINE"));
    EXPECT_EQ(bytes(reply.CorrelId), bytes(request.descriptor.MsgId));
    EXPECT_EQ(put(app, queue, with(original.number, MQHM_NONE, 4)), MQRC_ACTION_ERROR);
}

TEST_P(Properties, ThatBreakARuleFailThePut) {
    const std::string good = rfh2({"<usr><a>1</a></usr>"});
    EXPECT_EQ(put_rfh2(app, queue, good.substr(0, 40)), MQRC_RFH_ERROR);
    EXPECT_EQ(put_rfh2(app, queue, rfh2({"<usr><a>1</b></usr>"})), MQRC_RFH_FORMAT_ERROR);
    EXPECT_EQ(put_rfh2(app, queue, rfh2({"<mq><a>1</a></mq>"}), MQMF_SEGMENTATION_ALLOWED),
              MQRC_SEGMENTATION_NOT_ALLOWED);
    Handle handle{app.connection};
    handle.set("a");
    EXPECT_EQ(put(app, queue, with(handle.number), "body", in_format("", 0, MQMF_SEGMENT)),
              MQRC_SEGMENTATION_NOT_ALLOWED);
    Server::shared().mqsc("ALTER QMGR MAXPROPL(24)");
    EXPECT_EQ(put_rfh2(app, queue, rfh2({"<usr><a>123</a></usr>"})), MQRC_PROPERTIES_TOO_BIG);
    EXPECT_EQ(put_rfh2(app, queue, good), MQRC_NONE);
    Server::shared().mqsc("ALTER QMGR MAXPROPL(NOLIMIT)");
    EXPECT_EQ(app.inquire(queue, MQIA_CURRENT_Q_DEPTH), 1);
}

TEST_P(Properties, AHandleServesOneConnectionAndOneCall) {
    Application other{GetParam()};
    Handle own{other.connection};
    EXPECT_EQ(put(app, queue, with(own.number)), MQRC_HMSG_ERROR);
    other.disconnect();
    EXPECT_EQ(own.set("a"), MQRC_HCONN_ERROR);

    Handle shared{MQHC_UNASSOCIATED_HCONN};
    std::jthread getter{[&] {
        // It may itself find the handle in use by the other thread.
        while (get(app, queue, shared, {MQGMO_WAIT, MQWI_UNLIMITED}).reason != MQRC_NONE) {
        }
    }};
    wait_until([&] { return shared.set("a") == MQRC_MSG_HANDLE_IN_USE; });
    Application putter{GetParam()};
    putter.put(putter.open(queue_name), "wake");
}

}  // namespace
}  // namespace quoin::mqi_test
