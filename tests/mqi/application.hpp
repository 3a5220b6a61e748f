// An MQI application, with just enough wrapping to keep a scenario short.
#pragma once

#include <string>
#include <string_view>

#include <cmqc.h>
#include <cmqxc.h>
#include <gtest/gtest.h>

#include "base/names.hpp"
#include "tests/mqi/server.hpp"

namespace quoin::mqi_test {

enum class Binding { local, tcp };

inline constexpr MQLONG any_use =
    MQOO_INPUT_SHARED | MQOO_OUTPUT | MQOO_BROWSE | MQOO_INQUIRE | MQOO_SET;

MQOD object_named(std::string_view name);
MQMD new_descriptor();
MQCD channel_to(const Server& server, std::string_view channel = "DEV.APP.SVRCONN");

template <std::size_t Size>
std::string text(const char (&field)[Size]) {
    return std::string{unpadded({field, Size})};
}

template <std::size_t Size>
std::string bytes(const MQBYTE (&field)[Size]) {
    return {reinterpret_cast<const char*>(field), Size};
}

/// Bytes in which a shifted or repeated stretch would show.
std::string pattern(std::size_t size);

struct Got {
    MQLONG completion = -1;
    MQLONG reason = -1;
    MQLONG length = -1;
    MQMD descriptor{};
    MQGMO options{};
    std::string data;
};

struct Wanted {
    MQLONG options = MQGMO_NO_WAIT;
    MQLONG wait = 0;
    MQLONG room = 4096;
    MQMD descriptor = new_descriptor();
};

/// Its verbs return the reason code.
class Application {
public:
    explicit Application(Binding binding, MQLONG options = MQCNO_HANDLE_SHARE_BLOCK,
                         const Server& server = Server::shared());
    Application(MQCD channel, MQLONG options = MQCNO_HANDLE_SHARE_BLOCK);
    ~Application();

    Application(const Application&) = delete;
    Application& operator=(const Application&) = delete;

    /// The open must succeed.
    MQHOBJ open(std::string_view queue, MQLONG options = any_use);
    MQLONG try_open(MQOD& object, MQLONG options, MQHOBJ& handle);
    MQLONG try_open(std::string_view queue, MQLONG options);
    MQLONG close(MQHOBJ& handle, MQLONG options = MQCO_NONE);
    MQLONG put(MQHOBJ handle, std::string data, MQLONG options = MQPMO_NONE);
    MQLONG put(MQHOBJ handle, MQMD& descriptor, std::string data, MQLONG options = MQPMO_NONE);
    Got get(MQHOBJ handle, const Wanted& wanted = {});
    /// Gets until the queue is empty, and joins the messages with blanks.
    std::string drain(MQHOBJ handle, MQLONG options = MQGMO_NO_WAIT);
    MQLONG inquire(MQHOBJ handle, MQLONG selector);
    MQLONG set(MQHOBJ handle, MQLONG selector, MQLONG value);
    MQLONG commit();
    MQLONG back_out();
    MQLONG disconnect();

    MQHCONN connection = MQHC_UNUSABLE_HCONN;

private:
    void connect(std::string name, MQLONG options, MQCD* channel);
};

/// Runs once for each binding, with a connection and an empty queue of its own.
class Scenario : public testing::TestWithParam<Binding> {
protected:
    Scenario();

    /// Defines another queue, or with `kind` another object, and returns its name.
    static std::string define(const std::string& attributes = "",
                              const std::string& kind = "QLOCAL");

    std::string queue_name = define();
    Application app{GetParam()};
    MQHOBJ queue;
    MQLONG completion = -1;
    MQLONG reason = -1;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define FOR_EACH_BINDING(suite)                                                         \
    using suite = Scenario;                                                             \
    INSTANTIATE_TEST_SUITE_P(Mqi, suite, testing::Values(Binding::local, Binding::tcp), \
                             [](const auto& run) { return run.index == 0 ? "local" : "tcp"; })
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace quoin::mqi_test
