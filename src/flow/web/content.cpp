#include "flow/web/content.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ustring.h>

#include "base/escaping.hpp"
#include "document/characters.hpp"
#include "http/fields.hpp"

namespace quoin::flow::web {
namespace {

using document::byte_order_mark;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

bool names_utf8(const std::string& charset) {
    return is_among(absl::AsciiStrToLower(charset), {"", "utf-8", "utf8", "us-ascii"});
}

bool is_utf8(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()),
                  &status);
    return status != U_INVALID_CHAR_FOUND;
}

/// The part of the text that names the encoding in its XML declaration. Empty if there is none.
std::string_view declared_encoding(std::string_view text) {
    constexpr std::size_t longest_declaration = 200;
    if (!text.starts_with("<?xml ")) {
        return {};
    }
    text = text.substr(0, longest_declaration);
    text = text.substr(0, text.find("?>"));
    const std::size_t opening = text.find_first_of("\"'", text.find("encoding"));
    if (opening == std::string_view::npos) {
        return {};
    }
    const std::size_t closing = text.find(text[opening], opening + 1);
    return closing == std::string_view::npos ? "" : text.substr(opening + 1, closing - opening - 1);
}

/// A declaration that still named the old character set would mislead the next reader.
std::string declared_as_utf8(std::string text) {
    const std::string_view encoding = declared_encoding(text);
    if (!names_utf8(std::string{encoding})) {
        text.replace(static_cast<std::size_t>(encoding.data() - text.data()), encoding.size(),
                     "UTF-8");
    }
    return text;
}

using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

Converter open_converter(const std::string& charset) {
    UErrorCode status = U_ZERO_ERROR;
    // ICU would take a name that it does not know for that of a file.
    const char* const known = ucnv_getAlias(charset.c_str(), 0, &status);
    Converter converter{known == nullptr ? nullptr : ucnv_open(known, &status), ucnv_close};
    if (!converter) {
        throw failure_with(http::Status::unsupported_media_type,
                           fmt::format("the character set '{:.40}' is not known", charset));
    }
    return converter;
}

/// An XML declaration that reads as ASCII is not in UTF-16, UTF-32 or EBCDIC. Programs that build
/// XML in a string often declare UTF-16, and then send it as UTF-8.
bool contradicts(std::string_view bytes, const std::string& charset) {
    constexpr std::string_view start = "<?xml";
    if (!bytes.starts_with(start) || names_utf8(charset)) {
        return false;
    }
    UErrorCode status = U_ZERO_ERROR;
    std::string read(start.size(), '\0');
    ucnv_toAlgorithmic(UCNV_UTF8, open_converter(charset).get(), read.data(), start.size(),
                       start.data(), start.size(), &status);
    return read != start;
}

std::string charset_of(std::string_view bytes, const MediaType& type) {
    if (bytes.starts_with(byte_order_mark)) {
        return "utf-8";
    }
    if (bytes.starts_with("\xFE\xFF") || bytes.starts_with("\xFF\xFE")) {
        return type.charset.starts_with("utf-32") ? type.charset : "utf-16";
    }
    if (!type.charset.empty() && !contradicts(bytes, type.charset)) {
        return type.charset;
    }
    const std::string declared{declared_encoding(bytes)};
    return contradicts(bytes, declared) ? "utf-8" : declared;
}

std::string convert_to_utf8(std::string_view bytes, const std::string& charset) {
    const Converter converter = open_converter(charset);
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(converter.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                        &status);
    std::string text(bytes.size(), '\0');
    do {
        status = U_ZERO_ERROR;
        text.resize(static_cast<std::size_t>(ucnv_toAlgorithmic(
            UCNV_UTF8, converter.get(), text.data(), static_cast<std::int32_t>(text.size()),
            bytes.data(), static_cast<std::int32_t>(bytes.size()), &status)));
    } while (status == U_BUFFER_OVERFLOW_ERROR);
    if (status > U_ZERO_ERROR) {
        throw Failure{Failure::Blame::sender, fmt::format("the body is not valid {}", charset)};
    }
    return text;
}

void require_no_coding(const std::vector<http::Field>& headers) {
    const std::string coding{http::first_named(headers, "content-encoding").value_or("")};
    if (!is_among(absl::AsciiStrToLower(coding), {"", "identity"})) {
        throw failure_with(
            http::Status::unsupported_media_type,
            fmt::format("the body has the Content-Encoding '{:.40}', but must not be compressed",
                        coding));
    }
}

std::string type_for(const Body& body) {
    if (!body.is_text() && !is_text(body.bytes())) {
        return "application/octet-stream";
    }
    const Language language = body.language();
    if (language == Language::other) {
        return "text/plain; charset=utf-8";
    }
    return language == Language::xml ? "application/xml; charset=utf-8" : "application/json";
}

}  // namespace

