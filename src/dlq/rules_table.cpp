#include "dlq/rules_table.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include <fmt/core.h>

#include "base/spelling.hpp"
#include "dlq/values.hpp"

namespace quoin::dlq {
namespace {

constexpr auto control_keywords =
    std::to_array<std::string_view>({"INPUTQ", "INPUTQM", "RETRYINT", "WAIT"});

constexpr auto rule_keywords = std::to_array<std::string_view>(
    {"ACTION", "APPLIDAT", "APPLNAME", "APPLTYPE", "DESTQ", "DESTQM", "FEEDBACK", "FORMAT", "FWDQ",
     "FWDQM", "HEADER", "MSGTYPE", "PERSIST", "PUTAUT", "REASON", "REPLYQ", "REPLYQM", "RETRY",
     "USERID"});

bool is_among(std::span<const std::string_view> keywords, const Item& item) {
    return std::ranges::find(keywords, item.keyword) != keywords.end();
}

bool is_control_data(const Entry& entry) {
    const auto has = [&](std::span<const std::string_view> keywords) {
        return std::ranges::any_of(entry.items,
                                   [&](const Item& item) { return is_among(keywords, item); });
    };
    return has(control_keywords) && !has(rule_keywords);
}

std::string why_misplaced(const Item& item) {
    if (is_among(control_keywords, item)) {
        return fmt::format(
            "{} is control data, which must be the first entry and have no rule in "
            "it; a + at the end of a line continues an entry",
            item.keyword);
    }
    std::vector<std::string_view> all{rule_keywords.begin(), rule_keywords.end()};
    std::ranges::copy(control_keywords, std::back_inserter(all));
    return fmt::format("{:.48} is not a keyword. Did you mean {}?", item.keyword,
                       nearest_word(item.keyword, all));
}

/// An entry's items by keyword, which notes each fault that is met in reading them.
class Items {
public:
    Items(const Entry& entry, std::span<const std::string_view> keywords,
          std::vector<Fault>& faults)
        : entry_(entry), faults_(faults), has_gaps_(entry.has_gaps) {
        for (const Item& item : entry.items) {
            if (!is_among(keywords, item)) {
                has_gaps_ = true;
                faults_.push_back({item.place, why_misplaced(item)});
            } else if (!by_keyword_.emplace(item.keyword, &item).second) {
                faults_.push_back({item.place, item.keyword + " is given twice"});
            }
        }
    }

    /// Calls `read` with the item, if there is one. Says whether that succeeded.
    bool with(std::string_view keyword, auto read) {
        const Item* item = find(keyword);
        if (item == nullptr) {
            return false;
        }
        const Result<void> result = read(*item);
        if (!result) {
            faults_.push_back({item->value_place, result.error().message});
        }
        return result.has_value();
    }

    /// A gap may be where the keyword was meant to be, and is a fault already.
    void require(std::string_view keyword, std::string_view cause) {
        if (find(keyword) == nullptr && !has_gaps_) {
            faults_.push_back({entry_.place, std::string{cause}});
        }
    }

    void forbid(std::string_view keyword, std::string_view cause) {
        if (const Item* item = find(keyword)) {
            faults_.push_back({item->place, fmt::format("{} {}", keyword, cause)});
        }
    }

private:
    [[nodiscard]] const Item* find(std::string_view keyword) const {
        const auto found = by_keyword_.find(keyword);
        return found == by_keyword_.end() ? nullptr : found->second;
    }

