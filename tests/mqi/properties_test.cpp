// Message handles, and what puts and gets do with properties.
#include <array>
#include <cstring>
#include <thread>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

using namespace std::string_literals;

template <typename Number>
std::string raw(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

MQCHARV named(std::string& name) {
    return {name.data(), 0, 0, static_cast<MQLONG>(name.size()), MQCCSI_APPL};
}

struct Found {
    MQLONG reason = -1;
    MQLONG type = MQTYPE_AS_SET;
    MQLONG length = -1;
    std::string name;
    std::string value;
    MQPD descriptor{};
};

/// A message handle. Its verbs return the reason code.
struct Handle {
    explicit Handle(MQHCONN owner, MQLONG validation = MQCMHO_VALIDATE) : connection(owner) {
        MQCMHO options{MQCMHO_DEFAULT};
        options.Options = validation;
        MQCRTMH(connection, &options, &number, &completion, &reason);
        EXPECT_EQ(reason, MQRC_NONE);
    }

    MQLONG set(std::string name, std::string value = "x", MQLONG type = MQTYPE_STRING) {
        MQCHARV string = named(name);
        MQSETMP(connection, number, &set_options, &string, &descriptor, type, value.size(),
                value.data(), &completion, &reason);
        return reason;
    }

    Found inquire(std::string name, MQLONG options = 0, MQLONG type = MQTYPE_AS_SET,
                  MQLONG room = 64, MQLONG name_room = 64) {
        Found found{.type = type, .name = std::string(name_room, 0), .value = std::string(room, 0)};
        MQCHARV string = named(name);
        MQIMPO how{MQIMPO_DEFAULT};
        how.Options = options;
        how.RequestedCCSID = wanted_ccsid;
        how.ReturnedName = {found.name.data(), 0, name_room, 0, MQCCSI_APPL};
        MQINQMP(connection, number, &how, &string, &found.descriptor, &found.type, room,
                found.value.data(), &found.length, &completion, &found.reason);
        found.name.resize(how.ReturnedName.VSLength);
        found.value.resize(std::clamp(found.length, 0, room));
        return found;
    }

    /// `name=value` for all that match.
    std::string list(const std::string& pattern = "%") {
        std::string all;
        MQLONG options = MQIMPO_CONVERT_TYPE;
        for (Found it; (it = inquire(pattern, options, MQTYPE_STRING)).reason == MQRC_NONE;) {
            all += (all.empty() ? "" : " ") + it.name + "=" + it.value;
            options |= MQIMPO_INQ_NEXT;
        }
        return all;
    }

    MQLONG erase(std::string name, MQLONG options = MQDMPO_DEL_FIRST) {
        MQCHARV string = named(name);
        MQDMPO how{MQDMPO_DEFAULT};
        how.Options = options;
        MQDLTMP(connection, number, &how, &string, &completion, &reason);
        return reason;
    }

    MQLONG destroy() {
        MQDMHO options{MQDMHO_DEFAULT};
        MQHMSG copy = number;
        MQDLTMH(connection, &copy, &options, &completion, &reason);
        EXPECT_EQ(copy, reason == MQRC_NONE ? MQHM_UNUSABLE_HMSG : number);
        return reason;
    }

    MQHCONN connection;
    MQHMSG number = MQHM_NONE;
    MQSMPO set_options{MQSMPO_DEFAULT};
    MQPD descriptor{MQPD_DEFAULT};
    MQLONG wanted_ccsid = MQCCSI_APPL;
    MQLONG completion = -1;
    MQLONG reason = -1;
};

MQMD in_format(const char* format, MQLONG ccsid = MQCCSI_Q_MGR, MQLONG flags = MQMF_NONE) {
    MQMD descriptor = new_descriptor();
    pad_into(descriptor.Format, format);
    descriptor.CodedCharSetId = ccsid;
    descriptor.MsgFlags = flags;
    return descriptor;
}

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
    got.data.resize(wanted.room);
    MQGET(app.connection, queue, &got.descriptor, &got.options, wanted.room, got.data.data(),
          &got.length, &got.completion, &got.reason);
    got.data.resize(std::clamp(got.length, 0, wanted.room));
    return got;
}

std::string rfh2(std::initializer_list<std::string> folders) {
    std::string rest;
    for (const std::string& folder : folders) {
        const std::string padded = folder + std::string(-folder.size() % 4, ' ');
        rest += raw<MQLONG>(padded.size()) + padded;
    }
    MQRFH2 header{MQRFH2_DEFAULT};
    header.StrucLength += rest.size();
    pad_into(header.Format, MQFMT_STRING);
    return raw(header) + rest;
}