Failure failure_with(http::Status status, const std::string& cause) {
    const bool is_ours = status >= http::Status::internal_server_error;
    Failure failure{is_ours ? Failure::Blame::flow : Failure::Blame::sender, cause};
    failure.status = static_cast<int>(status);
    return failure;
}

MediaType MediaType::of(const std::vector<http::Field>& headers) {
    std::vector<http::Field> parts =
        http::parts_of(http::first_named(headers, "content-type").value_or(""));
    for (http::Field& part : parts) {
        absl::AsciiStrToLower(&part.name);
    }
    const auto parameter = [&](std::string_view name) {
        return std::string{http::first_named(parts, name).value_or("")};
    };
    return {parts.empty() ? "" : parts.front().name, absl::AsciiStrToLower(parameter("charset")),
            parameter("action")};
}

bool MediaType::is_xml() const {
    return name.ends_with("/xml") || name.ends_with("+xml");
}

bool MediaType::is_text() const {
    return name.starts_with("text/") || is_xml() || name.ends_with("json") ||
           name.ends_with("yaml") || name == "application/x-www-form-urlencoded";
}

std::string read_text(std::string bytes, const std::vector<http::Field>& headers) {
    require_no_coding(headers);
    if (const std::string charset = charset_of(bytes, MediaType::of(headers));
        !names_utf8(charset)) {
        bytes = convert_to_utf8(bytes, charset);
    } else if (!is_utf8(bytes)) {
        throw Failure{Failure::Blame::sender,
                      "the body is not valid UTF-8: its Content-Type must give its charset, or be "
                      "one for bytes, such as application/octet-stream"};
    }
    if (bytes.starts_with(byte_order_mark)) {
        bytes.erase(0, byte_order_mark.size());
    }
    return declared_as_utf8(std::move(bytes));
}

Body read_content(std::string bytes, const std::vector<http::Field>& headers) {
    if (bytes.empty()) {
        return {};
    }
    const MediaType type = MediaType::of(headers);
    if (type.name.empty() ? is_text(bytes) : type.is_text()) {
        return Body::of_text(read_text(std::move(bytes), headers));
    }
    require_no_coding(headers);
    return Body::of_bytes(std::move(bytes));
}

void label_as_utf8(std::vector<http::Field>& headers) {
    for (auto& [name, value] : headers) {
        if (absl::EqualsIgnoreCase(name, "Content-Type")) {
            std::vector<std::string> parts = absl::StrSplit(value, ';');
            for (std::string& part : parts) {
                if (absl::StartsWithIgnoreCase(absl::StripAsciiWhitespace(part), "charset=")) {
                    part.replace(part.find('=') + 1, std::string::npos, "utf-8");
                }
            }
            value = absl::StrJoin(parts, ";");
        }
    }
}

std::string write_content(const Body& body, std::vector<http::Field>& headers) {
    if (body.is_text()) {
        label_as_utf8(headers);
    }
    if (!body.is_empty() && !http::has_header(headers, "Content-Type")) {
        headers.push_back({"Content-Type", type_for(body)});
    }
    return body.is_text() ? declared_as_utf8(std::string{body.text()}) : std::string{body.bytes()};
}

std::string objection_to_header(const std::string& name) {
    const auto is_allowed = [](char letter) {
        return absl::ascii_isalnum(static_cast<unsigned char>(letter)) ||
               std::string_view{"!#$%&'*+-.^_`|~"}.find(letter) != std::string_view::npos;
    };
    if (name.empty() || !std::ranges::all_of(name, is_allowed)) {
        return fmt::format("'{}' cannot be the name of a header", name);
    }
    if (is_among(absl::AsciiStrToLower(name), {"connection", "content-length", "expect", "host",
                                               "transfer-encoding", "upgrade"})) {
        return fmt::format("the header {} belongs to the connection, and cannot be set", name);
    }
    return {};
}

const std::string& check_header_name(const document::Yaml& name) {
    if (const std::string objection = objection_to_header(name.text()); !objection.empty()) {
        name.reject(objection);
    }
    return name.text();
}

std::string read_method(const document::Yaml& method) {
    static constexpr std::array<std::string_view, 7> methods{"GET",   "HEAD",   "POST",   "PUT",
                                                             "PATCH", "DELETE", "OPTIONS"};
    return std::string{methods.at(method.choice(methods))};
}

bool is_credential(std::string_view lower_case_name) {
    return is_among(lower_case_name,
                    {"authorization", "proxy-authorization", "cookie", "set-cookie", "x-api-key"});
}

std::string percent_encode(std::string_view text, std::string_view kept) {
    std::string encoded;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        if (absl::ascii_isalnum(byte) || letter == '-' || letter == '.' || letter == '_' ||
            letter == '~' || kept.find(letter) != std::string_view::npos) {
            encoded += letter;
        } else {
            encoded += fmt::format("%{:02X}", byte);
        }
    }
    return encoded;
}

}  // namespace quoin::flow::web
