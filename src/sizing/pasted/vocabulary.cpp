#include "sizing/pasted/vocabulary.hpp"

#include <algorithm>

#include "sizing/pasted/cells.hpp"

namespace quoin::sizing::pasted {
namespace {

bool is_foreign_unit(const std::string& word) {
    static const Words units = words_of(
        "min mins minute minutes h hr hour hours day gb gib bits thousand thousands 000 1000");
    return std::ranges::count(units, word) > 0 || is_fine_time(word);
}

bool is_seconds(const std::string& word) {
    return has_any({word}, {"s", "sec", "secs", "second", "seconds"});
}

}  // namespace

bool is_heading_word(const std::string& word) {
    static const Words vocabulary = words_of(
        "% busy case cost cpu flow fp full fully in message messages milliseconds ms msec msg msgs "
        "name non nonpersistent not np pattern per persistent rate throughput use utilisation "
        "utilization");
    return std::ranges::count(vocabulary, word) > 0 || !size_unit(word).empty() ||
           is_size_word(word) || is_seconds(word) || is_foreign_unit(word);
}

Words other_words(Words words) {
    std::erase_if(words, is_heading_word);
    return words;
}

bool is_size_word(const std::string& word) {
    return has_any({word}, {"size", "msgsize", "messagesize", "payload", "body", "length"});
}

bool is_fine_time(const std::string& word) {
    return word.starts_with("microsec") || word.starts_with("nanosec") ||
           has_any({word}, {"us", "\u00B5s", "\u03BCs", "\xB5s", "usec", "usecs", "micros", "ns"});
}

std::vector<bool> halves_in(const Words& words) {
    std::vector<bool> halves;
    for (std::size_t place = 0; place < words.size(); ++place) {
        const std::string& word = words[place];
        if (word != "np" && word != "fp" && word.find("persist") == std::string::npos) {
            continue;
        }
        halves.push_back(
            !word.starts_with('n') &&
            (place == 0 || !has_any({words[place - 1]}, {"non", "not", "no", "without"})) &&
            (place + 1 == words.size() || !has_any({words[place + 1]}, {"no", "false", "off"})));
    }
    return halves;
}

std::optional<Quantity> quantity_in(const Words& words) {
    if (has_any(words, {"latency", "response", "elapsed", "memory"})) {
        return std::nullopt;
    }
    if (has_any(words, {"ms", "msec", "cpums", "cpumsmsg", "milliseconds", "cost"}) ||
        std::ranges::any_of(words, is_fine_time) ||
        (has_any(words, {"cpu"}) && !has_any(words, {"%", "busy", "rate"}) &&
         std::ranges::any_of(words, is_seconds))) {
        return Quantity::cost;
    }
    if (has_any(words, {"%", "busy", "cpubusy", "percent", "utilisation", "utilization"})) {
        return Quantity::busy;
    }
    if (has_any(words, {"rate", "messagerate", "throughput", "tps", "s", "sec", "second"})) {
        return Quantity::rate;
    }
    return std::nullopt;
}

std::string foreign_unit_in(const Words& words) {
    std::string previous;
    for (const std::string& word : words) {
        if (is_foreign_unit(word)) {
            return word;
        }
        // Seconds of CPU, bytes a second, thousands of messages, and a cost for each kB.
        if ((is_seconds(word) && has_any({previous}, {"cpu", "cost", "time"})) ||
            (is_seconds(word) && !size_unit(previous).empty()) ||
            (has_any({word}, {"msg", "msgs"}) && has_any({previous}, {"k", "seconds"})) ||
            (!size_unit(word).empty() && has_any({previous}, {"ms", "msgs"}))) {
            return previous.append(" ").append(word);
        }
        previous = word == "in" || word == "per" ? previous : word;
    }
    return words.size() == 2 && is_seconds(words[0]) && words[1] == "msg" ? "s/msg" : "";
}

std::string_view size_unit_in(const Words& words) {
    // Past the first figure's heading, a unit may be that of some other column.
    bool may_be_size = true;
    bool follows_size = false;
    const bool has_other_columns = !other_words(words).empty();
    for (const std::string& word : words) {
        if (!size_unit(word).empty() && (follows_size || (may_be_size && word.size() > 1))) {
            return size_unit(word);
        }
        follows_size = is_size_word(word) || (follows_size && word == "in");
        may_be_size = may_be_size && !(has_other_columns && quantity_in({word}));
    }
    return "";
}

}  // namespace quoin::sizing::pasted
