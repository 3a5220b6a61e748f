#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>
#include <map>

#include "base/codec.hpp"
#include "message/folders.hpp"
#include "message/rfh2.hpp"

namespace quoin::message {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

constexpr Representation text_body{Format{MQFMT_STRING}, 819, MQENC_NATIVE};

/// Built by hand, so that the reader is not tested against the writer alone.
Bytes rfh2(const std::vector<std::string>& folders, std::int32_t encoding = MQENC_NATIVE,
           std::int32_t folder_ccsid = 1208, const Representation& next = text_body) {
    Bytes header;
    Encoder output{header};
    const auto number = [&](std::uint32_t value) {
        output.put(encoding == MQENC_NATIVE ? value : __builtin_bswap32(value));
    };
    std::size_t length = 36;
    for (const std::string& folder : folders) {
        length += 4 + folder.size();
    }
    output.raw(bytes_of("RFH "));
    for (const std::uint32_t field : {2, static_cast<int>(length), next.encoding, next.ccsid}) {
        number(field);
    }
    output.raw(bytes_of((std::string{next.format.view()} + "        ").substr(0, 8)));
    number(0);
    number(folder_ccsid);
    for (const std::string& folder : folders) {
        number(folder.size());
        output.raw(bytes_of(folder));
    }
    return header;
}

Bytes operator+(Bytes front, ByteView back) {
    Encoder{front}.raw(back);
    return front;
}

PropertySet parsed(const std::vector<std::string>& folders) {
    return read_properties(lone_rfh2, rfh2(folders)).value();
}

Reason refusal_of(ByteView data, const Representation& first = lone_rfh2) {
    const Outcome<PropertySet> read = read_properties(first, data);
    EXPECT_EQ(check_properties(first, data).has_value(), read.has_value());
    return read ? Reason::none : read.error().reason;
}

std::vector<std::string> names_in(const PropertySet& properties) {
    std::vector<std::string> names;
    for (const Property& property : properties) {
        names.push_back(property.name);
    }
    return names;
}

TEST(Folders, HoldEveryType) {
    const PropertySet properties = parsed({R"(<usr><s> a&lt;&#x20AC;&#65;&amp;&x </s>
        <b dt="boolean" >1</b><h dt='bin.hex'>00fF</h><i1 dt='i1'>-128</i1><i2 dt='i2'>+300</i2>
        <i4 dt='i4'> 7 </i4><i8 dt='i8'>-9223372036854775808</i8><r4 dt='r4'>1.5E10</r4>
        <r8 dt='r8'>-Infinity</r8><n xsi:nil="true"></n><e/><u dt='char'>x</u></usr>  )"});
    std::vector<PropertyValue> values;
    for (const Property& property : properties) {
        values.push_back(property.value);
    }
    EXPECT_EQ(values,
              (std::vector<PropertyValue>{" a<€A&&x "s, true, Bytes{std::byte{0}, std::byte{0xFF}},
                                          std::int8_t{-128}, std::int16_t{300}, 7, INT64_MIN,
                                          1.5e10F, -HUGE_VAL, std::monostate{}, ""s, "x"s}));
}

TEST(Folders, NestAndRepeatAndHaveSynonyms) {
    const PropertySet properties =
        parsed({"<mcd><Type>order</Type></mcd>", "<jms><Tms>12</Tms><Dlv>2</Dlv></jms>\0junk"s,
                "<psc><Command>not <a property</psc>", "not XML",
                "<car content='properties'><paint><top>red</top></paint><n>1</n><n>2</n></car>"});
    EXPECT_THAT(names_in(properties),
                ElementsAre("mcd.Type", "jms.Tms", "jms.Dlv", "car.paint.top", "car.n", "car.n"));
    EXPECT_EQ(*properties.find("JMSType"), PropertyValue{"order"s});
    EXPECT_EQ(*properties.find("JMSTimestamp"), PropertyValue{std::int64_t{12}});
    EXPECT_EQ(*properties.find("car.n"), PropertyValue{"1"s});
    EXPECT_EQ(properties.find("Type"), nullptr);
    EXPECT_EQ(short_name("usr.Colour"), "Colour");
    EXPECT_EQ(short_name("usr.a.b"), "usr.a.b");
    EXPECT_EQ(short_name("usr.JMSType"), "usr.JMSType");
    EXPECT_EQ(short_name("mqps.Top"), "MQTopicString");
}

TEST(Folders, MayHaveANulInAValue) {
    EXPECT_EQ(*parsed({"<usr><a>x\0y</a></usr>\0<"s}).find("a"), PropertyValue{"x\0y"s});
}

TEST(Folders, AreWrittenAsJmsCanReadThem) {
    PropertySet properties;
    properties.set("usr.a.b", "€😀\xF0\x9F"s);
    properties.set("car.a.b", 1);
    EXPECT_THAT(write_folders(properties),
                ElementsAre("<usr><a.b>€&#x1f600;\xF0\x9F</a.b></usr>",
                            "<car content='properties'><a><b dt='i4'>1</b></a></car>"));
}

TEST(Folders, ThatAreMalformedAreRefused) {
    std::string deep = "<usr>";
    std::string crowded = "<usr>";
    for (std::size_t count = 0; count <= most_properties; ++count) {
        deep += "<a>";
        crowded += "<a/>";
    }
    for (const std::string& folder : std::vector<std::string>{
             "<usr>", "<usr>text</usr>", "<usr><a>1</b></usr>", "<usr><a>1<b/></a></usr>",
             "<usr><a dt='i1'>128</a></usr>", "<usr><a dt='bin.hex'>ABC</a></usr>",
             "<usr><a dt=i4>1</a></usr>", "<usr><a/>x</usr>", "<usr></usr><usr></usr>", deep,
             crowded + "</usr>"}) {
        EXPECT_EQ(refusal_of(rfh2({folder})), Reason::rfh_format_error) << folder.substr(0, 40);
    }
}

TEST(Rfh2, ThatIsMalformedIsRefused) {
    const Bytes good = rfh2({"<usr><a>1</a></usr> "});
    ASSERT_EQ(refusal_of(good), Reason::none);
    EXPECT_EQ(refusal_of(ByteView{good}.first(good.size() - 1)), Reason::rfh_error);
    EXPECT_EQ(refusal_of(good, {lone_rfh2.format, 1208, MQENC_NORMAL}), Reason::rfh_error);
    for (const std::size_t field : {0, 4, 8, 32, 36}) {
        Bytes bad = good;
        bad[field] = std::byte{32};
        EXPECT_EQ(refusal_of(bad), Reason::rfh_error) << field;
    }
}

TEST(Rfh2, MayBeBigEndianWithFoldersInUtf16) {
    std::string wide;
    for (const char16_t unit : std::u16string_view{u"<usr><a>€</a></usr> "}) {
        wide += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
    }
    const auto read =
        read_properties({lone_rfh2.format, 819, MQENC_NORMAL}, rfh2({wide}, MQENC_NORMAL, 1200));
    EXPECT_EQ(*read.value().find("a"), PropertyValue{"€"s});
}

TEST(Rfh2, KeepsWhatIsNotAProperty) {
    const Bytes data = rfh2({"<usr><a>1</a></usr> ", "<psc></psc> "}) + bytes_of("body");
    const Separated parts = remove_properties(lone_rfh2, data).value();
    EXPECT_EQ(parts.message.applied_to(data), rfh2({"<psc></psc> "}) + bytes_of("body"));
    EXPECT_THAT(names_in(read_properties(lone_rfh2, parts.properties).value()),
                ElementsAre("usr.a"));

    PropertySet more;
    more.set("a", 2);
    EXPECT_EQ(add_properties(lone_rfh2, data, more)->applied_to(data),
              rfh2({"<psc></psc> ", "<usr><a dt='i4'>2</a></usr> "}) + bytes_of("body"));
}

TEST(Rfh2, GoesBehindADeadLetterHeaderEvenInEbcdic) {
    Bytes data(sizeof(MQDLH));
    data[0] = std::byte{0xC4};
    describe_next(data, offsetof(MQDLH, Encoding), MQENC_NORMAL, text_body);
    ASSERT_EQ(to_hex(ByteView{data}.subspan(offsetof(MQDLH, Encoding), 16)),
              "0000022200000333D4D8E2E3D9404040");
    data = data + bytes_of("body");
    const Representation first{Format{MQFMT_DEAD_LETTER_HEADER}, 500, MQENC_NORMAL};
    PropertySet properties;
    properties.set("a", true);

    const Reheaded added = add_properties(first, data, properties).value();
    const Bytes with = added.applied_to(data);
    EXPECT_EQ(added.representation, first);
    EXPECT_EQ(read_properties(first, with).value(), properties);
    EXPECT_EQ(remove_properties(first, with)->message.applied_to(with), data);
}

template <typename... Types>
PropertyValue any_of_these() {
    return *rc::gen::oneOf(rc::gen::construct<PropertyValue>(rc::gen::arbitrary<Types>())...);
}

Property any_property() {
    Property property{*rc::gen::element("usr"s, "jms"s, "car"s)};
    for (int depth = *rc::gen::inRange(1, 4); depth > 0; --depth) {
        property.name += *rc::gen::element(".a"s, ".Tms"s, ".é"s);
    }
    property.value = any_of_these<bool, std::int8_t, std::int64_t, float, double, std::string>();
    property.descriptor = {*rc::gen::element(MQPD_SUPPORT_OPTIONAL, MQPD_SUPPORT_REQUIRED),
                           *rc::gen::inRange(0, 2), *rc::gen::inRange(0, 32)};
    return property;
}

/// Properties of one name keep their order.
std::multimap<std::string, Property> by_name(const PropertySet& properties) {
    std::multimap<std::string, Property> sorted;
    for (const Property& property : properties) {
        sorted.emplace(property.name, property);
    }
    return sorted;
}

TEST(Rfh2, GivesBackAnyPropertiesAndTheMessageAsItWas) {
    EXPECT_TRUE(rc::check([] {
        PropertySet properties;
        for (int count = *rc::gen::inRange(0, 12); count > 0; --count) {
            properties.items().push_back(any_property());
        }
        const Representation body{Format{MQFMT_STRING}, *rc::gen::element(500, 1200, 1208),
                                  *rc::gen::element(MQENC_NATIVE, MQENC_NORMAL)};
        const Reheaded added = add_properties(body, bytes_of("body"), properties).value();
        const Bytes data = added.applied_to(bytes_of("body"));
        RC_ASSERT(data.size() % 4 == 0U);

        const PropertySet read = read_properties(added.representation, data).value();
        RC_ASSERT(bool{by_name(read) == by_name(properties)});

        const Reheaded removed = remove_properties(added.representation, data)->message;
        RC_ASSERT(bool{removed.representation == body});
        RC_ASSERT(bool{text_of(removed.applied_to(data)) == "body"});
    }));
}

}  // namespace
}  // namespace quoin::message
