// uses: message
// Properties that can be read can be taken out of their message and written again, and none is
// lost. The first byte chooses the format and encoding, or that the rest is one folder.
// The same bytes are tried as a delayed message.
#include <array>
#include <cstdint>

#include "base/invariant.hpp"
#include "message/delay_header.hpp"
#include "message/folders.hpp"
#include "message/rfh2.hpp"

namespace {

using namespace quoin;
using namespace quoin::message;

/// Compared as text, because NaN does not equal itself.
void expect_same(ByteView header, const PropertySet& properties) {
    const Outcome<PropertySet> read = read_properties(lone_rfh2, header);
    invariant(read && write_folders(*read) == write_folders(properties), "no property is lost");
}

void try_folder(std::string_view folder) {
    PropertySet properties;
    FolderReader reader{&properties};
    if (property_folder_name(folder) && reader.read(folder)) {
        expect_same(write_rfh2(properties, lone_rfh2, {}), properties);
    }
}

void try_message(const Representation& first, ByteView data) {
    const Outcome<PropertySet> properties = read_properties(first, data);
    invariant(check_properties(first, data).has_value() == properties.has_value(),
              "a put accepts just what a get can read");
    if (!properties || properties->empty()) {
        return;
    }
    const Separated parts = remove_properties(first, data).value();
    expect_same(parts.properties, *properties);
    const Bytes bare = parts.message.applied_to(data);
    invariant(bare.size() < data.size(), "the message is shorter without its properties");
    invariant(add_properties(first, data, *properties).has_value(), "properties can be replaced");
}

void try_delayed(ByteView data) {
    if (const Result<DelayHeader> header = take_delay_header(data)) {
        const Bytes written = write_delay_header(*header);
        ByteView rest = written;
        const Result<DelayHeader> again = take_delay_header(rest);
        invariant(again && *again == *header && rest.empty(), "a header is read back");
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) {
        return 0;
    }
    const ByteView rest = std::as_bytes(std::span{data, size}).subspan(1);
    try_delayed(rest);
    constexpr std::array formats{MQFMT_RF_HEADER_2, MQFMT_WORK_INFO_HEADER};
    if ((data[0] & 4U) != 0) {
        try_folder(text_of(rest));
    } else {
        try_message({Format{formats.at(data[0] & 1U)}, 1208,
                     (data[0] & 2U) != 0 ? MQENC_NORMAL : MQENC_REVERSED},
                    rest);
    }
    return 0;
}
