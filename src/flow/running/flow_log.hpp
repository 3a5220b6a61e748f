// What running flows tell their operator, on standard error. For any thread.
#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <string>

#include "base/diagnostics.hpp"

namespace quoin::flow {

class FlowLog final : public Diagnostics {
public:
    void information(std::string_view text) override { write("info", text); }
    void warning(std::string_view text) override { write("warning", text); }
    void error(std::string_view text) override { write("error", text); }
    void fatal(std::string_view text) override { write("error", text); }

    /// For a lasting trouble, which every instance meets again and again. Says whether it wrote.
    bool error_now_and_then(const std::string& text);

private:
    static void write(std::string_view level, std::string_view text);

    std::mutex mutex_;
    std::map<std::string, std::chrono::steady_clock::time_point> recent_;
};

}  // namespace quoin::flow
