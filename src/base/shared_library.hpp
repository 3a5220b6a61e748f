// A shared library that is loaded only when it is wanted. If `quoin` were linked with it, every
// start of a queue manager would need it and wait for it.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace quoin {

/// It is never unloaded. If it is missing, or lacks a symbol, that throws `Missing`.
template <typename Missing = std::runtime_error>
class SharedLibrary {
public:
    /// `title` is a literal that follows "cannot load", such as "the database's library".
    SharedLibrary(const char* file, std::string_view title)
        : title_(title), handle_(found(dlopen(file, RTLD_NOW | RTLD_LOCAL))) {}

    /// The address of a function or a variable.
    template <typename Type>
    [[nodiscard]] Type* symbol(const char* name) const {
        return reinterpret_cast<Type*>(found(dlsym(handle_, name)));
    }

private:
    void* found(void* address) const {
        if (address == nullptr) {
            throw Missing{"cannot load " + std::string{title_} + ": " + dlerror()};
        }
        return address;
    }

    std::string_view title_;
    void* handle_;
};

/// The address of a function or variable of the library, with the type that its header declares.
#define QUOIN_SYMBOL_IN(library, name) (library).symbol<decltype(name)>(#name)

}  // namespace quoin