MQLONG put_rfh2(Application& app, MQHOBJ queue, const std::string& header, MQLONG flags = 0) {
    MQMD descriptor = in_format(MQFMT_RF_HEADER_2, MQCCSI_Q_MGR, flags);
    return app.put(queue, descriptor, header + "body");
}

TEST(MessageHandle, HasRulesForNames) {
    Handle handle{MQHC_UNASSOCIATED_HCONN};
    for (const char* name : {"a b", "1a", "a-b", ".a", "a.", "a..b", "a%", "JMSPriority",
                             "usr.JMSx", "Like", "Root.x", "Body.x", "Root.MQMD.None", "mq.a.b"}) {
        EXPECT_EQ(handle.set(name), MQRC_PROPERTY_NAME_ERROR) << name;
    }
    for (const char* name : {"$_é1", "JMSType", "mq_usr.a.b", "car.paint"}) {
        EXPECT_EQ(handle.set(name), MQRC_NONE) << name;
    }
    EXPECT_EQ(handle.set("car.paint.top"), MQRC_MIXED_CONTENT_NOT_ALLOWED);
    EXPECT_EQ(handle.set(""), MQRC_PROPERTY_NAME_LENGTH_ERR);
    EXPECT_EQ(handle.set(std::string(4096, 'a')), MQRC_PROPERTY_NAME_LENGTH_ERR);
    EXPECT_EQ(handle.inquire("a%b").reason, MQRC_PROPERTY_NAME_ERROR);
    EXPECT_EQ(handle.inquire("mcd.Type").name, "JMSType");

    Handle lax{MQHC_UNASSOCIATED_HCONN, MQCMHO_NO_VALIDATION};
    EXPECT_EQ(lax.set("JMS-x"), MQRC_NONE);
    EXPECT_EQ(lax.set("a<b"), MQRC_PROPERTY_NAME_ERROR);
}

TEST(MessageHandle, ChecksItsArguments) {
    Handle handle{MQHC_UNASSOCIATED_HCONN};
    EXPECT_EQ(handle.set("a", "abc", MQTYPE_INT32), MQRC_BUFFER_LENGTH_ERROR);
    EXPECT_EQ(handle.set("a", "abc", 3), MQRC_PROPERTY_TYPE_ERROR);
    EXPECT_EQ(handle.set("Root.MQMD.Priority", "4"), MQRC_PROPERTY_TYPE_ERROR);
    EXPECT_EQ(handle.set("Root.MQMD.Format", "123456789"), MQRC_PROPERTY_VALUE_TOO_BIG);
    EXPECT_EQ(handle.inquire("a", MQIMPO_INQ_NEXT | MQIMPO_INQ_PROP_UNDER_CURSOR).reason,
              MQRC_OPTIONS_ERROR);
    handle.descriptor.Support = 0;
    EXPECT_EQ(handle.set("a"), MQRC_PD_ERROR);
    handle.set_options.Version = 2;
    EXPECT_EQ(handle.set("a"), MQRC_SMPO_ERROR);
    EXPECT_EQ(handle.erase("a"), MQRC_PROPERTY_NOT_AVAILABLE);
    EXPECT_EQ(handle.completion, MQCC_WARNING);
    EXPECT_EQ(handle.destroy(), MQRC_NONE);
    EXPECT_EQ(handle.destroy(), MQRC_HMSG_ERROR);
}

TEST(MessageHandle, HasACursor) {
    Handle handle{MQHC_UNASSOCIATED_HCONN};
    for (const char* name : {"a", "car.b", "ab", "usr.c"}) {
        handle.set(name, "12");
    }
    EXPECT_EQ(handle.list("usr.%"), "a=12 ab=12 c=12");
    EXPECT_EQ(handle.list("a%"), "a=12 ab=12");

    const Found cut = handle.inquire("%", MQIMPO_INQ_NEXT, MQTYPE_AS_SET, 1);
    EXPECT_EQ(std::pair(cut.reason, cut.length), std::pair(MQRC_PROPERTY_VALUE_TOO_BIG, 2));
    EXPECT_EQ(handle.inquire("%", MQIMPO_INQ_PROP_UNDER_CURSOR).name, "a");
    EXPECT_EQ(handle.inquire("%", MQIMPO_INQ_NEXT, 0, 64, 4).reason, MQRC_PROPERTY_NAME_TOO_BIG);
    EXPECT_EQ(handle.erase("%", MQDMPO_DEL_PROP_UNDER_CURSOR), MQRC_NONE);
    EXPECT_EQ(handle.erase("%", MQDMPO_DEL_PROP_UNDER_CURSOR), MQRC_PROPERTY_NOT_AVAILABLE);
    const Found sized = handle.inquire("%", MQIMPO_INQ_NEXT | MQIMPO_QUERY_LENGTH, 0, 0);
    EXPECT_EQ(std::tuple(sized.reason, sized.name, sized.length), std::tuple(0, "ab", 2));

    for (const auto& [name, placement] : {std::pair{"before", MQSMPO_SET_PROP_BEFORE_CURSOR},
                                          {"after", MQSMPO_SET_PROP_AFTER_CURSOR},
                                          {"ab", MQSMPO_SET_PROP_UNDER_CURSOR},
                                          {"a", MQSMPO_APPEND_PROPERTY}}) {
        handle.set_options.Options = placement;
        EXPECT_EQ(handle.set(name), MQRC_NONE);
    }
    EXPECT_EQ(handle.list(), "a=12 before=x ab=x after=x c=12 a=x");
}

