// Where code that does no I/O sends what an operator should read. Engine thread only.
#pragma once

#include <string_view>

namespace quoin {

class Diagnostics {
public:
    virtual ~Diagnostics() = default;

    virtual void information(std::string_view text) = 0;
    virtual void warning(std::string_view text) = 0;
    virtual void error(std::string_view text) = 0;

    /// The queue manager cannot keep its promises any longer, as after a failed sync. The caller
    /// confirms nothing more; the server reports the text and ends the process.
    virtual void fatal(std::string_view text) = 0;
};

}  // namespace quoin
