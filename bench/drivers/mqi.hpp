// One MQI connection, for one thread at a time. Each method is one plain verb, and any reason
// code but "no message" ends the process.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string_view>

#include <cmqc.h>

namespace quoin::bench {

class MqiConnection {
public:
    /// A persistent connection does all its work under syncpoint.
    MqiConnection(std::string_view queue_manager, bool persistent);
    ~MqiConnection();
    MqiConnection(const MqiConnection&) = delete;
    MqiConnection& operator=(const MqiConnection&) = delete;

    MQHOBJ open(std::string_view queue, MQLONG options) const;
    [[nodiscard]] MQHOBJ open_topic(std::string_view topic) const;
    /// Gives the managed queue of a new subscription, which lasts as long as the connection.
    [[nodiscard]] MQHOBJ subscribe(std::string_view topic) const;
    void close(MQHOBJ queue) const;
    void put(MQHOBJ queue, MQMD& descriptor, std::string_view body) const;

    /// Matches on the descriptor's CorrelId, if it has one. The body is left in `buffer`.
    std::optional<std::string_view> get(MQHOBJ queue, MQMD& descriptor, std::span<char> buffer,
                                        std::chrono::milliseconds wait) const;

    /// Does nothing unless the connection is persistent.
    void commit() const;

private:
    MQHOBJ open(MQOD& object, MQLONG options) const;

    MQHCONN handle_ = MQHC_UNUSABLE_HCONN;
    bool persistent_;
};

/// Fills a blank-padded field.
void set_name(std::span<char> field, std::string_view name);

}  // namespace quoin::bench
