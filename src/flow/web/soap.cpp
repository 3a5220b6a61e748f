#include "flow/web/soap.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/trimming.hpp"

namespace quoin::flow::soap {
namespace {

using document::Element;
using document::escape_for_xml;

/// What the versions spell differently.
struct Dialect {
    std::string_view name;
    std::string_view media_type;
    const char* namespace_name;
    /// The attribute that says whom a header block is for, and those values of it that mean us.
    const char* role;
    std::array<std::string_view, 2> own_roles;
    /// In the order of Fault::Code.
    std::array<std::string_view, 4> codes;
};

constexpr Dialect soap_1_1{"1.1",
                           "text/xml",
                           "http://schemas.xmlsoap.org/soap/envelope/",
                           "actor",
                           {"http://schemas.xmlsoap.org/soap/actor/next"},
                           {"VersionMismatch", "MustUnderstand", "Client", "Server"}};

constexpr Dialect soap_1_2{"1.2",
                           "application/soap+xml",
                           "http://www.w3.org/2003/05/soap-envelope",
                           "role",
                           {"http://www.w3.org/2003/05/soap-envelope/role/next",
                            "http://www.w3.org/2003/05/soap-envelope/role/ultimateReceiver"},
                           {"VersionMismatch", "MustUnderstand", "Sender", "Receiver"}};

const Dialect& dialect_of(Version version) {
    return version == Version::v1_1 ? soap_1_1 : soap_1_2;
}

std::string trimmed(const std::string& text) {
    return std::string{quoin::trimmed(text)};
}

/// Follows the first child of each name in turn, in whatever namespace.
std::optional<Element> descend(Element from, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        const std::vector<Element> children = from.children();
        const auto found = std::ranges::find(children, name, &Element::name);
        if (found == children.end()) {
            return std::nullopt;
        }
        from = *found;
    }
    return from;
}

std::string text_at(Element from, std::initializer_list<std::string_view> names) {
    const std::optional<Element> found = descend(from, names);
    return found ? trimmed(found->text()) : "";
}

/// From such as `soap:Client.Authentication`.
Fault::Code code_named(std::string_view name, const Dialect& dialect) {
    name.remove_prefix(name.find(':') + 1);
    const auto* const found = std::ranges::find(dialect.codes, name.substr(0, name.find('.')));
    return found == dialect.codes.end() ? Fault::Code::receiver
                                        : static_cast<Fault::Code>(found - dialect.codes.begin());
}

}  // namespace

std::string_view name_of(Version version) {
    return dialect_of(version).name;
}

std::string content_type_of(Version version) {
    return std::string{dialect_of(version).media_type} + "; charset=utf-8";
}

std::optional<Version> version_of(Element element, std::string_view name) {
    for (const Version version : {Version::v1_1, Version::v1_2}) {
        if (element.name() == name &&
            element.namespace_name() == dialect_of(version).namespace_name) {
            return version;
        }
    }
    return std::nullopt;
}

std::string full_name(Element element) {
    return fmt::format("{{{}}}{}", element.namespace_name(), element.name());
}

Result<Envelope> Envelope::open(Element root) {
    const std::optional<Version> version = version_of(root, "Envelope");
    if (!version) {
        return fail(fmt::format("the root element is {:.200}, not the Envelope of SOAP 1.1 or 1.2",
                                full_name(root)));
    }
    Envelope envelope{*version, std::nullopt, std::nullopt};
    const std::vector<Element> parts = root.children();
    if (!parts.empty() && version_of(parts.front(), "Header") == version) {
        envelope.header = parts.front();
    }
    if (parts.size() != (envelope.header ? 2 : 1) || version_of(parts.back(), "Body") != version) {
        return fail("the Envelope must hold a Body, after any Header, and nothing else");
    }
    const std::vector<Element> entries = parts.back().children();
    if (entries.size() > 1) {
        return fail(fmt::format("the Body may hold one element, but has {}", entries.size()));
    }
    if (!entries.empty()) {
        envelope.payload = entries.front();
    } else if (!trimmed(parts.back().text()).empty()) {
        return fail("the Body must hold an element, not text");
    }
    return envelope;
}

