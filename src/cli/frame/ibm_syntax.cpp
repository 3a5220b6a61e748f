// IBM's flags are words after one dash, such as `-lf 4096`, which CLI11 cannot read.
#include <getopt.h>

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "cli/frame/syntax.hpp"

namespace quoin::cli {
namespace {

bool is_positional(const Option& option) {
    return !option.name.starts_with('-');
}

bool takes_value(const Option& option) {
    return !std::holds_alternative<bool*>(option.target);
}

struct Assigner {
    std::string_view text;

    Result<void> operator()(bool* flag) const {
        *flag = true;
        return {};
    }
    template <typename Text>
    Result<void> operator()(Text* target) const {
        *target = text;
        return {};
    }
    Result<void> operator()(std::vector<std::string>* texts) const {
        texts->emplace_back(text);
        return {};
    }
    Result<void> operator()(const Number& number) const {
        return parse_number(text, number).map([&](std::int64_t value) { *number.value = value; });
    }
};

Result<void> assign(const Option& option, const char* text) {
    const auto assigned = std::visit(Assigner{text == nullptr ? "" : text}, option.target);
    return assigned ? assigned : fail(fmt::format("{}: {}", option.name, assigned.error().message));
}

/// A usage's flags in the form that getopt reads.
class FlagTable {
public:
    explicit FlagTable(const Usage& usage) {
        for (const Option& flag : usage.options) {
            if (!is_positional(flag)) {
                flags_.push_back(&flag);
                words_.emplace_back(flag.name.substr(1));
            }
        }
        for (std::size_t index = 0; index < flags_.size(); ++index) {
            const bool has_value = takes_value(*flags_[index]);
            table_.push_back({words_[index].c_str(), has_value ? required_argument : no_argument,
                              nullptr, first_word + static_cast<int>(index)});
            if (words_[index].size() == 1) {  // So that `-mQM1` works too.
                letters_ += words_[index] + (has_value ? ":" : "");
            }
        }
        table_.push_back({});
    }

    /// Null after the last flag.
    Result<const Option*> next(std::span<char*> arguments) const {
        // NOLINTNEXTLINE(concurrency-mt-unsafe): no thread has been started yet.
        const int found = getopt_long_only(static_cast<int>(arguments.size()), arguments.data(),
                                           letters_.c_str(), table_.data(), nullptr);
        if (found == -1) {
            return nullptr;
        }
        const auto typed = [&](int back) -> std::string_view {
            return arguments[static_cast<std::size_t>(std::max(optind - back, 1))];
        };
        if (found == ':') {
            return fail(fmt::format("{} needs a value", typed(1)));
        }
        if (found == '?') {
            return optopt > 0 && optopt < first_word
                       ? fail(fmt::format("-{} is not one of its flags", static_cast<char>(optopt)))
                       : fail(fmt::format("{} is not one of its flags", typed(1)));
        }
        if (found < first_word) {
            const auto word = std::ranges::find(words_, std::string{static_cast<char>(found)});
            return flags_[static_cast<std::size_t>(word - words_.begin())];
        }
        // getopt takes any prefix of a word, which would turn a flag that we lack into another.
        const Option* flag = flags_[static_cast<std::size_t>(found - first_word)];
        const bool value_is_apart = takes_value(*flag) && optarg == typed(1).data();
        const std::string_view word = typed(value_is_apart ? 2 : 1);
        if (word.find(flag->name) == std::string_view::npos) {
            return fail(fmt::format("{} is not one of its flags", word));
        }
        return flag;
    }

private:
    static constexpr int first_word = 256;

    std::vector<const Option*> flags_;
    std::vector<std::string> words_;
    std::vector<::option> table_;
    std::string letters_ = ":";
};

Result<void> read_positionals(const Usage& usage, std::span<char*> rest) {
    for (const Option& option : usage.options) {
        if (!is_positional(option)) {
            continue;
        }
        if (rest.empty() && option.presence == Presence::required) {
            return fail(fmt::format("{} is missing", option.name));
        }
        if (!rest.empty()) {
            if (auto assigned = assign(option, rest.front()); !assigned) {
                return assigned;
            }
            rest = rest.subspan(1);
        }
    }
    return rest.empty() ? Result<void>{} : fail(fmt::format("'{}' was not expected", rest.front()));
}

/// Returns the arguments that are left. getopt would read `-putt` as `-p utt`.
std::vector<char*> take_signed_words(const Usage& usage, std::span<char*> arguments) {
    std::vector<char*> rest;
    bool is_value = false;
    for (char* const argument : arguments) {
        const std::string_view word = argument;
        if (usage.signed_words != nullptr && !is_value && word.size() > 2 &&
            (word.starts_with('+') || word.starts_with('-'))) {
            usage.signed_words->emplace_back(word);
            continue;
        }
        rest.push_back(argument);
        const auto flag = std::ranges::find(usage.options, word, &Option::name);
        is_value = !is_value && flag != usage.options.end() && takes_value(*flag);
    }
    return rest;
}

Result<void> read_arguments(const Usage& usage, std::span<char*> given) {
    std::vector<char*> rest = take_signed_words(usage, given);
    const std::span<char*> arguments{rest};
    const FlagTable flags{usage};
    for (;;) {
        const auto flag = flags.next(arguments);
        if (!flag) {
            return failure_of(flag);
        }
        if (*flag == nullptr) {
            return read_positionals(usage, arguments.subspan(static_cast<std::size_t>(optind)));
        }
        if (auto assigned = assign(**flag, optarg); !assigned) {
            return assigned;
        }
    }
}

std::string spelling(const Option& option) {
    return option.value_name.empty() ? std::string{option.name}
                                     : fmt::format("{} {}", option.name, option.value_name);
}

std::string synopsis(const Usage& usage) {
    constexpr std::size_t width = 80;
    std::string text;
    std::string line = fmt::format("Usage: {}", usage.name);
    const std::size_t indent = line.size();
    for (const Option& option : usage.options) {
        const std::string word = option.presence == Presence::required
                                     ? spelling(option)
                                     : fmt::format("[{}]", spelling(option));
        if (line.size() + word.size() >= width) {
            text += std::exchange(line, std::string(indent, ' ')) + '\n';
        }
        line += ' ' + word;
    }
    return text + line;
}

void print_help(const Usage& usage) {
    fmt::print("{}\n{}\n\n", usage.summary, synopsis(usage));
    for (const Option& option : usage.options) {
        fmt::print("  {:<16} {}\n", spelling(option), option.help);
    }
    if (!usage.details.empty()) {
        fmt::print("\n{}\n", usage.details);
    }
}

}  // namespace

int run_with_ibm_syntax(const Entry& entry, std::span<char*> arguments) {
    const auto asks_for_help = [](std::string_view word) {
        return word == "--help" || word == "-?" || word == "?";
    };
    if (std::ranges::any_of(arguments.subspan(1), asks_for_help)) {
        print_help(entry.usage);
        return 0;
    }
    if (const auto read = read_arguments(entry.usage, arguments); !read) {
        fmt::print(stderr, "{}: {}\n{}\n", entry.usage.name, read.error().message,
                   synopsis(entry.usage));
        return entry.usage.misuse_code;
    }
    return entry.subcommand->run();
}

}  // namespace quoin::cli
