// How a message's body and headers cross HTTP, in either direction. For any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document/yaml.hpp"
#include "flow/body.hpp"
#include "flow/failure.hpp"
#include "http/message.hpp"

namespace quoin::flow::web {

Failure failure_with(http::Status status, const std::string& cause);

struct MediaType {
    /// From headers whose names are in lower case.
    static MediaType of(const std::vector<http::Field>& headers);

    [[nodiscard]] bool is_xml() const;
    [[nodiscard]] bool is_text() const;

    // Each is empty if it was not given. The first two are in lower case.
    std::string name;
    std::string charset;
    std::string action;
};

// These two throw a Failure that blames the sender.

/// With no Content-Type, it is text if it reads as text.
Body read_content(std::string bytes, const std::vector<http::Field>& headers);

/// The text in UTF-8. Its character set is the one that a byte order mark says, or else the
/// Content-Type, or else an XML declaration, as in RFC 7303. One that the bytes of such a
/// declaration contradict does not count.
std::string read_text(std::string bytes, const std::vector<http::Field>& headers);

/// Corrects the charset of a Content-Type, which may have come with text that is now in UTF-8.
void label_as_utf8(std::vector<http::Field>& headers);

/// Gives text in UTF-8, and bytes as they are. It adds the Content-Type that suits the body, unless
/// the headers have one.
std::string write_content(const Body& body, std::vector<http::Field>& headers);

/// Why a flow may not set a header of that name, or else nothing.
std::string objection_to_header(const std::string& name);

/// Throws a Mistake if there is an objection.
const std::string& check_header_name(const document::Yaml& name);

/// Gives it in upper case. Throws a Mistake.
std::string read_method(const document::Yaml& method);

/// Whether a header's value would let its reader pass for somebody.
bool is_credential(std::string_view lower_case_name);

/// Leaves letters, digits, `-._~` and the characters of `kept` as they are.
std::string percent_encode(std::string_view text, std::string_view kept = {});

}  // namespace quoin::flow::web
