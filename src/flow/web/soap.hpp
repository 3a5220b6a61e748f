// The envelopes and faults of SOAP 1.1 and 1.2, for a service and for its callers. For any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "document/xml.hpp"

namespace quoin::flow::soap {

enum class Version : bool { v1_1, v1_2 };

/// `1.1` or `1.2`.
std::string_view name_of(Version version);
/// With its charset.
std::string content_type_of(Version version);

/// The version in whose namespace the element is, if it has that name.
std::optional<Version> version_of(document::Element element, std::string_view name);

/// `{namespace}name`.
std::string full_name(document::Element element);

/// The parts of a document, which must outlive it.
struct Envelope {
    static Result<Envelope> open(document::Element root);

    /// The header blocks that are meant for the last receiver.
    [[nodiscard]] std::vector<document::Element> own_blocks() const;
    [[nodiscard]] bool is_mandatory(document::Element block) const;

    Version version;
    std::optional<document::Element> header;
    /// What the Body holds.
    std::optional<document::Element> payload;
};

/// `payload` and `blocks` are XML.
std::string wrap(Version version, std::string_view payload, std::string_view blocks = {});

struct Fault {
    enum class Code : std::uint8_t { version_mismatch, must_understand, sender, receiver };

    /// From a Fault element of that version, without its detail. A code of an application's own is
    /// the receiver's.
    static Fault read(document::Element fault, Version version);
    static Result<std::string> read_detail(document::Element fault, Version version);

    /// As a Fault element within an envelope that `wrap` makes.
    [[nodiscard]] std::string write(Version version) const;
    [[nodiscard]] int http_status(Version version) const;

    Code code;
    std::string reason;
    /// XML.
    std::string detail = {};
};

// The header blocks that SOAP 1.2 asks for beside a fault.
std::string upgrade_block();
std::string not_understood_block(document::Element block);

}  // namespace quoin::flow::soap
