#include "cli/terminal/line_editor.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <cstring>
#include <memory>

#include <editline/readline.h>

namespace quoin::cli {
namespace {

void* library() {
    static void* const handle = dlopen("libedit.so.2", RTLD_NOW | RTLD_LOCAL);
    return handle;
}

/// A function or variable of the library, with the type that its header declares.
#define QUOIN_EDITLINE(name) (*reinterpret_cast<decltype(name)*>(dlsym(library(), #name)))

/// The library's callbacks take no context.
struct Completion {
    const Completer* completer = nullptr;
    std::vector<std::string> words;
};

Completion& completion() {
    static Completion current;
    return current;
}

char* next_word(const char* /*begun*/, int number) {
    const std::vector<std::string>& words = completion().words;
    const auto index = static_cast<std::size_t>(number);
    return index < words.size() ? strdup(words[index].c_str()) : nullptr;
}

char** complete(const char* begun, int /*start*/, int end) {
    const std::string_view line = QUOIN_EDITLINE(rl_line_buffer);
    auto& [completer, words] = completion();
    words = (*completer)(line.substr(0, static_cast<std::size_t>(end)));
    // Otherwise it goes on to offer the names of files.
    QUOIN_EDITLINE(rl_attempted_completion_over) = 1;
    QUOIN_EDITLINE(rl_completion_append_character) =
        words.size() == 1 && words.front().ends_with('(') ? 0 : int{' '};
    return QUOIN_EDITLINE(rl_completion_matches)(begun, next_word);
}

}  // namespace

bool can_edit_lines() {
    if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0 || library() == nullptr) {
        return false;
    }
    // In any other it drops what is not ASCII, or hands it on in another encoding.
    if (std::setlocale(LC_CTYPE, "C.UTF-8") == nullptr) {
        return false;
    }
    QUOIN_EDITLINE(rl_readline_name) = "runmqsc";
    QUOIN_EDITLINE(rl_basic_word_break_characters) = " \t,()'";
    QUOIN_EDITLINE(rl_attempted_completion_function) = complete;
    return true;
}

std::optional<std::string> edit_line(const Completer& completer) {
    completion().completer = &completer;
    const std::unique_ptr<char, decltype(&std::free)> line{QUOIN_EDITLINE(readline)(""), std::free};
    if (!line) {
        return std::nullopt;
    }
    if (*line != '\0') {
        QUOIN_EDITLINE(add_history)(line.get());
    }
    return line.get();
}

}  // namespace quoin::cli
