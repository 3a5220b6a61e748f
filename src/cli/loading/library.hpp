// A shared library that is loaded only when it is wanted. If `quoin` were linked with the
// databases' libraries, every start of a queue manager would need them and wait for them.
#pragma once

#include <dlfcn.h>

#include <string>

#include "quoin/worker.hpp"

namespace quoin::cli {

/// It is never unloaded. What is missing throws kit::Outage.
class Library {
public:
    explicit Library(const char* name) : handle_(found(dlopen(name, RTLD_NOW | RTLD_LOCAL))) {}

    template <typename Function>
    [[nodiscard]] Function* function(const char* name) const {
        return reinterpret_cast<Function*>(found(dlsym(handle_, name)));
    }

private:
    static void* found(void* address) {
        if (address == nullptr) {
            throw kit::Outage{std::string{"cannot load the database's library: "} + dlerror()};
        }
        return address;
    }

    void* handle_;
};

/// A function of the library, with the type that its header declares.
#define QUOIN_FUNCTION_IN(library, name) (library).function<decltype(name)>(#name)

}  // namespace quoin::cli