std::vector<Element> Envelope::own_blocks() const {
    const Dialect& dialect = dialect_of(version);
    std::vector<Element> blocks = header ? header->children() : std::vector<Element>{};
    std::erase_if(blocks, [&](Element block) {
        const std::string role = trimmed(block.attribute(dialect.role, dialect.namespace_name));
        return !role.empty() && std::ranges::count(dialect.own_roles, role) == 0;
    });
    return blocks;
}

bool Envelope::is_mandatory(Element block) const {
    const std::string value =
        trimmed(block.attribute("mustUnderstand", dialect_of(version).namespace_name));
    return !value.empty() && value != "0" && value != "false";
}

std::string wrap(Version version, std::string_view payload, std::string_view blocks) {
    return fmt::format(
        R"(<soap:Envelope xmlns:soap="{}">{}<soap:Body>{}</soap:Body></soap:Envelope>)",
        dialect_of(version).namespace_name,
        blocks.empty() ? "" : fmt::format("<soap:Header>{}</soap:Header>", blocks), payload);
}

Fault Fault::read(Element fault, Version version) {
    const bool is_old = version == Version::v1_1;
    return {code_named(is_old ? text_at(fault, {"faultcode"}) : text_at(fault, {"Code", "Value"}),
                       dialect_of(version)),
            is_old ? text_at(fault, {"faultstring"}) : text_at(fault, {"Reason", "Text"})};
}

Result<std::string> Fault::read_detail(Element fault, Version version) {
    // Each entry repeats every prefix that is in scope, so a short fault could become a huge one.
    constexpr std::size_t longest = 1024 * 1024;
    const std::optional<Element> detail =
        descend(fault, {version == Version::v1_1 ? "detail" : "Detail"});
    if (!detail) {
        return "";
    }
    std::string entries;
    for (const Element entry : detail->children()) {
        entries += entry.copy().write();
        if (entries.size() > longest) {
            return fail(
                "the detail of a fault that changes its SOAP version may take 1 MB at most");
        }
    }
    return entries.empty() ? escape_for_xml(trimmed(detail->text())) : entries;
}

std::string Fault::write(Version version) const {
    const std::string_view name = dialect_of(version).codes.at(static_cast<std::size_t>(code));
    if (version == Version::v1_1) {
        return fmt::format(
            "<soap:Fault><faultcode>soap:{}</faultcode>"
            "<faultstring>{}</faultstring>{}</soap:Fault>",
            name, escape_for_xml(reason), detail.empty() ? "" : "<detail>" + detail + "</detail>");
    }
    return fmt::format(
        "<soap:Fault><soap:Code><soap:Value>soap:{}</soap:Value></soap:Code>"
        "<soap:Reason><soap:Text xml:lang=\"en\">{}</soap:Text></soap:Reason>"
        "{}</soap:Fault>",
        name, escape_for_xml(reason),
        detail.empty() ? "" : "<soap:Detail>" + detail + "</soap:Detail>");
}

int Fault::http_status(Version version) const {
    return version == Version::v1_2 && code == Code::sender ? 400 : 500;
}

std::string upgrade_block() {
    return fmt::format(R"(<new:Upgrade xmlns:new="{}" xmlns:old="{}">)"
                       R"(<new:SupportedEnvelope qname="new:Envelope"/>)"
                       R"(<new:SupportedEnvelope qname="old:Envelope"/></new:Upgrade>)",
                       soap_1_2.namespace_name, soap_1_1.namespace_name);
}

std::string not_understood_block(Element block) {
    if (block.namespace_name().empty()) {
        return fmt::format(R"(<soap:NotUnderstood qname="{}"/>)", escape_for_xml(block.name()));
    }
    // No other prefix may be bound to XML's own namespace.
    if (block.namespace_name() == "http://www.w3.org/XML/1998/namespace") {
        return fmt::format(R"(<soap:NotUnderstood qname="xml:{}"/>)", escape_for_xml(block.name()));
    }
    return fmt::format(R"(<soap:NotUnderstood qname="block:{}" xmlns:block="{}"/>)",
                       escape_for_xml(block.name()), escape_for_xml(block.namespace_name()));
}

}  // namespace quoin::flow::soap
