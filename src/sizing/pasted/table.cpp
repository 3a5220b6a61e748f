#include "sizing/pasted/table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "document/quantities.hpp"
#include "sizing/pasted/entries.hpp"
#include "sizing/words.hpp"

namespace quoin::sizing::pasted {
namespace {

constexpr std::size_t most_rows = 20'000;
/// More than any machine in a vendor's report.
constexpr double incredible_cores = 500;

/// What a whole sheet shows of its way of writing numbers.
class Notation {
public:
    Notation(const std::vector<Entry>& entries, const Sheet& sheet) {
        for (const Entry& entry : entries) {
            for (const Figure& each : entry.figures) {
                learn_from(each);
            }
        }
        if (shows_point_ || shows_comma_ || has_doubtful_point_ == has_doubtful_comma_) {
            return;
        }
        // A table that writes 3430 does not group thousands, and one that needs no quotes
        // between commas has no decimal commas.
        const bool is_plain_csv = sheet.separator == ',' && !sheet.has_quotes;
        shows_point_ = has_doubtful_point_ && (has_ungrouped_thousands_ || is_plain_csv);
        shows_comma_ = has_doubtful_comma_ && has_ungrouped_thousands_;
    }

    [[nodiscard]] Result<double> value_of(const Numeral& number, std::string_view text) const {
        if (!number.is_ambiguous()) {
            return number.value();
        }
        if (shows_point_ != shows_comma_) {
            return shows_point_ ? *number.with_point : *number.with_comma;
        }
        return fail(fmt::format(
            "{} is ambiguous: it {}, {}", text, number.doubt(),
            shows_point_ ? "and the table mixes decimal points and decimal commas. Use one of them"
                         : "and no other figure shows whether it has a decimal mark or a thousands "
                           "separator. Add a 0 to its decimals, or take the separator out"));
    }

private:
    void learn_from(const Figure& each) {
        const Numeral& number = each.number;
        shows_point_ |= !number.with_comma;
        shows_comma_ |= !number.with_point;
        if (number.is_ambiguous()) {
            const bool has_comma = each.text.find(',') != std::string::npos;
            (has_comma ? has_doubtful_comma_ : has_doubtful_point_) = true;
        }
        has_ungrouped_thousands_ |=
            std::min(each.text.find_first_not_of("0123456789"), each.text.size()) > 3;
    }

