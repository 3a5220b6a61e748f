#include "rest/command_text.hpp"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "admin/mqsc/spelling.hpp"
#include "admin/mqsc/tokens.hpp"
#include "admin/mqsc/vocabulary.hpp"

namespace quoin::rest {
namespace {

using admin::mqsc::has;

/// A keyword that MQSC writes bare, and JSON with `yes` or `no`.
struct Flag {
    std::string_view keyword;
    /// What `no` means. Without one, it is as if nothing had been said.
    std::string_view opposite = {};
};

constexpr Flag flags[] = {{"ALL"},
                          {"CLUSINFO"},
                          {"CURRENT"},
                          {"ENFORCE", "TOLERATE"},
                          {"FORCE"},
                          {"HARDENBO", "NOHARDENBO"},
                          {"MONITOR"},
                          {"PURGE", "NOPURGE"},
                          {"REPLACE", "NOREPLACE"},
                          {"SAVED"},
                          {"SHARE", "NOSHARE"},
                          {"SUMMARY"},
                          {"TRIGGER", "NOTRIGGER"}};

std::optional<Flag> flag_named(std::string_view keyword) {
    for (const Flag& flag : flags) {
        if (keyword == flag.keyword || keyword == flag.opposite) {
            return keyword == flag.keyword ? flag : Flag{flag.opposite, flag.keyword};
        }
    }
    return std::nullopt;
}

bool is_word(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
        return absl::ascii_isalnum(letter) || letter == '_';
    });
}

/// Whether its values are numbers or MQSC's own words, in which case does not count.
bool takes_words(std::string_view keyword) {
    return has({"ACTION", "AUTHADD", "AUTHLIST", "AUTHREC", "AUTHRMV", "CHLTABLE", "CLTRTYPE",
                "DISTYPE", "IGNSTATE", "MATCH", "MODE", "OBJTYPE", "OPENTYPE", "QUEUES", "SCOPE",
                "STATUS", "TRPTYPE"},
               keyword) ||
           std::ranges::any_of(objects::all_kinds(), [&](objects::Kind kind) {
               const objects::Attribute* const attribute = objects::find_attribute(kind, keyword);
               return attribute != nullptr &&
                      (attribute->type == objects::Type::integer || !attribute->words.empty());
           });
}

Checked<std::string> quoted(std::string_view text, std::string_view keyword) {
    if (std::ranges::any_of(text,
                            [](unsigned char letter) { return absl::ascii_iscntrl(letter); })) {
        return bad_request(fmt::format("'{}' cannot hold a control character.", keyword));
    }
    return admin::mqsc::in_quotes(text);
}

}  // namespace

Checked<void> CommandText::add_word(const std::string& word) {
    if (!is_word(word)) {
        return bad_request("A command, qualifier or keyword must be one word.");
    }
    text_.append(text_.empty() ? "" : " ").append(absl::AsciiStrToUpper(word));
    return {};
}

Checked<void> CommandText::add_name(const std::string& name) {
    return quoted(name, "name").map([&](const std::string& text) { text_ += '(' + text + ')'; });
}

Checked<void> CommandText::add_parameter(const std::string& name,
                                         std::span<const std::string> values) {
    const std::string keyword = absl::AsciiStrToUpper(name);
    if (is_word(keyword) && flag_named(keyword)) {
        return add_flag(keyword, values);
    }
    if (keyword == "WHERE") {
        return add_filter(values);
    }
    if (auto added = add_word(keyword); !added) {
        return added;
    }
    // REPOS is a cluster's name in other commands.
    const bool is_worded = takes_words(admin::mqsc::full_keyword(keyword)) ||
                           (keyword == "REPOS" && text_.starts_with("REF"));
    std::string list;
    for (const std::string& value : values) {
        const auto item = is_worded && is_word(value)
                              ? Checked<std::string>{absl::AsciiStrToUpper(value)}
                              : quoted(value, name);
        if (!item) {
            return failure_of(item);
        }
        list.append(list.empty() ? "" : ",").append(*item);
    }
    text_ += fmt::format("({})", list.empty() ? "' '" : list);
    return {};
}

Checked<void> CommandText::add_flag(const std::string& keyword,
                                    std::span<const std::string> values) {
    const std::string answer = values.size() == 1 ? absl::AsciiStrToUpper(values.front()) : "";
    if (answer != "YES" && answer != "NO") {
        return bad_request(fmt::format("{} takes yes or no.", keyword));
    }
    const Flag flag = flag_named(keyword).value_or(Flag{});
    const std::string word{answer == "YES" ? flag.keyword : flag.opposite};
    return word.empty() ? Checked<void>{} : add_word(word);
}

/// A filter is MQSC within a string, so it must be seen to end where its parentheses do.
Checked<void> CommandText::add_filter(std::span<const std::string> values) {
    const std::string filter = fmt::format(" WHERE({})", values.size() == 1 ? values.front() : "");
    const auto tokens = admin::mqsc::tokenize(filter + " END");
    if (!tokens || tokens->size() != 2) {
        return bad_request("WHERE takes an attribute, an operator and a value: CURDEPTH GT 0.");
    }
    text_ += filter;
    return {};
}

}  // namespace quoin::rest
