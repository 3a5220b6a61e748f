// What the tests of documents share.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "document/stylesheet.hpp"
#include "document/xml.hpp"

namespace quoin::document {

using testing::HasSubstr;
using testing::StartsWith;

template <typename T>
std::string error_of(const Result<T>& result) {
    return result ? "no error" : result.error().message;
}

template <typename T>
T value_of(Result<T> result) {
    if (!result) {
        throw std::runtime_error{result.error().message};
    }
    return std::move(*result);
}

inline std::string repeated(std::string_view text, std::size_t count) {
    std::string all;
    for (std::size_t done = 0; done < count; ++done) {
        all += text;
    }
    return all;
}

/// `before0after`, `before1after` and so on.
inline std::string numbered(std::string_view before, std::string_view after, int count) {
    std::string all;
    for (int number = 0; number < count; ++number) {
        all.append(before).append(std::to_string(number)).append(after);
    }
    return all;
}

/// Little-endian, with a byte order mark.
inline std::string in_utf16(std::u16string_view text) {
    std::string bytes = "\xFF\xFE";
    for (const char16_t unit : text) {
        bytes += {static_cast<char>(unit & 0xFFU), static_cast<char>(unit >> 8U)};
    }
    return bytes;
}

inline Result<Xml> parse_xml(std::string_view bytes) {
    return Xml::parse(bytes, Xml::Characters::as_declared);
}

inline Xml xml(std::string_view bytes) {
    return value_of(parse_xml(bytes));
}

/// The declarations start on line 2.
inline std::string stylesheet_of(const std::string& declarations) {
    return "<xsl:stylesheet version='1.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform'>\n" +
           declarations + "</xsl:stylesheet>";
}

inline std::string at_root(const std::string& instructions) {
    return "<xsl:template match='/'>" + instructions + "</xsl:template>";
}

/// A document is marked `xml: `, and a text `text: `.
inline std::string shown(const Result<Stylesheet::Output>& output) {
    if (!output) {
        return output.error().message;
    }
    const Xml* const document = std::get_if<Xml>(&*output);
    return document != nullptr ? "xml: " + document->write()
                               : "text: " + std::get<std::string>(*output);
}

inline std::string transformed(const std::string& declarations, std::string_view input = "<a/>",
                               std::size_t limit = 1024 * 1024, Effort effort = {}) {
    const Result<Stylesheet> stylesheet = Stylesheet::compile(stylesheet_of(declarations), effort);
    return stylesheet ? shown(stylesheet->apply(xml(input), {}, limit))
                      : "not compiled: " + stylesheet.error().message;
}

struct ScratchFolder {
    ScratchFolder() : path(testing::TempDir() + "quoin-document-XXXXXX") {
        EXPECT_NE(mkdtemp(path.data()), nullptr);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() { std::filesystem::remove_all(path); }

    /// Gives the file's path.
    [[nodiscard]] std::string write(const std::string& name, std::string_view bytes) const {
        std::ofstream{path + "/" + name, std::ios::binary} << bytes;
        return path + "/" + name;
    }

    std::string path;
};

}  // namespace quoin::document
