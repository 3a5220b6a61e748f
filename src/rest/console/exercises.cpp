#include "rest/console/exercises.hpp"

#include <algorithm>
#include <vector>

#include "engine/connection.hpp"

namespace quoin::rest {

std::int32_t Exercises::add(Runtime& runtime, Exercise exercise) {
    std::vector<std::pair<SteadyTime, std::int32_t>> own;
    for (const auto& [number, each] : exercises_) {
        if (each.user == exercise.user) {
            own.emplace_back(each.last_used, number);
        }
    }
    if (own.size() >= most_for_a_user) {
        remove(std::ranges::min(own).second);
    }
    last_number_ = (last_number_ % INT32_MAX) + 1;
    exercises_.insert_or_assign(last_number_, std::move(exercise));
    watch(runtime, last_number_);
    return last_number_;
}

Exercises::Exercise* Exercises::find(std::int32_t number, const std::string& user) {
    const auto found = exercises_.find(number);
    return found == exercises_.end() || found->second.user != user ? nullptr : &found->second;
}

std::vector<admin::WebConnection> Exercises::connections() const {
    std::vector<admin::WebConnection> all;
    all.reserve(exercises_.size());
    for (const auto& [number, each] : exercises_) {
        all.push_back({each.user, each.connection.get()});
    }
    return all;
}

/// A page that was left open must hold up neither a message nor the queue manager's end.
void Exercises::watch(Runtime& runtime, std::int32_t number) {
    runtime.at(runtime.steady_time() + std::chrono::seconds{1}, [this, &runtime, number] {
        const auto found = exercises_.find(number);
        if (found == exercises_.end()) {
            return;
        }
        const Exercise& exercise = found->second;
        const bool is_over = exercise.connection->is_quiescing() ||
                             runtime.steady_time() - exercise.last_used > longest_rest;
        is_over ? remove(number) : watch(runtime, number);
    });
}

}  // namespace quoin::rest
