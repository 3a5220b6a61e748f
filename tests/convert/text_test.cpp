#include <vector>

#include <rapidcheck.h>

#include "tests/convert/fixture.hpp"

namespace quoin::convert {
namespace {

Form page(std::int32_t ccsid) {
    return {ccsid, MQENC_NORMAL};
}

void expect_same_text(const std::string& in_utf8, const Form& form, const std::string& bytes) {
    SCOPED_TRACE(form.ccsid);
    expect_converts(MQFMT_STRING, utf8, in_utf8, form, bytes);
    expect_converts(MQFMT_STRING, form, bytes, utf8, in_utf8);
}

TEST(Text, HasTheKnownBytesInEachCodePage) {
    expect_same_text("Aä[!", page(37), "\xC1\x43\xBA\x5A");
    expect_same_text("Aä[!", page(273), "\xC1\xC0\x63\x4F");
    expect_same_text("Aä[!", page(500), "\xC1\x43\x4A\x4F");
    expect_same_text("Aä[!", page(1047), "\xC1\x43\xAD\x5A");
    expect_same_text("€", page(1140), "\x9F");
    expect_same_text("Aä", page(437), "A\x84");
    expect_same_text("Aø", page(850), "A\x9B");
    expect_same_text("Aä", page(819), "A\xE4");
    expect_same_text("Ł", page(912), "\xA3");
    expect_same_text("€", page(923), "\xA4");
    expect_same_text("ä", page(1252), "\xE4");
    expect_same_text("€", page(5348), "\x80");
    expect_same_text("日", page(943), "\x93\xFA");
    expect_same_text("A日", page(939), "\xC1\x0E\x45\x62\x0F");
}

TEST(Text, Utf16TakesItsByteOrderFromTheEncoding) {
    expect_same_text("A😀", utf16_big, "\0A\xD8\x3D\xDE\0"s);
    expect_same_text("A😀", utf16_little, "A\0\x3D\xD8\0\xDE"s);
    expect_same_text("A", {13488, MQENC_REVERSED}, "A\0"s);
    expect_same_text("A", {17584, MQENC_NORMAL}, "\0A"s);
    expect_converts(MQFMT_STRING, utf16_big, "\0A"s, utf16_little, "A\0"s);
    EXPECT_EQ(refusal(MQFMT_STRING, {1200, 0}, "AB", utf8), Reason::source_integer_enc_error);
    EXPECT_EQ(refusal(MQFMT_STRING, utf8, "AB", {1200, 3}), Reason::target_integer_enc_error);
}

TEST(Text, AMainframesNewLineBecomesALineFeed) {
    expect_converts(MQFMT_STRING, mainframe, "\x15\x25", utf8, "\n\n");
    expect_converts(MQFMT_STRING, mainframe, "\x15\x25", page(37), "\x15\x25");
    expect_converts(MQFMT_STRING, utf8, "\n", mainframe, "\x25");
}

TEST(Text, AByteOrderMarkIsKeptOnlyInUnicode) {
    expect_converts(MQFMT_STRING, utf8, "\uFEFFä", latin, "\xE4");
    expect_converts(MQFMT_STRING, utf8, "\uFEFFä", utf16_big, "\xFE\xFF\0\xE4"s);
}

TEST(Text, ACharacterThatTheTargetLacksIsNeverLost) {
    for (const char* text : {"1 €", "😀", "a\u200Bb", "a\uFEFFb", "\uFF21"}) {
        EXPECT_EQ(refusal(MQFMT_STRING, utf8, text, latin), Reason::not_converted) << text;
        EXPECT_EQ(refusal(MQFMT_STRING, utf8, text, mainframe), Reason::not_converted) << text;
    }
}

TEST(Text, ThatIsNotValidIsLeftAlone) {
    EXPECT_EQ(refusal(MQFMT_STRING, utf8, "a\xFF", mainframe), Reason::not_converted);
    EXPECT_EQ(refusal(MQFMT_STRING, utf8, "a\xC3", mainframe), Reason::not_converted);
    EXPECT_EQ(refusal(MQFMT_STRING, utf16_big, "\0a\0"s, utf8), Reason::not_converted);
    EXPECT_EQ(refusal(MQFMT_STRING, utf16_big, "\xD8\x3D", utf8), Reason::not_converted);
    EXPECT_EQ(refusal(MQFMT_STRING, page(939), "\x0E\x45", utf8), Reason::dbcs_error);
}

TEST(Text, AnUnknownCcsidIsBlamedOnItsSide) {
    for (const std::int32_t ccsid : {-1, 0, 7, 65'535, 65'536 + 1208}) {
        EXPECT_EQ(refusal(MQFMT_STRING, page(ccsid), "a", utf8), Reason::source_ccsid_error);
        EXPECT_EQ(refusal(MQFMT_STRING, utf8, "a", page(ccsid)), Reason::target_ccsid_error);
    }
}

TEST(Text, ThatWouldPassTheLimitIsLeftAlone) {
    EXPECT_EQ(converted(MQFMT_STRING, latin, "\xE4\xE4", utf8, 4).data, "ää");
    EXPECT_EQ(refusal(MQFMT_STRING, latin, "\xE4\xE4", utf8, 3), Reason::converted_msg_too_big);
}

TEST(Text, InTheWantedFormIsNotEvenCopied) {
    const SharedBytes data = SharedBytes::copy_of(bytes_of("\xFF is not looked at"));
    const Converted result =
        convert_message({message::Format{MQFMT_STRING}, 1208, MQENC_NORMAL}, data, utf8, 100);
    EXPECT_EQ(result.data.view().data(), data.view().data());
    EXPECT_EQ(result.warning, Reason::none);
    EXPECT_EQ(result.representation.encoding, utf8.encoding);
}

TEST(Text, IncludesTheRepliesToCommands) {
    for (const char* format : {MQFMT_COMMAND_1, MQFMT_COMMAND_2}) {
        EXPECT_EQ(converted(format, mainframe, "\xD6\xD2", utf8).data, "OK");
    }
}

TEST(OtherFormats, WarnOnlyIfTheyWouldNeedConverting) {
    for (const char* format : {MQFMT_NONE, "OURS"}) {
        EXPECT_EQ(refusal(format, utf8, "data", utf8), Reason::none);
        EXPECT_EQ(refusal(format, utf8, "", mainframe), Reason::none);
        EXPECT_EQ(refusal(format, utf8, "data", latin), Reason::format_error);
        EXPECT_EQ(refusal(format, utf8, "data", java), Reason::format_error);
    }
}

/// Long enough that characters straddle the pieces in which text is converted.
std::string any_text_of(const std::vector<std::string>& alphabet) {
    std::string phrase;
    for (const std::string& letter : *rc::gen::nonEmpty(
             rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(alphabet)))) {
        phrase += letter;
    }
    std::string text;
    for (int count = *rc::gen::inRange(1, 400); count > 0; --count) {
        text += phrase;
    }
    return text;
}

void check_round_trips(const std::vector<std::string>& alphabet, const std::vector<Form>& forms) {
    EXPECT_TRUE(rc::check([&] {
        const std::string text = any_text_of(alphabet);
        Got got{text, utf8, Reason::none};
        for (const Form& next : {*rc::gen::elementOf(forms), *rc::gen::elementOf(forms), utf8}) {
            got = converted(MQFMT_STRING, got.form, got.data, next);
            RC_ASSERT(got.warning == Reason::none);
        }
        RC_ASSERT(got.data == text);
    }));
}

TEST(Text, ComesBackWholeThroughAnyCodePagesThatHaveItsCharacters) {
    check_round_trips({"a", "Z", " ", "\n", "\0"s, "[", "ä", "ß", "¬", "ÿ"},
                      {latin, mainframe, page(37), page(1047), page(850), utf16_big, utf16_little});
    check_round_trips({"a", "ä", "€", "😀"}, {java, utf16_big, utf16_little});
    check_round_trips({"a", " ", "日", "本"}, {page(939), page(943), utf16_little});
}

}  // namespace
}  // namespace quoin::convert
