// The text of one folder of an MQRFH2, in UTF-8. It is a small subset of XML, with no declaration,
// comment or CDATA, and with `xsi:` used but never declared, so an XML parser would refuse it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "message/properties.hpp"

namespace quoin::message {

/// A group's name is repeated in that of each property, so a short folder could stand for a huge
/// set. These bound the properties of one message.
constexpr std::size_t most_properties = 65'536;
constexpr std::size_t most_name_bytes = 16 * 1024 * 1024;

/// The folder's name, if it holds properties. Only the first tag is read.
std::optional<std::string_view> property_folder_name(std::string_view folder);

/// Reads the folders of one message.
class FolderReader {
public:
    /// What has been found so far.
    struct Findings {
        /// Null if the folders are only being checked.
        PropertySet* properties;
        std::size_t count = 0;
        std::size_t name_bytes = 0;
    };

    explicit FolderReader(PropertySet* properties) : findings_{properties} {}

    /// Takes a folder that `property_folder_name` names. An error says what is wrong, and where.
    Result<void> read(std::string_view folder);

private:
    Findings findings_;
};

/// Whether a folder can hold a property with this full name.
bool is_writable_name(std::string_view name);

/// One text for each folder that the properties name, without padding.
std::vector<std::string> write_folders(const PropertySet& properties);

}  // namespace quoin::message
