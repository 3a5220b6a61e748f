#include "objects/definition.hpp"

#include <cmqc.h>
#include <cmqcfc.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace quoin::objects {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using Numbers = std::vector<std::int32_t>;
using Texts = std::vector<std::string>;

Bytes stored(const Definition& definition) {
    Bytes bytes;
    definition.encode(bytes);
    return bytes;
}

TEST(Attributes, AreFoundBySelectorAndKeywordAndHaveValidDefaults) {
    for (const Kind kind : all_kinds()) {
        const Definition definition{kind, "NAME"};
        for (const Attribute& attribute : attributes_of(kind)) {
            SCOPED_TRACE(attribute.keyword);
            EXPECT_EQ(find_attribute(kind, attribute.selector), &attribute);
            EXPECT_EQ(find_attribute(kind, attribute.keyword), &attribute);
            EXPECT_TRUE(check_value(attribute, definition.value(attribute.selector)));
        }
    }
}

TEST(Attributes, ThatAKindLacksAreNotFound) {
    for (const Selector selector : {INT32_MIN, -1, 0, MQIA_CURRENT_Q_DEPTH, 4000, INT32_MAX}) {
        EXPECT_EQ(find_attribute(Kind::alias_queue, selector), nullptr) << selector;
    }
}

TEST(Attributes, OpenToApplicationsAreSingleValuesOfTheSelectorsType) {
    for (const Kind kind : all_kinds()) {
        for (const Attribute& attribute : attributes_of(kind)) {
            if ((attribute.inquirable && attribute.selector != MQCA_NAMES) ||
                attribute.settable_by_application) {
                const Value wanted = attribute.selector <= MQIA_LAST ? Value{0} : Value{""s};
                EXPECT_TRUE(has_type_of(attribute, wanted)) << attribute.keyword;
                EXPECT_NE(attribute.type, Type::secret) << attribute.keyword;
            }
        }
    }
}

TEST(Attributes, ThatMqsetTakesAreTheDocumentedEight) {
    std::vector<std::string_view> keywords;
    for (const Attribute& attribute : attributes_of(Kind::local_queue)) {
        if (attribute.settable_by_application) {
            keywords.push_back(attribute.keyword);
        }
    }
    EXPECT_THAT(keywords,
                testing::UnorderedElementsAre("GET", "PUT", "DISTL", "TRIGGER", "TRIGTYPE",
                                              "TRIGDPTH", "TRIGMPRI", "TRIGDATA"));
}

TEST(CheckValue, SaysWhatTheAttributeTakes) {
    const auto complaint = [](std::string_view keyword, const Value& value) {
        const auto checked = check_value(*find_attribute(Kind::local_queue, keyword), value);
        return checked ? "" : checked.error().message;
    };
    EXPECT_EQ(complaint("DEFPRTY", 9), "");
    EXPECT_EQ(complaint("DEFPRTY", 10), "DEFPRTY takes a number from 0 to 9");
    EXPECT_EQ(complaint("DEFPRTY", -1), "DEFPRTY takes a number from 0 to 9");
    EXPECT_EQ(complaint("DEFPRTY", "1"s), "DEFPRTY takes a number from 0 to 9");
    EXPECT_EQ(complaint("DEFPSIST", MQPER_PERSISTENCE_AS_Q_DEF), "DEFPSIST takes NO or YES");
    EXPECT_EQ(complaint("CAPEXPRY", MQCEX_NOLIMIT), "");
    EXPECT_THAT(complaint("CAPEXPRY", 0), HasSubstr("from 1 to 999999999, or NOLIMIT"));
    EXPECT_EQ(complaint("DESCR", std::string(64, '-')), "");
    EXPECT_THAT(complaint("DESCR", std::string(65, '-')), HasSubstr("up to 64 bytes"));
    EXPECT_THAT(complaint("BOQNAME", "A B"s), HasSubstr("a name"));
}

