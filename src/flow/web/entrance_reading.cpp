// Reads `from: {http: ...}` and `from: {soap: ...}`.
#include <algorithm>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "document/text_file.hpp"
#include "document/xml.hpp"
#include "flow/builder.hpp"
#include "flow/source.hpp"
#include "flow/web/content.hpp"
#include "flow/web/entrance.hpp"
#include "flow/web/soap.hpp"
#include "net/address.hpp"

namespace quoin::flow {
namespace web {
namespace {

constexpr std::size_t longest_wsdl = 4 * 1024 * 1024;
constexpr std::int64_t highest_caller_limit = 100'000;
/// Stands in a WSDL for the address, until its text is cut there.
constexpr const char* address_mark = "urn:quoin:the-address-of-this-service";

std::string read_service_path(const Yaml& value) {
    const std::string& path = value.text();
    if (!path.starts_with('/') || path.find_first_of("?#%") != std::string::npos ||
        path.find("//") != std::string::npos) {
        value.reject("a path is such as /orders/new, with no ?, #, % or //");
    }
    if (const std::size_t star = path.find('*');
        star != std::string::npos && (star + 1 != path.size() || !path.ends_with("/*"))) {
        value.reject("a * can only be the last part of a path, as in /orders/*");
    }
    return path;
}

std::vector<std::string> read_methods(const Yaml& list) {
    std::vector<std::string> methods;
    for (const Yaml& method : list.list()) {
        methods.push_back(read_method(method));
    }
    if (methods.empty()) {
        list.reject("give at least one method, such as POST");
    }
    return methods;
}

std::string read_block_name(const Yaml& value, const document::Namespaces& namespaces) {
    const std::string& name = value.text();
    if (name.starts_with('{') && name.find('}') < name.size() - 1) {
        return name;
    }
    const std::size_t colon = name.find(':');
    const auto found = namespaces.find(name.substr(0, colon));
    if (colon == std::string::npos || found == namespaces.end()) {
        value.reject(
            "a header block is named as \"{namespace}Name\", or as prefix:Name with a "
            "prefix from 'namespaces'");
    }
    return fmt::format("{{{}}}{}", found->second, name.substr(colon + 1));
}

void mark_addresses(document::Element element) {
    const std::string name = soap::full_name(element);
    if (name == "{http://schemas.xmlsoap.org/wsdl/soap/}address" ||
        name == "{http://schemas.xmlsoap.org/wsdl/soap12/}address") {
        element.set_attribute("location", address_mark);
    }
    std::ranges::for_each(element.children(), mark_addresses);
}

std::vector<std::string> read_wsdl(const Yaml& file, const Builder& builder) {
    const std::string bytes =
        value_or_reject(document::read_file(builder.read_path(file), longest_wsdl), file);
    const document::Xml wsdl =
        value_or_reject(document::Xml::parse(bytes, document::Xml::Characters::as_declared)
                            .map_error([&](const Error& error) {
                                return Error{file.text() + ": " + error.message};
                            }),
                        file);
    if (soap::full_name(wsdl.root()) != "{http://schemas.xmlsoap.org/wsdl/}definitions") {
        file.reject(fmt::format("{} is not WSDL 1.1: its root element is {}", file.text(),
                                soap::full_name(wsdl.root())));
    }
    mark_addresses(wsdl.root());
    return absl::StrSplit(wsdl.write(), address_mark);
}

void read_common_keys(const Fields& fields, WebEntrance& entrance) {
    entrance.port = static_cast<std::uint16_t>(fields.require("port").number(1, UINT16_MAX));
    if (const Yaml* address = fields.find("address")) {
        entrance.address =
            value_or_reject(net::Address::parse(address->text(), entrance.port), *address).host();
    }
    if (const Yaml* path = fields.find("path")) {
        entrance.path = read_service_path(*path);
    }
    entrance.is_persistent = read_flag(fields, "persistent").value_or(false);
    entrance.keeps_credentials = read_flag(fields, "credentials").value_or(false);
    if (const Yaml* timeout = fields.find("timeout")) {
        entrance.timeout = timeout->duration();
    }
    if (const Yaml* callers = fields.find("callers")) {
        entrance.most_callers = static_cast<std::size_t>(callers->number(1, highest_caller_limit));
    }
}

}  // namespace
}  // namespace web

WebEntrance read_entrance(const Yaml& value, WebEntrance::Protocol protocol,
                          const Builder& builder) {
    WebEntrance entrance;
    entrance.protocol = protocol;
    if (protocol == WebEntrance::Protocol::http) {
        const Fields fields{value,
                            {"port", "path", "address", "persistent", "credentials", "timeout",
                             "callers", "methods"}};
        web::read_common_keys(fields, entrance);
        if (const Yaml* methods = fields.find("methods")) {
            entrance.methods = web::read_methods(*methods);
        }
        return entrance;
    }
    const Fields fields{value,
                        {"port", "path", "address", "persistent", "credentials", "timeout",
                         "callers", "wsdl", "understands"}};
    web::read_common_keys(fields, entrance);
    if (const Yaml* wsdl = fields.find("wsdl")) {
        entrance.wsdl = web::read_wsdl(*wsdl, builder);
    }
    if (const Yaml* understood = fields.find("understands")) {
        for (const Yaml& name : understood->list()) {
            entrance.understood.push_back(web::read_block_name(name, builder.scope().namespaces));
        }
    }
    return entrance;
}

}  // namespace quoin::flow
