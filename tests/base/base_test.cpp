#include <gtest/gtest.h>

#include "base/codec.hpp"
#include "base/names.hpp"
#include "base/time.hpp"

namespace quoin {
namespace {

using namespace std::literals;

TEST(Names, AFieldEndsAtItsFirstNulAndLosesTrailingBlanks) {
    EXPECT_EQ(QueueName{"A B  \0junk"sv}.view(), "A B");
    EXPECT_TRUE(QueueName{"    "}.empty());
    EXPECT_EQ(QueueName{" A"}.view(), " A");
}

TEST(Names, TextFromAUserIsNeverCutShort) {
    EXPECT_TRUE(QueueName::if_fits(std::string(48, 'A')));
    EXPECT_FALSE(QueueName::if_fits(std::string(49, 'A')));
}

TEST(Names, OnlyIbmsCharactersAreValid) {
    EXPECT_TRUE(is_valid_name("Az09./_%"));
    for (const auto name : {""sv, "A B"sv, "A*"sv, "A-B"sv, "\xC3\xA9"sv}) {
        EXPECT_FALSE(is_valid_name(name)) << name;
    }
}

TEST(Codec, WritesLittleEndianAndLengthsFirst) {
    Bytes bytes;
    Encoder{bytes}(std::uint16_t{0x0102}, "AB"sv, UserName{"C"});
    EXPECT_EQ(to_hex(bytes), "02010200000041420143");
}

TEST(Codec, ALengthBeyondTheInputIsRejectedAndReadsAsNothing) {
    Decoder decoder{bytes_of("\xFF\xFF\xFF\xFFtext"sv)};
    EXPECT_TRUE(decoder.read<std::string_view>().empty());
    EXPECT_EQ(decoder.read<std::uint32_t>(), 0);
    EXPECT_FALSE(decoder.ok());
}

TEST(SharedBytes, ASliceOutlivesWhatItWasCutFrom) {
    const SharedBytes slice = SharedBytes::copy_of(bytes_of("abcdef")).slice(2, 3);
    EXPECT_EQ(text_of(slice.view()), "cde");
}

TEST(Time, AttributesAreInUtc) {
    const WallTime time = std::chrono::sys_days{2028y / 2 / 29} + 23h + 5min + 9s + 999ms;
    EXPECT_EQ(attribute_date(time), "2028-02-29");
    EXPECT_EQ(attribute_time(time), "23.05.09");
    EXPECT_EQ(calendar_time(time).hundredth, 99);
}

}  // namespace
}  // namespace quoin
