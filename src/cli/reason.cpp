// `quoin reason`: what a reason code means, and what usually cures it.
#include <algorithm>
#include <charconv>

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"

namespace quoin::cli {
namespace {

struct Code {
    std::int32_t number;
    std::string_view name;
    /// These two are empty for a code that is known only by name.
    std::string_view meaning;
    std::string_view cure;
};

#include "spec/reason_advice.inc"

using Codes = std::vector<const Code*>;

template <typename Predicate>
Codes codes_where(Predicate wanted) {
    Codes found;
    for (const Code& code : codes) {
        if (wanted(code)) {
            found.push_back(&code);
        }
    }
    return found;
}

Codes codes_numbered(std::string_view digits, int base) {
    std::int32_t number = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, number, base);
    if (error != std::errc{} || stop != end) {
        return {};
    }
    return codes_where([&](const Code& code) { return code.number == number; });
}

/// Logs and traces spell a code in many ways. `typed` is in upper case.
Codes codes_spelled(std::string_view typed) {
    if (typed.starts_with("0X")) {
        return codes_numbered(typed.substr(2), 16);
    }
    if (typed.size() > 3 && typed.starts_with("X'") && typed.ends_with('\'')) {
        return codes_numbered(typed.substr(2, typed.size() - 3), 16);
    }
    for (Codes found : {codes_numbered(typed.substr(typed.starts_with("RC") ? 2 : 0), 10),
                        codes_numbered(typed, 16)}) {
        if (!found.empty()) {
            return found;
        }
    }
    return codes_where([&](const Code& code) {
        return code.name == typed || code.name.substr(code.name.find('_') + 1) == typed;
    });
}

std::string heading(const Code& code) {
    return fmt::format("{0} (0x{0:04X}) {1}\n", code.number, code.name);
}

std::string paragraph(std::string_view text) {
    constexpr std::size_t width = 78;
    std::string lines;
    while (!text.empty()) {
        const std::size_t end = text.size() <= width ? text.size() : text.rfind(' ', width);
        lines += fmt::format("  {}\n", text.substr(0, end));
        text.remove_prefix(end < text.size() ? end + 1 : text.size());
    }
    return lines;
}

std::string explain(const Code& code) {
    if (code.meaning.empty()) {
        return heading(code) + paragraph("Quoin has no notes on this code.");
    }
    return heading(code) + paragraph(code.meaning) +
           (code.cure.empty() ? "" : "What to try:\n" + paragraph(code.cure));
}

class ExplainReason final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "reason",
            .summary = "Explain a reason code and its usual cures",
            .options =
                {{"CODE", &typed_, "A number, a name, or part of a name", {}, Presence::required}},
            .details = R"(Examples:
  quoin reason 2033
  quoin reason 0x7F1
  quoin reason MQRC_Q_FULL
  quoin reason inhibited

Exit codes: 0 found, 1 no such code, 2 bad command line.)"};
    }

    int run() override {
        std::string typed = absl::AsciiStrToUpper(absl::StripAsciiWhitespace(typed_));
        std::ranges::replace(typed, ' ', '_');
        Codes found = codes_spelled(typed);
        if (!found.empty()) {
            fmt::print("{}", explain(*found.front()));
            return 0;
        }
        if (typed.find_first_not_of("0123456789") != std::string::npos) {
            found = codes_where(
                [&](const Code& code) { return code.name.find(typed) != std::string_view::npos; });
        }
        for (const Code* code : found) {
            fmt::print("{}", found.size() == 1 ? explain(*code) : heading(*code));
        }
        return found.empty() ? complain("reason", {fmt::format("no reason code is '{}'", typed_)})
                             : 0;
    }

private:
    std::string typed_;
};

}  // namespace

std::unique_ptr<Subcommand> make_reason() {
    return std::make_unique<ExplainReason>();
}

}  // namespace quoin::cli
