// The only file that includes CLI11, which is slow to compile.
#include <string>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include "cli/frame/syntax.hpp"

namespace quoin::cli {
namespace {

constexpr int misuse_code = 2;
constexpr int most_values = CLI::detail::expected_max_vector_size;

/// Adds one option, whatever its type of target.
struct OptionAdder {
    CLI::App& command;
    std::string name;
    std::string help;

    CLI::Option* operator()(bool* flag) const {
        return command.add_flag_callback(name, [flag] { *flag = true; }, help);
    }

    template <typename Text>
    CLI::Option* operator()(Text* text) const {
        return with_one_value([text](const std::string& value) { *text = value; });
    }

    CLI::Option* operator()(std::vector<std::string>* texts) const {
        const auto store = [texts](const CLI::results_t& values) {
            *texts = values;
            return true;
        };
        // A named option takes one value each time, so that it cannot swallow a positional one.
        // CLI11's own kind of list is avoided because it would split the text `[1,2]` in two.
        const int count = name.starts_with('-') ? 1 : most_values;
        return command.add_option(name, store, help)
            ->expected(count, count)
            ->allow_extra_args(false)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }

    CLI::Option* operator()(Number number) const {
        return with_one_value([number, option = name](const std::string& text) {
            const auto value = parse_number(text, number);
            if (!value) {
                throw CLI::ValidationError(option, value.error().message);
            }
            *number.value = *value;
        });
    }

    template <typename Store>
    CLI::Option* with_one_value(const Store& store) const {
        const auto store_first = [store](const CLI::results_t& values) {
            store(values.front());
            return true;
        };
        return command.add_option(name, store_first, help);
    }
};

/// The command of a name such as `serve` or `flow run`, whose first word has been declared before.
CLI::App* add_command(CLI::App& program, const Usage& usage) {
    const std::size_t blank = usage.name.find(' ');
    CLI::App* parent = blank == std::string_view::npos
                           ? &program
                           : program.get_subcommand(std::string{usage.name.substr(0, blank)});
    return parent->add_subcommand(std::string{usage.name.substr(blank + 1)},
                                  std::string{usage.summary});
}

/// The words of the innermost command that was given, each after a blank.
std::string chosen_words(const CLI::App& command) {
    const auto chosen = command.get_subcommands();
    return chosen.empty() ? "" : ' ' + chosen.front()->get_name() + chosen_words(*chosen.front());
}

void declare(CLI::App& program, const Usage& usage) {
    CLI::App* command = add_command(program, usage);
    if (usage.syntax == Syntax::ibm) {
        command->group("IBM's control commands, also installed under their own names");
        return;
    }
    command->footer(std::string{usage.details});
    for (const Option& option : usage.options) {
        const OptionAdder adder{*command, std::string{option.name}, std::string{option.help}};
        std::visit(adder, option.target)
            ->type_name(std::string{option.value_name})
            ->required(option.presence == Presence::required);
    }
}

int report_misuse(const CLI::App& program, std::string_view problem) {
    fmt::print(stderr, "quoin{0}: {1}\nTry 'quoin{0} --help'.\n", chosen_words(program), problem);
    return misuse_code;
}

}  // namespace

int run_with_quoin_syntax(std::span<const Entry> entries, std::span<char*> arguments) {
    CLI::App program{"Quoin, a message queue manager for programs written for IBM MQ.", "quoin"};
    program.set_version_flag("--version", "quoin " QUOIN_VERSION, "Print the version and exit");
    program.require_subcommand(0, 1);
    for (const Entry& entry : entries) {
        declare(program, entry.usage);
    }
    program.footer(
        "'quoin SUBCOMMAND --help' describes each one. To begin: quoin serve QM1 --dev\n"
        "Data lives under $QUOIN_DATA, or else $XDG_DATA_HOME/quoin or ~/.local/share/quoin.");
    try {
        program.parse(static_cast<int>(arguments.size()), arguments.data());
    } catch (const CLI::Success& request) {
        return program.exit(request);
    } catch (const CLI::ParseError& error) {
        return report_misuse(program, error.what());
    }
    const std::string words = chosen_words(program);
    for (const Entry& entry : entries) {
        if (entry.usage.syntax == Syntax::quoin && words == ' ' + std::string{entry.usage.name}) {
            return entry.subcommand->run();
        }
    }
    fmt::print(stderr, "{}", program.help());
    return misuse_code;
}

}  // namespace quoin::cli
