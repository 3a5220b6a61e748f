// A server that a test may kill, a relay that it may cut, and an mqclient.ini with short delays.
#pragma once

#include <cstdlib>
#include <fstream>

#include "tests/mqi/consumer.hpp"
#include "tests/mqi/relay.hpp"

namespace quoin::mqi_test {

inline constexpr MQLONG reconnectable = MQCNO_HANDLE_SHARE_BLOCK | MQCNO_RECONNECT;

// Types of segment.
inline constexpr int pushed_message = 0x0D;
inline constexpr int put_call = 0x86;
inline constexpr int commit_call = 0x8A;
inline constexpr int open_reply = 0x93;
inline constexpr int close_reply = 0x94;
inline constexpr int get_reply = 0x95;
inline constexpr int put_reply = 0x96;
inline constexpr int commit_reply = 0x9A;
inline constexpr int subscribe_reply = 0x9E;

inline MQSTS status_of(const Application& app, MQLONG type) {
    MQSTS status{MQSTS_DEFAULT};
    status.Version = MQSTS_VERSION_2;
    MQLONG reason = -1;
    MQSTAT(app.connection, type, &status, nullptr, &reason);
    EXPECT_EQ(reason, MQRC_NONE);
    return status;
}

inline MQCD channel_at(const std::string& addresses) {
    MQCD channel{MQCD_CLIENT_CONN_DEFAULT};
    channel.Version = MQCD_VERSION_10;
    pad_into(channel.ChannelName, "DEV.APP.SVRCONN");
    pad_into(channel.ConnectionName, addresses);
    return channel;
}

class Reconnection : public testing::Test {
protected:
    Reconnection() {
        configure();
        setenv("MQCLNTCF", settings_.c_str(), 1);
        server.mqsc("DEFINE QLOCAL(Q) DEFPSIST(YES)\nDEFINE QLOCAL(R) DEFPSIST(YES)");
    }

    ~Reconnection() override { unsetenv("MQCLNTCF"); }

    void configure(const std::string& line = "") const {
        std::ofstream{settings_} << "CHANNELS:\n  ReconDelay=(0)(5,10)\n  " << line << '\n';
    }

    static std::string new_name() {
        static int count = 0;
        return "LOSING" + std::to_string(++count);
    }

    void restart() {
        server.kill();
        server.start();
    }

    /// These two are for another application, which is connected locally.
    void load(const std::string& queue, const std::string& data) {
        Application other{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
        EXPECT_EQ(other.put(other.open(queue, MQOO_OUTPUT), data), MQRC_NONE);
    }

    std::string drain(const std::string& queue) {
        Application other{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
        return other.drain(other.open(queue));
    }

    Server server{new_name()};
    Relay relay{server};
    MQCD channel = channel_at(relay.address());

private:
    std::string settings_ = std::getenv("QUOIN_DATA") + std::string{"/mqclient.ini"};
};

}  // namespace quoin::mqi_test