    const Entry& entry_;
    std::vector<Fault>& faults_;
    std::map<std::string_view, const Item*> by_keyword_;
    bool has_gaps_;
};

template <typename T>
auto into(T& target) {
    return [&target](auto value) { target = T{std::move(value)}; };
}

Result<std::optional<std::chrono::seconds>> wait_of(const Item& item) {
    if (const Result<std::int32_t> seconds = number_of(item, 0)) {
        return std::chrono::seconds{*seconds};
    }
    return choice_of(item, {"YES", "NO", "a number of seconds"}).map([](std::size_t choice) {
        return choice == 0 ? std::nullopt : std::optional{std::chrono::seconds{0}};
    });
}

void read_control_data(Items items, RulesTable& table) {
    items.with("INPUTQ",
               [&](const Item& item) { return object_name_of(item).map(into(table.queue)); });
    items.with("INPUTQM", [&](const Item& item) {
        return object_name_of(item).map(into(table.queue_manager));
    });
    items.with("RETRYINT", [&](const Item& item) {
        return number_of(item, 0).map(into(table.retry_interval));
    });
    items.with("WAIT", [&](const Item& item) { return wait_of(item).map(into(table.wait)); });
}

void read_patterns(Items& items, Rule& rule) {
    const auto text = [&](std::string_view keyword, std::string Letter::* field,
                          std::size_t width) {
        items.with(keyword, [&](const Item& item) {
            return pattern_of(item, width).map([&](std::string pattern) {
                rule.patterns.push_back({field, std::move(pattern)});
            });
        });
    };
    text("APPLIDAT", &Letter::application_data, MQ_APPL_IDENTITY_DATA_LENGTH);
    text("APPLNAME", &Letter::application_name, MQ_PUT_APPL_NAME_LENGTH);
    text("DESTQ", &Letter::destination_queue, MQ_Q_NAME_LENGTH);
    text("DESTQM", &Letter::destination_queue_manager, MQ_Q_MGR_NAME_LENGTH);
    text("FORMAT", &Letter::format, MQ_FORMAT_LENGTH);
    text("REPLYQ", &Letter::reply_queue, MQ_Q_NAME_LENGTH);
    text("REPLYQM", &Letter::reply_queue_manager, MQ_Q_MGR_NAME_LENGTH);
    text("USERID", &Letter::user, MQ_USER_ID_LENGTH);
}

void read_numbers(Items& items, Rule& rule) {
    const auto number = [&](std::string_view keyword, std::int32_t Letter::* field,
                            std::initializer_list<std::string_view> prefixes) {
        items.with(keyword, [&](const Item& item) -> Result<void> {
            if (item.value == "*") {
                return {};
            }
            return constant_of(item, prefixes).map([&](std::int32_t wanted) {
                rule.numbers.push_back({field, wanted});
            });
        });
    };
    number("APPLTYPE", &Letter::application_type, {"MQAT_"});
    number("FEEDBACK", &Letter::feedback, {"MQFB_", "MQRC_", "MQRCCF_"});
    number("MSGTYPE", &Letter::type, {"MQMT_"});
    number("PERSIST", &Letter::persistence, {"MQPER_"});
    number("REASON", &Letter::reason, {"MQRC_", "MQFB_", "MQRCCF_"});
}

/// `suffix` follows &DEST or &REPLY, for a name that is to come from the letter.
Result<Name> target_of(const Item& item, std::string_view suffix,
                       std::array<std::string Letter::*, 2> fields) {
    if (!item.value.starts_with('&')) {
        return object_name_of(item).map([](std::string name) { return Name{std::move(name)}; });
    }
    return choice_of(item, {fmt::format("&DEST{}", suffix), fmt::format("&REPLY{}", suffix)})
        .map([&](std::size_t choice) { return Name{.field = fields.at(choice)}; });
}

void read_forwarding(Items& items, Rule& rule) {
    items.with("FWDQ", [&](const Item& item) -> Result<void> {
        if (item.value.empty()) {
            return fail("FWDQ cannot be blank");
        }
        return target_of(item, "Q", {&Letter::destination_queue, &Letter::reply_queue})
            .map(into(rule.queue));
    });
    items.with("FWDQM", [&](const Item& item) {
        return target_of(item, "QM",
                         {&Letter::destination_queue_manager, &Letter::reply_queue_manager})
            .map(into(rule.queue_manager));
    });
    items.with("HEADER", [&](const Item& item) {
        return choice_of(item, {"YES", "NO"}).map([&](auto word) {
            rule.keeps_header = word == 0;
        });
    });
}

void read_action(Items& items, Rule& rule) {
    items.with("RETRY",
               [&](const Item& item) { return number_of(item, 1).map(into(rule.attempts)); });
    items.with("PUTAUT", [&](const Item& item) {
        return choice_of(item, {"DEF", "CTX"}).map([&](auto word) {
            rule.puts_as_sender = word == 1;
        });
    });
    items.require("ACTION", "the rule has no ACTION; a + at the end of a line continues a rule");
    const bool has_action = items.with("ACTION", [&](const Item& item) {
        return choice_of(item, {"DISCARD", "IGNORE", "RETRY", "FWD"}).map([&](auto word) {
            rule.action = static_cast<Action>(word);
        });
    });
    if (!has_action || rule.action == Action::forward) {
        read_forwarding(items, rule);
    } else {
        for (const std::string_view keyword : {"FWDQ", "FWDQM", "HEADER"}) {
            items.forbid(keyword, "goes only with ACTION(FWD)");
        }
    }
    if (rule.action == Action::forward) {
        items.require("FWDQ", "ACTION(FWD) needs a FWDQ");
    } else if (rule.action == Action::retry) {
        rule.queue.field = &Letter::destination_queue;
        rule.queue_manager.field = &Letter::destination_queue_manager;
        rule.keeps_header = false;
    }
}

Rule read_rule(const Entry& entry, std::vector<Fault>& faults) {
    Items items{entry, rule_keywords, faults};
    Rule rule{.line = entry.place.line};
    read_patterns(items, rule);
    read_numbers(items, rule);
    read_action(items, rule);
    return rule;
}

}  // namespace

tl::expected<RulesTable, std::vector<Fault>> read_rules_table(std::string_view bytes) {
    std::vector<Fault> faults;
    const std::vector<Entry> entries = read_entries(bytes, faults);
    RulesTable table;
    for (const Entry& entry : entries) {
        if (&entry == &entries.front() && is_control_data(entry)) {
            read_control_data({entry, control_keywords, faults}, table);
        } else {
            table.rules.push_back(read_rule(entry, faults));
        }
    }
    if (table.rules.empty()) {
        faults.push_back({entries.empty() ? Place{} : entries.back().place,
                          "the table has no rule, such as ACTION(RETRY)"});
    }
    if (faults.empty()) {
        return table;
    }
    std::ranges::sort(faults, {},
                      [](const Fault& fault) { return std::tie(fault.place, fault.cause); });
    return tl::unexpected{std::move(faults)};
}

}  // namespace quoin::dlq
