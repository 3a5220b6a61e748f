#include "tests/support/network/traffic.hpp"

#include <fmt/core.h>

#include "tests/support/simulation/rig.hpp"

namespace quoin::simulation {
namespace {

/// Its number, and then letters, which compress well if the number is even.
std::string content_of(int number, std::size_t size) {
    std::string content = std::to_string(number) + ':';
    auto state = static_cast<std::uint32_t>(number);
    while (content.size() < size) {
        state = (state * 1'664'525) + 1'013'904'223;
        content.append(number % 2 == 0 ? 9 : 1, static_cast<char>(state >> 24));
    }
    return content;
}

}  // namespace

bool Traffic::put(std::size_t size, bool is_persistent) {
    std::string content = content_of(++count_, size);
    const Outcome<void> put =
        from_.try_put({.name = QueueName{"OUT"}}, content, is_persistent ? persistent : fleeting);
    if (!put && (put.error().reason == Reason::q_full ||
                 put.error().reason == Reason::q_space_not_available)) {
        return false;
    }
    must(put);
    (is_persistent ? persistent_ : fleeting_).push_back(std::move(content));
    return true;
}

bool Traffic::take() {
    const std::optional<engine::Delivery> got = to_.get("IN");
    if (!got) {
        return false;
    }
    const std::string content{text_of(got->data.view())};
    const int number = std::stoi(content);
    const bool is_persistent = got->descriptor.persistence == message::Persistence::persistent;
    std::deque<std::string>& awaited = is_persistent ? persistent_ : fleeting_;
    while (!is_persistent && !awaited.empty() && std::stoi(awaited.front()) < number) {
        awaited.pop_front();
        ++overtaken_;
    }
    if (awaited.empty() || std::stoi(awaited.front()) > number) {
        throw BrokenPromise{fmt::format("message {} is repeated or late", number)};
    }
    if (const int next = std::stoi(awaited.front()); next < number) {
        throw BrokenPromise{fmt::format("message {} is lost or overtaken by {}", next, number)};
    }
    if (content != awaited.front()) {
        throw BrokenPromise{fmt::format("message {} is damaged", number)};
    }
    awaited.pop_front();
    return true;
}

}  // namespace quoin::simulation
