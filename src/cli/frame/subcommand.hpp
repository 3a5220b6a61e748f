// What a subcommand tells the frame: its name, its options and its help. The frame parses the
// command line into the subcommand's own members, and then runs it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace quoin::cli {

/// A whole number, and the values that are accepted for it.
struct Number {
    std::optional<std::int64_t>* value;
    std::int64_t least;
    std::int64_t most;
};

/// Where a parsed value goes. A bool makes a flag, and a vector takes any number of values. What
/// is not given is left as it was.
using Target = std::variant<bool*, std::string*, std::optional<std::string>*,
                            std::vector<std::string>*, Number>;

enum class Presence : bool { optional, required };

struct Option {
    /// `--port`, `-m,--manager` or IBM's `-lf`. Without a dash, such as `NAME`, it is positional.
    std::string_view name;
    Target target;
    std::string_view help;
    /// What the help calls an option's value, such as `FILE`.
    std::string_view value_name = {};
    Presence presence = Presence::optional;
};

enum class Syntax : std::uint8_t {
    /// Two dashes before a word.
    quoin,
    /// One of IBM's control commands: one dash before a word, and a program name of its own.
    ibm,
};

struct Usage {
    /// It may have two words, such as `flow run`, if the first is an earlier subcommand.
    std::string_view name;
    /// One line, for the list of subcommands.
    std::string_view summary;
    std::vector<Option> options = {};
    /// Printed as it is, after the options: examples and exit codes.
    std::string_view details = {};
    Syntax syntax = Syntax::quoin;
    /// The exit code for a command line that is not understood.
    int misuse_code = 2;
    /// For IBM's syntax: takes the words such as `+get` and `-put`. Flags then have one letter.
    std::vector<std::string>* signed_words = nullptr;
};

class Subcommand {
public:
    virtual ~Subcommand() = default;

    /// The options point into this object. Called once, whether or not it will be run.
    virtual Usage usage() = 0;

    /// Returns the exit code.
    virtual int run() = 0;
};

}  // namespace quoin::cli
