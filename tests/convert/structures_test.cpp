#include <functional>

#include <cmqcfc.h>

#include "tests/convert/fixture.hpp"

namespace quoin::convert {
namespace {

/// `write` gives one message in whichever form it is asked for.
void expect_converts_every_way(std::string_view format,
                               const std::function<std::string(const Writer&)>& write) {
    for (const Form& from : {utf8, java, latin, mainframe}) {
        for (const Form& to : {utf8, java, latin, mainframe}) {
            SCOPED_TRACE(std::string{format} + std::to_string(from.ccsid) + " to " +
                         std::to_string(to.ccsid));
            expect_converts(format, from, write({from}), to, write({to}));
        }
    }
}

std::string opaque(std::size_t size) {
    return std::string(size - 1, '\xC3') + 'a';
}

std::string dead_letter(const Writer& out, const Form& next, const char* format,
                        const std::string& program = "PROGRAM") {
    return out.text("DLH ") + out.numbers({1, MQRC_Q_FULL}) + out.text("Q", 48) +
           out.text("QM1", 48) + out.numbers({next.encoding, next.ccsid}) + out.text(format) +
           out.number(MQAT_UNIX) + out.text(program, 28) + out.text("2026010212000000");
}

std::string rfh2(const Writer& out, const Form& next, const char* format,
                 const std::string& folder = "<usr>ä</usr>   ", std::int32_t ccsid = 1208) {
    return out.header("RFH ", 40 + std::ssize(folder), next, format) +
           out.numbers({ccsid, std::ssize(folder)}) + folder;
}

std::string pcf(const Writer& out, std::int64_t count) {
    return out.numbers({MQCFT_COMMAND, 36, 3, MQCMD_INQUIRE_Q, 1, MQCFC_LAST, 0, 0, count});
}

TEST(Headers, AreConvertedLinkByLink) {
    expect_converts_every_way(MQFMT_XMIT_Q_HEADER, [](const Writer& out) {
        const std::string transmission =
            out.text("XQH ") + out.number(1) + out.text("Q", 48) + out.text("QM2", 48) +
            out.text("MD  ") + out.numbers({1, 2, 8, -1, 3, out.form.encoding, out.form.ccsid}) +
            out.text(MQFMT_MD_EXTENSION) + out.numbers({4, 1}) + opaque(48) + out.number(5) +
            out.text("REPLY", 48) + out.text("QM1", 48) + out.text("ALICE", 12) + opaque(32) +
            out.text("WHO", 32) + out.number(6) + out.text("PROGRAM", 28) +
            out.text("2026010212000000FROM");
        return transmission + out.header("MDE ", 72, out.form, MQFMT_DEAD_LETTER_HEADER) +
               opaque(24) + out.numbers({1, 2, 3, 4}) +
               dead_letter(out, out.form, MQFMT_RF_HEADER_2) +
               rfh2(out, out.form, MQFMT_RF_HEADER_1) +
               out.header("RFH ", 40, out.form, MQFMT_WORK_INFO_HEADER) + out.text("NAME ONE") +
               out.header("WIH ", 120, out.form, MQFMT_STRING) + out.text("SERVICE", 32) +
               out.text("STEP", 8) + opaque(16) + out.text("", 32) + out.text("HELLO");
    });
}

TEST(Headers, OfTheBridgesAreConverted) {
    for (const std::int64_t length : {164, 180}) {
        expect_converts_every_way(MQFMT_CICS, [&](const Writer& out) {
            return out.header("CIH ", length, out.form, MQFMT_STRING) +
                   out.numbers({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}) + opaque(8) +
                   out.text(std::string(80, 'C')) +
                   (length == 180 ? out.numbers({1, 2, 3, 4}) : "") + out.text("COMMAREA");
        });
    }
    expect_converts_every_way(MQFMT_IMS, [](const Writer& out) {
        return out.header("IIH ", 84, out.form, MQFMT_IMS_VAR_STRING) +
               out.text(std::string(32, 'I')) + opaque(16) + out.text("C0C ") + out.number(8, 2) +
               "\0\0"s + out.text("TRAN") + out.number(5, 2) + "\0\0"s + out.text("X");
    });
}

TEST(Headers, EachDescribeWhatFollowsThem) {
    const Writer out{utf8};
    expect_converts(
        MQFMT_DEAD_LETTER_HEADER, utf8,
        dead_letter(out, mainframe, MQFMT_RF_HEADER_2) +
            rfh2({mainframe}, utf16_big, MQFMT_STRING) + "\0\xE4"s,
        utf8, dead_letter(out, utf8, MQFMT_RF_HEADER_2) + rfh2(out, utf8, MQFMT_STRING) + "ä");
}

TEST(Headers, InFrontOfBinaryDataAreConvertedAndStillDescribeIt) {
    const Got got = converted(MQFMT_RF_HEADER_2, mainframe,
                              rfh2({mainframe}, {MQCCSI_INHERIT, 0}, MQFMT_NONE) + opaque(5), utf8);
    EXPECT_EQ(got.warning, Reason::format_error);
    EXPECT_EQ(got.form, utf8);
    EXPECT_EQ(got.data, rfh2({utf8}, mainframe, MQFMT_NONE) + opaque(5));
}

TEST(Headers, FoldersInUtf16FollowTheByteOrder) {
    expect_converts(MQFMT_RF_HEADER_2, java, rfh2({java}, java, MQFMT_NONE, "\0<\0>"s, 1200), latin,
                    rfh2({latin}, latin, MQFMT_NONE, "<\0>\0"s, 1200));
}

TEST(Headers, AFieldGrowsIntoItsPaddingAndNoFurther) {
    const auto named = [](const Form& form, const std::string& name) {
        return dead_letter({form}, form, MQFMT_STRING, name);
    };
    const std::string most(26, 'A');
    expect_converts(MQFMT_DEAD_LETTER_HEADER, latin, named(latin, most + "\xE4"), utf8,
                    named(utf8, most + "ä"));
    EXPECT_EQ(refusal(MQFMT_DEAD_LETTER_HEADER, latin, named(latin, most + "A\xE4"), utf8),
              Reason::converted_string_too_big);
    expect_converts(MQFMT_DEAD_LETTER_HEADER, utf8, named(utf8, "A\0\xFF"s), latin,
                    named(latin, "A" + std::string(27, '\0')));
}

TEST(Headers, ThatGrowHaveTheirLengthCorrected) {
    expect_converts(MQFMT_RF_HEADER_1, latin,
                    Writer{latin}.header("RFH ", 36, latin, MQFMT_STRING) + "N \xE4\xE4" + "x",
                    utf8, Writer{utf8}.header("RFH ", 40, utf8, MQFMT_STRING) + "N ää\0\0x"s);
}

TEST(Headers, ThatCannotBeReadOrWrittenAreLeftAlone) {
    const std::string whole = rfh2({java}, java, MQFMT_STRING);
    for (std::size_t size = 1; size < whole.size(); ++size) {
        EXPECT_EQ(refusal(MQFMT_RF_HEADER_2, java, whole.substr(0, size), utf8),
                  Reason::format_error);
    }
    EXPECT_EQ(refusal(MQFMT_RF_HEADER_2, java, whole, utf16_big), Reason::target_ccsid_error);
    EXPECT_EQ(refusal(MQFMT_RF_HEADER_2, java, whole, {1208, 0}), Reason::target_integer_enc_error);
    EXPECT_EQ(refusal(MQFMT_RF_HEADER_2, {1208, 0}, rfh2({utf8}, utf8, MQFMT_STRING), java),
              Reason::source_integer_enc_error);
}

TEST(Headers, ThatAreNotInTheirStatedCcsidAreLeftAlone) {
    EXPECT_EQ(
        refusal(MQFMT_RF_HEADER_2, {500, MQENC_NORMAL}, rfh2({java}, java, MQFMT_STRING), latin),
        Reason::format_error);
}

TEST(Headers, InEbcdicAreWalkedToTheirEnd) {
    const Writer out{mainframe};
    const std::string headers =
        dead_letter(out, mainframe, MQFMT_RF_HEADER_2) + rfh2(out, latin, MQFMT_STRING);
    const auto payload = message::find_payload(
        {message::Format{MQFMT_DEAD_LETTER_HEADER}, 500, MQENC_S390}, bytes_of(headers + "text"));
    EXPECT_EQ(payload.value().offset, headers.size());
    EXPECT_EQ(payload.value().representation.format.view(), "MQSTR");
}

TEST(TriggerMessages, AreConverted) {
    expect_converts_every_way(MQFMT_TRIGGER, [](const Writer& out) {
        return out.text("TM  ") + out.number(1) + out.text("Q", 48) + out.text("PROCESS", 48) +
               out.text("DATA", 64) + out.number(MQAT_UNIX) + out.text("PROGRAM", 256) +
               out.text("ENVIRONMENT", 128) + out.text("USER", 128);
    });
}

TEST(Pcf, EveryKindOfParameterIsConverted) {
    const auto write = [](const Writer& out) {
        return pcf(out, 9) + out.numbers({MQCFT_GROUP, 16, 1, 2}) +
               out.numbers({MQCFT_INTEGER, 16, 2, -5}) + out.numbers({MQCFT_STRING, 24, 3, 0, 3}) +
               out.text("ABC") + '\0' + out.numbers({MQCFT_INTEGER_LIST, 24, 4, 2, 7, 8}) +
               out.numbers({MQCFT_INTEGER64, 24, 5, 0}) + out.number(0x102030405, 8) +
               out.numbers({MQCFT_INTEGER64_LIST, 24, 6, 1}) + out.number(-0x102030405, 8) +
               out.numbers({MQCFT_STRING_LIST, 28, 7, out.form.ccsid, 2, 2}) + out.text("A BC") +
               out.numbers({MQCFT_BYTE_STRING, 20, 8, 4}) + opaque(4) +
               out.numbers({MQCFT_INTEGER_FILTER, 20, 9, MQCFOP_LESS, 6}) +
               out.numbers({MQCFT_STRING_FILTER, 28, 10, MQCFOP_LIKE, 0, 4}) + out.text("LIKE") +
               out.numbers({MQCFT_BYTE_STRING_FILTER, 24, 11, MQCFOP_EQUAL, 4}) + opaque(4);
    };
    for (const char* format : {MQFMT_ADMIN, MQFMT_EVENT, MQFMT_PCF}) {
        expect_converts_every_way(format, write);
    }
    expect_converts_every_way(MQFMT_EMBEDDED_PCF, [&](const Writer& out) {
        return out.header("EPH ", 32 + std::ssize(write(out)), out.form, MQFMT_STRING) +
               write(out) + out.text("BODY");
    });
}

TEST(Pcf, StringsHaveTheirOwnCcsidAndMayGrow) {
    const Writer in{mainframe};
    const Writer out{utf8};
    expect_converts(MQFMT_PCF, mainframe,
                    pcf(in, 2) + in.numbers({MQCFT_STRING, 24, 1, 819, 4}) + "abc\xE4" +
                        in.numbers({MQCFT_STRING_LIST, 28, 2, 0, 2, 2}) + "\xC1\x40\x43\x43",
                    utf8,
                    pcf(out, 2) + out.numbers({MQCFT_STRING, 28, 1, 1208, 5}) + "abcä\0\0\0"s +
                        out.numbers({MQCFT_STRING_LIST, 32, 2, 0, 2, 4}) + "A   ää");
}

TEST(Pcf, ThatIsMalformedIsLeftAlone) {
    const Writer in{java};
    for (const std::string& parameter :
         {""s, in.numbers({99, 16, 1, 1}), in.numbers({MQCFT_INTEGER, 12, 1, 1}),
          in.numbers({MQCFT_INTEGER, 20, 1, 1}), in.numbers({MQCFT_INTEGER_LIST, 16, 1, -1}),
          in.numbers({MQCFT_STRING, 20, 1, 0, 4, 0}), in.numbers({MQCFT_GROUP, 16, 1, -1}),
          in.numbers({MQCFT_STRING_LIST, 24, 1, 0, -1, -1})}) {
        EXPECT_EQ(refusal(MQFMT_PCF, java, pcf(in, 1) + parameter, latin), Reason::format_error);
    }
}

}  // namespace
}  // namespace quoin::convert
