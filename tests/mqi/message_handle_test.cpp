// The verbs of message handles, which need no queue manager.
#include "tests/mqi/message_handle.hpp"

namespace quoin::mqi_test {
namespace {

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
    EXPECT_EQ(handle.set(std::string(4095, 'a')), MQRC_NONE);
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

TEST(MessageHandle, HasTheFieldsOfADescriptor) {
    Handle handle{MQHC_UNASSOCIATED_HCONN};
    handle.set("Root.MQMD.Report", raw(MQRO_COA), MQTYPE_INT32);
    handle.set("Root.MQMD.ReplyToQ", "Q");
    handle.set("Root.MQMD.ReplyToQMgr", "gone");
    EXPECT_EQ(handle.erase("Root.MQMD.ReplyToQMgr"), MQRC_NONE);
    EXPECT_EQ(handle.list("Root.MQMD.Rep%"),
              "Root.MQMD.Report=256 Root.MQMD.ReplyToQ=Q Root.MQMD.ReplyToQMgr=");
    EXPECT_EQ(handle.inquire("Root.MQMD.GroupId").type, MQTYPE_BYTE_STRING);
    EXPECT_EQ(handle.inquire("Root.MQMD.ApplOriginData").type, MQTYPE_STRING);
    EXPECT_EQ(handle.inquire("Root.MQMD.Offset").descriptor.CopyOptions, MQCOPY_NONE);
    EXPECT_EQ(handle.set("Root.MQMD.Version", raw(1), MQTYPE_INT32), MQRC_PROPERTY_NAME_ERROR);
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

TEST(MessageHandle, TakesTheNextInquiryWithMoreRoomForARetry) {
    Handle handle{MQHC_UNASSOCIATED_HCONN};
    for (const char* name : {"a", "bb", "c"}) {
        handle.set(name, "12");
    }
    const auto next = [&](MQLONG room, MQLONG name_room) {
        const Found found = handle.inquire("%", MQIMPO_INQ_NEXT, MQTYPE_AS_SET, room, name_room);
        return std::pair(found.reason, found.name.front());
    };
    EXPECT_EQ(next(1, 1), std::pair(MQRC_PROPERTY_VALUE_TOO_BIG, 'a'));
    EXPECT_EQ(next(2, 1), std::pair(MQRC_NONE, 'a'));
    EXPECT_EQ(next(2, 1), std::pair(MQRC_PROPERTY_NAME_TOO_BIG, 'b'));
    EXPECT_EQ(next(2, 1), std::pair(MQRC_NONE, 'c'));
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

}  // namespace
}  // namespace quoin::mqi_test