TEST(MessageHandle, ConvertsTypesAndCharacters) {
    Handle handle{MQHC_UNASSOCIATED_HCONN};
    const auto as = [&](MQLONG type) { return handle.inquire("a", MQIMPO_CONVERT_TYPE, type); };
    handle.set("a", "300");
    EXPECT_EQ(as(MQTYPE_INT16).value, raw<MQINT16>(300));
    EXPECT_EQ(as(MQTYPE_INT8).reason, MQRC_PROP_NUMBER_FORMAT_ERROR);
    handle.set("a", raw(0.1F), MQTYPE_FLOAT32);
    EXPECT_EQ(as(MQTYPE_FLOAT64).value, raw(double{0.1F}));
    EXPECT_EQ(as(MQTYPE_INT64).reason, MQRC_PROP_CONV_NOT_SUPPORTED);
    handle.set("a", raw<MQBOOL>(1), MQTYPE_BOOLEAN);
    EXPECT_EQ(as(MQTYPE_STRING).value, "TRUE");
    EXPECT_EQ(as(MQTYPE_INT64).value, raw<MQINT64>(1));

    handle.set_options.ValueEncoding = MQENC_NORMAL;
    handle.set("a", "\1\2", MQTYPE_INT16);
    EXPECT_EQ(as(MQTYPE_STRING).value, "258");
    handle.set_options.ValueCCSID = 500;
    handle.set("a", "\xC7\x99\xDC\x59\x85");
    EXPECT_EQ(handle.inquire("a").value, "Grüße");
    handle.wanted_ccsid = 819;
    EXPECT_EQ(handle.inquire("a", MQIMPO_CONVERT_VALUE).value, "Gr\xFC\xDF\x65");
    handle.wanted_ccsid = 367;
    const Found unconverted = handle.inquire("a", MQIMPO_CONVERT_VALUE);
    EXPECT_EQ(unconverted.reason, MQRC_PROP_VALUE_NOT_CONVERTED);
    EXPECT_EQ(unconverted.value, "Grüße");
    handle.set_options.ValueCCSID = 7;
    EXPECT_EQ(handle.set("a"), MQRC_SOURCE_CCSID_ERROR);
}

TEST(MessageHandle, PassesToAndFromABuffer) {
    Handle from{MQHC_UNASSOCIATED_HCONN};
    from.set("a");
    from.set("car.b");
    std::string pattern = "usr.%";
    MQCHARV name = named(pattern);
    MQMD descriptor = in_format(MQFMT_STRING);
    MQMHBO out{MQMHBO_DEFAULT};
    out.Options |= MQMHBO_DELETE_PROPERTIES;
    std::string buffer;
    MQLONG length = 0;
    for (const MQLONG expected : {MQRC_PROPERTY_VALUE_TOO_BIG, MQRC_NONE}) {
        buffer.resize(length);
        MQMHBUF(from.connection, from.number, &out, &name, &descriptor, length, buffer.data(),
                &length, &from.completion, &from.reason);
        EXPECT_EQ(from.reason, expected);
    }
    EXPECT_EQ(buffer, rfh2({"<usr><a>x</a></usr>"}));
    EXPECT_EQ(from.list(), "car.b=x");

    Handle to{MQHC_UNASSOCIATED_HCONN};
    MQBMHO in{MQBMHO_DEFAULT};
    buffer += "body";
    MQBUFMH(to.connection, to.number, &in, &descriptor, buffer.size(), buffer.data(), &length,
            &to.completion, &to.reason);
    EXPECT_EQ(to.list(), "a=x");
    EXPECT_EQ(buffer.substr(0, length), "body");
    EXPECT_EQ(text(descriptor.Format), "MQSTR");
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
