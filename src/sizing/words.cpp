#include "sizing/words.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <absl/strings/ascii.h>

namespace quoin::sizing {

Words words_of(std::string_view text) {
    Words words;
    bool is_in_word = false;
    for (const char letter : text) {
        const bool belongs = absl::ascii_isalnum(letter) || (letter & 0x80) != 0;
        if (letter == '%' || (belongs && !is_in_word)) {
            words.emplace_back();
        }
        if (letter == '%' || belongs) {
            words.back() += absl::ascii_tolower(letter);
        }
        is_in_word = belongs;
    }
    return words;
}

bool has_any(const Words& words, std::initializer_list<std::string_view> wanted) {
    return std::ranges::find_first_of(words, wanted) != words.end();
}

bool has_phrase(const Words& whole, const Words& part) {
    return !std::ranges::search(whole, part).empty();
}

std::string system_named_in(std::string_view text) {
    using Alias = std::pair<std::string_view, std::string_view>;
    static constexpr std::array aliases{
        Alias{"zlinux", "Linux on Z"}, Alias{"linux on z", "Linux on Z"},
        Alias{"linux", "Linux"},       Alias{"xlinux", "Linux"},
        Alias{"debian", "Linux"},      Alias{"ubuntu", "Linux"},
        Alias{"rhel", "Linux"},        Alias{"red hat", "Linux"},
        Alias{"suse", "Linux"},        Alias{"sles", "Linux"},
        Alias{"centos", "Linux"},      Alias{"aix", "AIX"},
        Alias{"windows", "Windows"},   Alias{"solaris", "Solaris"},
        Alias{"sunos", "Solaris"},     Alias{"hp ux", "HP-UX"},
        Alias{"z os", "z/OS"},         Alias{"zos", "z/OS"},
        Alias{"macos", "macOS"},       Alias{"darwin", "macOS"},
        Alias{"redhat", "Linux"},      Alias{"rocky", "Linux"},
        Alias{"fedora", "Linux"},      Alias{"alma", "Linux"},
        Alias{"almalinux", "Linux"},   Alias{"opensuse", "Linux"},
        Alias{"alpine", "Linux"},      Alias{"hpux", "HP-UX"}};
    Words words = words_of(text);
    for (std::string& word : words) {
        word.erase(word.find_last_not_of("0123456789") + 1);  // As in RHEL9.
    }
    std::string found;
    for (const auto& [alias, system] : aliases) {
        if (has_phrase(words, words_of(alias)) && found.find(system) == std::string::npos) {
            found += found.empty() ? "" : " and ";
            found += system;
        }
    }
    return found;
}

bool is_same_system(std::string_view left, std::string_view right) {
    const std::string system = system_named_in(left);
    return system.empty() ? words_of(left) == words_of(right) : system == system_named_in(right);
}

}  // namespace quoin::sizing
