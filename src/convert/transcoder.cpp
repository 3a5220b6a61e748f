#include "convert/transcoder.hpp"

#include <algorithm>
#include <array>

#include <unicode/ucnv.h>

#include "base/codec.hpp"

namespace quoin::convert {
namespace {

constexpr std::size_t chunk_size = 2048;
constexpr char16_t byte_order_mark = 0xFEFF;
constexpr char16_t next_line = 0x85;

bool failed(UErrorCode status) {
    return status > U_ZERO_ERROR;
}

UConverter* open_converter(const Form& form, UErrorCode& status) {
    if (form.is_utf16()) {
        return ucnv_open(form.is_big_endian() ? "UTF-16BE" : "UTF-16LE", &status);
    }
    return form.ccsid > 0 && form.ccsid <= UINT16_MAX
               ? ucnv_openCCSID(form.ccsid, UCNV_IBM, &status)
               : nullptr;
}

/// Leaves the error standing. ICU's own callback for that drops invisible characters unreported.
void stop_at_missing_character(const void* /*context*/, UConverterFromUnicodeArgs* /*arguments*/,
                               const UChar* /*units*/, std::int32_t /*length*/,
                               UChar32 /*character*/, UConverterCallbackReason /*reason*/,
                               UErrorCode* /*status*/) {}

bool is_unicode_type(UConverterType type) {
    constexpr std::array types{UCNV_UTF8,
                               UCNV_CESU8,
                               UCNV_UTF16_BigEndian,
                               UCNV_UTF16,
                               UCNV_UTF32_BigEndian,
                               UCNV_UTF16_LittleEndian,
                               UCNV_UTF32,
                               UCNV_UTF32_LittleEndian};
    return std::ranges::find(types, type) != types.end();
}

}  // namespace

void Transcoder::Close::operator()(UConverter* converter) const {
    ucnv_close(converter);
}

Transcoder::CharacterSet Transcoder::CharacterSet::open(const Form& form) {
    UErrorCode status = U_ZERO_ERROR;
    CharacterSet set;
    set.converter.reset(open_converter(form, status));
    UConverter* converter = set.converter.get();
    if (converter == nullptr) {
        return {};
    }
    ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    ucnv_setFromUCallBack(converter, stop_at_missing_character, nullptr, nullptr, nullptr, &status);
    set.is_unicode = is_unicode_type(ucnv_getType(converter));

    // The second of two blanks, because some sets begin every text with a mark.
    std::array<char, 32> room{};
    const auto one = ucnv_fromUChars(converter, room.data(), room.size(), u" ", 1, &status);
    const auto two = ucnv_fromUChars(converter, room.data(), room.size(), u"  ", 2, &status);
    if (failed(status) || two <= one) {
        return {};
    }
    Encoder{set.blank}.raw(std::as_bytes(std::span{room}).subspan(one, two - one));
    return set;
}

Outcome<Transcoder> Transcoder::open(const Form& from, const Form& to) {
    if (from.is_utf16() && !from.has_byte_order()) {
        return refuse(Reason::source_integer_enc_error);
    }
    if (to.is_utf16() && !to.has_byte_order()) {
        return refuse(Reason::target_integer_enc_error);
    }
    CharacterSet source = CharacterSet::open(from);
    if (!source.converter) {
        return refuse(Reason::source_ccsid_error);
    }
    CharacterSet target = CharacterSet::open(to);
    if (!target.converter) {
        return refuse(Reason::target_ccsid_error);
    }
    return Transcoder{std::move(source), std::move(target)};
}

Outcome<void> Transcoder::append(ByteView text, Bytes& output, std::size_t limit) {
    UConverter* reader = source_.converter.get();
    ucnv_reset(reader);
    ucnv_reset(target_.converter.get());
    const char* next = text_of(text).data();
    const char* const end = next + text.size();
    std::array<char16_t, chunk_size> room;
    for (bool is_first = true, is_last = text.empty(); !is_last; is_first = false) {
        UErrorCode status = U_ZERO_ERROR;
        char16_t* filled = room.data();
        ucnv_toUnicode(reader, &filled, room.data() + room.size(), &next, end, nullptr, 1, &status);
        is_last = status != U_BUFFER_OVERFLOW_ERROR;
        if (is_last && failed(status)) {
            const bool is_double_byte = !source_.is_unicode && ucnv_getMaxCharSize(reader) > 1;
            return refuse(is_double_byte ? Reason::dbcs_error : Reason::not_converted);
        }
        std::span<char16_t> units{room.data(), filled};
        // The mark is no part of the text, and only Unicode has a way to write it.
        if (is_first && !target_.is_unicode && !units.empty() && units[0] == byte_order_mark) {
            units = units.subspan(1);
        }
        if (auto written = write(units, is_last, output); !written) {
            return written;
        }
        if (output.size() > limit) {
            return refuse(Reason::converted_msg_too_big);
        }
    }
    return {};
}

Outcome<void> Transcoder::write(std::span<char16_t> units, bool is_last, Bytes& output) {
    // A mainframe ends its lines with NL, which programs elsewhere do not take for a line's end.
    if (source_.is_ebcdic() && !target_.is_ebcdic()) {
        std::ranges::replace(units, next_line, u'\n');
    }
    const char16_t* next = units.data();
    std::array<char, chunk_size> room;
    UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
    while (status == U_BUFFER_OVERFLOW_ERROR) {
        status = U_ZERO_ERROR;
        char* filled = room.data();
        ucnv_fromUnicode(target_.converter.get(), &filled, room.data() + room.size(), &next,
                         units.data() + units.size(), nullptr, static_cast<UBool>(is_last),
                         &status);
        Encoder{output}.raw(bytes_of({room.data(), filled}));
    }
    if (failed(status)) {
        return refuse(Reason::not_converted);
    }
    return {};
}

}  // namespace quoin::convert
