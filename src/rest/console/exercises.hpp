// The connections that users of the MQI exerciser hold between their requests. Engine thread only.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "admin/host.hpp"
#include "base/result.hpp"
#include "base/runtime.hpp"

namespace quoin::rest {

/// The runtime stops before it is destroyed, and it stays where it is once it has any.
class Exercises {
public:
    static constexpr std::size_t most_for_a_user = 4;
    static constexpr std::chrono::minutes longest_rest{10};

    struct Exercise {
        std::string user;
        std::shared_ptr<engine::Connection> connection;
        SteadyTime last_used;
        bool is_in_call = false;
    };

    /// At a user's limit, the one that has rested longest is backed out and ended.
    std::int32_t add(Runtime& runtime, Exercise exercise);

    /// Null unless it is that user's.
    Exercise* find(std::int32_t number, const std::string& user);
    void remove(std::int32_t number) { exercises_.erase(number); }

    [[nodiscard]] std::vector<admin::WebConnection> connections() const;

private:
    void watch(Runtime& runtime, std::int32_t number);

    std::map<std::int32_t, Exercise> exercises_;
    std::int32_t last_number_ = 0;
};

}  // namespace quoin::rest