TEST(Definition, LikeCopiesOnlyWhatAnAdministratorMaySet) {
    Definition model{Kind::model_queue, "MODEL"};
    model.set(MQIA_MAX_Q_DEPTH, 7);
    model.set(MQCA_CREATION_DATE, "2026-01-31"s);
    const Definition made = Definition::like(model, Kind::local_queue, "MADE");
    EXPECT_EQ(made.name(), "MADE");
    EXPECT_EQ(made.integer(MQIA_MAX_Q_DEPTH), 7);
    EXPECT_EQ(made.integer(MQIA_SHAREABILITY), MQQA_NOT_SHAREABLE);
    EXPECT_EQ(made.integer(MQIA_Q_TYPE), MQQT_LOCAL);
    EXPECT_EQ(made.integer(MQIA_DEFINITION_TYPE), MQQDT_PREDEFINED);
    EXPECT_EQ(made.text(MQCA_CREATION_DATE), "");
}

TEST(DefaultObjects, AreThoseOfANewQueueManager) {
    const std::vector<Definition> all = default_objects("Qm.1");
    const Definition& manager = all.front();
    EXPECT_EQ(manager.name(), "Qm.1");
    EXPECT_EQ(manager.integer(MQIA_COMMAND_LEVEL), 943);
    EXPECT_EQ(manager.integer(MQIA_PLATFORM), MQPL_UNIX);
    EXPECT_EQ(manager.integer(MQIA_DIST_LISTS), MQDL_SUPPORTED);
    EXPECT_EQ(manager.text(MQCA_VERSION), "09040300");
    EXPECT_EQ(manager.text(MQCA_CERT_LABEL), "ibmwebspheremqqm.1");

    const auto temporary = std::ranges::find(all, "SYSTEM.JMS.TEMPQ.MODEL", &Definition::name);
    ASSERT_NE(temporary, all.end());
    EXPECT_EQ(temporary->integer(MQIA_SHAREABILITY), MQQA_SHAREABLE);
    EXPECT_EQ(temporary->integer(MQIA_MAX_MSG_LENGTH), 104857600);
    for (const Definition& definition : all) {
        EXPECT_EQ(Definition::decode(stored(definition)), definition) << definition.name();
    }
}

// Every later release must read these bytes in this way.
TEST(StoredDefinition, OfFormatOneOpensWithDefaultsForWhatItLacks) {
    const std::string bytes =
        "\x01\x06\x04\x00"
        "\xAD\x0D\0\0\x01\x02\0\0\0CH"
        "\x1B\x06\0\0\x00\x2A\0\0\0"
        "\x28\x06\0\0\x02\x02\0\x01\0\0\0\x02\0\0\0"
        "\xB6\x0D\0\0\x03\x01\0\x01\0\0\0x"s;
    Definition expected{Kind::server_connection_channel, "CH"};
    expected.set(MQIACH_HB_INTERVAL, 42);
    expected.set(MQIACH_MSG_COMPRESSION, Numbers{1, 2});
    expected.set(MQCACH_SEND_EXIT_NAME, Texts{"x"});
    EXPECT_EQ(Definition::decode(bytes_of(bytes)), expected);
    EXPECT_EQ(Definition::decode(stored(expected)), expected);
}

TEST(StoredDefinition, LeavesOutWhatBelongsToTheMomentOrTheRelease) {
    Definition queue{Kind::local_queue, "Q"};
    queue.set(MQIA_CURRENT_Q_DEPTH, 5);
    EXPECT_EQ(Definition::decode(stored(queue))->integer(MQIA_CURRENT_Q_DEPTH), 0);
    Definition manager{Kind::queue_manager, "QM"};
    manager.set(MQIA_COMMAND_LEVEL, 900);
    EXPECT_EQ(Definition::decode(stored(manager))->integer(MQIA_COMMAND_LEVEL), 943);
}

TEST(StoredDefinition, OfTheWrongLengthIsRefused) {
    Bytes bytes = stored(Definition{Kind::server_connection_channel, "CH"});
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_FALSE(Definition::decode(ByteView{bytes}.first(size))) << size;
    }
    bytes.emplace_back();
    EXPECT_FALSE(Definition::decode(bytes));
}

TEST(StoredDefinition, FromANewerReleaseIsRefusedAndNotThinnedOut) {
    for (const std::string& bytes :
         {"\x02\x02\0\0"s, "\x01\x7F\0\0"s, "\x01\x02\x01\0\xE7\x03\0\0\0\0\0\0\0"s}) {
        const auto decoded = Definition::decode(bytes_of(bytes));
        ASSERT_FALSE(decoded);
        EXPECT_THAT(decoded.error().message, HasSubstr("newer"));
    }
}

}  // namespace
}  // namespace quoin::objects
