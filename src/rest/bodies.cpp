#include "rest/bodies.hpp"

#include <algorithm>
#include <initializer_list>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "rest/command_text.hpp"

namespace quoin::rest {
namespace {

// A document is never copied or compared here: those recurse, and its depth is the peer's choice.
using Document = nlohmann::json;

Checked<Document> parse_object(std::string_view body) {
    try {
        Document document = Document::parse(body);
        if (document.is_object()) {
            return document;
        }
        return bad_request("The body must be a JSON object.");
    } catch (const Document::parse_error& error) {
        return bad_request(fmt::format("The body is not JSON in UTF-8, at byte {}.", error.byte));
    } catch (const Document::out_of_range&) {
        return bad_request("A number in the body is too large.");
    }
}

/// Null if it is absent, or is JSON's null.
const Document* member(const Document& object, const char* name) {
    const auto found = object.find(name);
    return found == object.end() || found->is_null() ? nullptr : &*found;
}

Checked<std::string> text_member(const Document& object, const char* name) {
    const Document* const value = member(object, name);
    if (value == nullptr || !value->is_string()) {
        return bad_request(fmt::format("The body needs '{}', as a string.", name));
    }
    return value->get<std::string>();
}

Checked<void> check_members(const Document& object, std::initializer_list<std::string_view> known) {
    for (const auto& entry : object.items()) {
        if (std::ranges::count(known, entry.key()) == 0) {
            return bad_request(fmt::format("The body cannot have a member '{}'.", entry.key()));
        }
    }
    return {};
}

/// One value, or a list of them.
Checked<std::vector<std::string>> values_of(const Document& value, std::string_view name) {
    std::vector<std::string> values;
    const auto add = [&](const Document& item) {
        if (item.is_string()) {
            values.push_back(item.get<std::string>());
        } else if (item.is_number_unsigned()) {
            values.push_back(std::to_string(item.get<std::uint64_t>()));
        } else if (item.is_number_integer()) {
            values.push_back(std::to_string(item.get<std::int64_t>()));
        } else if (item.is_boolean()) {
            values.emplace_back(item.get<bool>() ? "yes" : "no");
        } else {
            return false;
        }
        return true;
    };
    if (!(value.is_array() ? std::all_of(value.begin(), value.end(), add) : add(value))) {
        return bad_request(
            fmt::format("'{}' takes a string, a whole number or a list of those.", name));
    }
    return values;
}

Checked<void> add_parameters(const Document* parameters, CommandText& command) {
    if (parameters == nullptr) {
        return {};
    }
    if (!parameters->is_object()) {
        return bad_request("'parameters' must be an object.");
    }
    for (const auto& entry : parameters->items()) {
        auto added = values_of(entry.value(), entry.key()).and_then([&](const auto& values) {
            return command.add_parameter(entry.key(), values);
        });
        if (!added) {
            return added;
        }
    }
    return {};
}

Checked<void> add_wanted(const Document* wanted, CommandText& command) {
    if (wanted == nullptr) {
        return {};
    }
    return values_of(*wanted, "responseParameters").and_then([&](const auto& keywords) {
        Checked<void> added;
        for (const std::string& keyword : keywords) {
            added = added ? command.add_word(keyword) : added;
        }
        return added;
    });
}

Checked<std::string> read_structured(const Document& body) {
    CommandText command;
    const auto add_word = [&](const std::string& word) { return command.add_word(word); };
    const auto add_name = [&](const std::string& name) { return command.add_name(name); };
    return check_members(
               body, {"type", "command", "qualifier", "name", "parameters", "responseParameters"})
        .and_then([&] { return text_member(body, "command").and_then(add_word); })
        .and_then([&] { return text_member(body, "qualifier").and_then(add_word); })
        .and_then([&] {
            return member(body, "name") == nullptr ? Checked<void>{}
                                                   : text_member(body, "name").and_then(add_name);
        })
        .and_then([&] { return add_parameters(member(body, "parameters"), command); })
        .and_then([&] { return add_wanted(member(body, "responseParameters"), command); })
        .map([&] { return command.text(); });
}

Checked<std::string> read_plain(const Document& body) {
    const Document* const parameters = member(body, "parameters");
    if (parameters == nullptr || !parameters->is_object()) {
        return bad_request("The body needs 'parameters', as an object that holds 'command'.");
    }
    return text_member(*parameters, "command");
}

}  // namespace

Checked<void> check_is_json(const http::Request& request) {
    if (request.media_type() != "application/json") {
        return bad_request("The Content-Type must be application/json, in UTF-8.",
                           http::Status::unsupported_media_type);
    }
    return {};
}

std::optional<security::Credentials> credentials_of(std::string user, std::string password) {
    constexpr std::size_t longest_user = 1024;
    constexpr std::size_t longest_password = 256;
    if (user.empty() || user.size() > longest_user || password.size() > longest_password ||
        (user + password).find('\0') != std::string::npos) {
        return std::nullopt;
    }
    return security::Credentials{std::move(user), std::move(password)};
}

Checked<security::Credentials> read_login(std::string_view body) {
    const Checked<Document> login = parse_object(body);
    if (!login) {
        return failure_of(login);
    }
    const auto user = text_member(*login, "username");
    const auto password = text_member(*login, "password");
    if (!user || !password) {
        return failure_of(user ? password : user);
    }
    if (auto credentials = credentials_of(*user, *password)) {
        return std::move(*credentials);
    }
    return bad_request("A user takes 1 to 1024 bytes and a password up to 256, with no NUL.");
}

Checked<Fields> read_fields(std::string_view body) {
    const Checked<Document> object = parse_object(body);
    if (!object) {
        return failure_of(object);
    }
    Fields::Values values;
    for (const auto& entry : object->items()) {
        auto items = values_of(entry.value(), entry.key());
        if (!items || entry.value().is_array()) {
            return bad_request(fmt::format("'{}' takes a string or a whole number.", entry.key()));
        }
        values.emplace(entry.key(), std::move(items->front()));
    }
    return Fields{std::move(values)};
}

Checked<CommandRequest> read_command(std::string_view body) {
    const Checked<Document> request = parse_object(body);
    if (!request) {
        return failure_of(request);
    }
    const std::string type = text_member(*request, "type").value_or("");
    const bool is_structured = type == "runCommandJSON";
    if (!is_structured && type != "runCommand") {
        return bad_request("'type' must be runCommand or runCommandJSON.");
    }
    return (is_structured ? read_structured(*request) : read_plain(*request))
        .map([&](std::string text) { return CommandRequest{std::move(text), is_structured}; });
}

}  // namespace quoin::rest