    bool shows_point_ = false;
    bool shows_comma_ = false;
    bool has_doubtful_point_ = false;
    bool has_doubtful_comma_ = false;
    bool has_ungrouped_thousands_ = false;
};

Result<std::size_t> bytes_of(const WrittenSize& size, const Notation& notation) {
    // There are no fractions of a byte.
    const Result<double> number = size.unit == "b" && size.number.is_ambiguous()
                                      ? std::max(*size.number.with_point, *size.number.with_comma)
                                      : notation.value_of(size.number, "the size");
    auto bytes = number.and_then([&](double value) {
        return document::parse_size(figure(value, 6) + std::string{size.unit});
    });
    return bytes == std::size_t{0} ? fail("a size must be more than 0") : bytes;
}

/// A vendor works out CPU ms/msg as cores x 1000 x the busy share / rate. 0 if one is not known.
double implied_cores(const Measurement& half) {
    return half.busy_percent > 0 ? half.rate * half.cpu_ms / (10 * half.busy_percent) : 0;
}

/// With no cost if the row has nothing in that half.
Result<Measurement> read_half(const Entry& entry, bool is_persistent, const Notation& notation) {
    static constexpr std::array members{&Measurement::rate, &Measurement::busy_percent,
                                        &Measurement::cpu_ms};
    const std::string_view heading = is_persistent ? "Full Persistent" : "Non Persistent";
    Measurement half{
        .pattern = entry.title, .is_persistent = is_persistent, .system = entry.system};
    const Figure* cost = nullptr;
    for (const Figure& each : entry.figures) {
        if (each.column.is_persistent != is_persistent) {
            continue;
        }
        const auto value = notation.value_of(each.number, cited(each.text));
        if (!value) {
            return failure_of(value);
        }
        double& member = half.*members.at(static_cast<std::size_t>(each.column.quantity));
        if (member != 0) {
            return fail(fmt::format("two columns under {} hold the same quantity", heading));
        }
        member = *value;
        cost = each.column.quantity == Quantity::cost ? &each : cost;
    }
    if (half.busy_percent > 100.5) {
        return fail(fmt::format("{} cannot be % CPU busy: a column is missing or out of order",
                                figure(half.busy_percent)));
    }
    if (half.cpu_ms == 0 && (half.rate > 0 || half.busy_percent > 0)) {
        return fail(fmt::format("CPU ms/msg is missing under {}", heading));
    }
    if (cost != nullptr && cost->number.is_ambiguous() && half.cpu_ms >= 1000 &&
        implied_cores(half) > incredible_cores) {
        return fail(fmt::format(
            "{} is ambiguous: by the other figures' decimal mark it is {} CPU ms, which at that "
            "rate takes {} cores. Use one decimal mark throughout",
            cited(cost->text), figure(half.cpu_ms), figure(implied_cores(half), 0)));
    }
    return half;
}

/// Six numbers might be a size and five figures, or three figures that decimal commas have cut in
/// two. The halves of a real row were measured on the same cores.
bool is_credible(const std::vector<Measurement>& halves) {
    if (halves.size() < 2) {
        return true;
    }
    const double cores = implied_cores(halves[0]);
    return cores > 0 && std::abs(implied_cores(halves[1]) / cores - 1) < 0.25;
}

Result<std::vector<Measurement>> read_entry(const Entry& entry, const Notation& notation,
                                            char separator) {
    const auto size = entry.size ? bytes_of(*entry.size, notation) : Result<std::size_t>{0};
    if (!size) {
        return failure_of(size);
    }
    std::vector<Measurement> halves;
    for (const bool is_persistent : {false, true}) {
        auto half = read_half(entry, is_persistent, notation);
        if (!half) {
            return failure_of(half);
        }
        half->size = *size;
        if (half->cpu_ms > 0) {
            halves.push_back(std::move(*half));
        }
    }
    if (entry.has_headings || is_credible(halves)) {
        return halves;
    }
    const auto is_whole = [](const Figure& each) {
        return each.text.find_first_of(".,") == std::string::npos;
    };
    if (separator == ',' && std::ranges::all_of(entry.figures, is_whole)) {
        return fail(
            "the row is ambiguous: its commas may separate six figures, or be the decimal "
            "commas of three. Add headings, or save with semicolons or tabs");
    }
    if (!entry.size) {
        return fail(
            "the row is ambiguous: either its size or one of its figures is missing. Begin it with "
            "the size, such as 2kB");
    }
    return halves;
}

Result<std::vector<Measurement>> read_entries(const std::vector<Entry>& entries,
                                              const Sheet& sheet) {
    const Notation notation{entries, sheet};
    std::vector<Measurement> measurements;
    std::map<std::pair<Words, bool>, std::map<std::size_t, int>> lines_by_size;
    for (const Entry& entry : entries) {
        const auto halves = read_entry(entry, notation, sheet.separator);
        if (!halves) {
            return fail_at(entry.line, halves.error().message);
        }
        for (const Measurement& half : *halves) {
            auto& lines = lines_by_size[{words_of(half.pattern), half.is_persistent}];
            if (!lines.empty() && (half.size == 0 || lines.contains(0))) {
                return fail_at(half.size == 0 ? entry.line : lines[0],
                               "the row has no size, and is not the only one of its table");
            }
            if (const auto [earlier, is_new] = lines.emplace(half.size, entry.line); !is_new) {
                return fail_at(entry.line,
                               fmt::format("the size {} comes twice, here and on line {}. If a "
                                           "second table begins between them, give it a title",
                                           document::size_text(half.size), earlier->second));
            }
            measurements.push_back(half);
        }
    }
    return measurements;
}

/// For the tables that have none above them.
std::string system_of(const Sheet& sheet) {
    std::string text;
    for (const Row& row : sheet.rows) {
        text += row.text() + '\n';
    }
    return system_named_in(text);
}

}  // namespace

Result<Report> read_table(std::string_view utf8, const std::string& name) {
    if (utf8.starts_with("PK\3\4") || utf8.starts_with("\xD0\xCF\x11\xE0") ||
        utf8.starts_with("%PDF")) {
        return fail(name + " is a workbook or a document: save its table as CSV, or paste it");
    }
    if (std::ranges::count(utf8, '\n') > std::ptrdiff_t{most_rows}) {
        return fail(fmt::format("{} has more than {} lines", name, most_rows));
    }
    const Sheet sheet = split_into_cells(utf8);
    auto measurements = find_entries(sheet).and_then(
        [&](const std::vector<Entry>& entries) { return read_entries(entries, sheet); });
    if (!measurements) {
        return fail(fmt::format("{}:{}", name, measurements.error().message));
    }
    if (measurements->empty()) {
        return fail(name +
                    " has no row of figures. A row has a size, such as 2kB, and then rate, % CPU "
                    "busy and CPU ms/msg, under Non Persistent and again under Full Persistent");
    }
    return Report{.machine = {.system = system_of(sheet)},
                  .measurements = std::move(*measurements)};
}

}  // namespace quoin::sizing::pasted
