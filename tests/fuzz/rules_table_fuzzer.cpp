// uses: dlq
// Any bytes give rules or faults that have a place, and the same ones however they were saved. Any
// bytes are a dead letter or are not.
#include <algorithm>
#include <cstdint>
#include <string>

#include "base/invariant.hpp"
#include "dlq/rules_table.hpp"

namespace {

using namespace quoin;

/// UTF-16 with a mark, and a blank before each CRLF.
std::string as_windows_saves(std::string_view ascii) {
    std::string saved = "\xFF\xFE";
    for (const char letter : ascii) {
        for (const char each : letter == '\n' ? " \r\n" : std::string(1, letter)) {
            saved += {each, '\0'};
        }
    }
    return saved;
}

void try_on_a_letter(const dlq::RulesTable& table, std::string_view bytes) {
    MQMD descriptor = {MQMD_DEFAULT};
    pad_into(descriptor.Format, MQFMT_DEAD_LETTER_HEADER);
    pad_into(descriptor.ReplyToQ, bytes);
    const std::string data = std::string{"DLH \1\0\0\0", 8}.append(bytes);
    const auto letter = dlq::read_letter(descriptor, std::as_bytes(std::span{data}));
    invariant(letter.has_value() == (data.size() >= sizeof(MQDLH)), "a whole header is read");
    for (const dlq::Rule& rule : table.rules) {
        const bool is_for_all = rule.patterns.empty() && rule.numbers.empty();
        invariant(rule.is_for(letter.value_or(dlq::Letter{})) || !is_for_all,
                  "an action alone is for every letter");
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes{reinterpret_cast<const char*>(data), size};
    const auto table = dlq::read_rules_table(bytes);
    if (table) {
        invariant(!table->rules.empty(), "a table has a rule");
        try_on_a_letter(*table, bytes);
    } else {
        invariant(!table.error().empty(), "a refusal has a cause");
        for (const dlq::Fault& fault : table.error()) {
            invariant(fault.place.line > 0 && fault.place.column > 0, "a fault has a place");
        }
    }
    const auto is_plain = [](char letter) {
        return letter == '\n' || (letter >= ' ' && letter <= '~');
    };
    if (std::ranges::all_of(bytes, is_plain)) {
        const auto again = dlq::read_rules_table(as_windows_saves(bytes));
        invariant(table ? again && *again == *table : !again, "the way of saving does not matter");
    }
    return 0;
}
