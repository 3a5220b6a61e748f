#include "server/throttle.hpp"

#include <fmt/core.h>

namespace quoin::server {
namespace {

/// Ports, process ids and sizes differ from one repetition to the next.
std::size_t kind_of(std::string_view text) {
    std::string words{text};
    std::erase_if(words, [](char character) { return character >= '0' && character <= '9'; });
    return std::hash<std::string>{}(words);
}

}  // namespace

void Throttle::warning(std::string_view text) {
    const auto has = [&](std::string_view words) {
        return text.find(words) != std::string_view::npos;
    };
    if (text.starts_with("MQCONN refused with 2035")) {
        pass(has("AMQ5534E") ? wrong_passwords_ : refused_logins_, text);
    } else {
        pass(has(" refused with 2035") ? refused_calls_ : warnings_, text);
    }
}

void Throttle::pass(Severity& severity, std::string_view text) {
    if (!timer_) {
        timer_ = runtime_.at(runtime_.steady_time() + period, [this] { end_period(); });
    }
    const std::size_t key = kind_of(text);
    const bool has_room = severity.logged < most_in_all;
    if (!has_room && !severity.kinds.contains(key)) {
        ++severity.others_left_out;
        return;
    }
    Kind& kind = severity.kinds[key];
    if (has_room && kind.logged < most_of_a_kind) {
        ++kind.logged;
        ++severity.logged;
        (log_.*severity.write)(text);
        if (&severity != &information_) {
            notices_.add(runtime_.wall_time(), &severity == &errors_, text);
        }
    } else {
        ++kind.left_out;
        kind.latest = text;
    }
}

void Throttle::end_period() {
    if (timer_) {
        runtime_.cancel(*timer_);
        timer_.reset();
    }
    summarise(information_);
    summarise(warnings_);
    summarise(wrong_passwords_);
    summarise(refused_logins_);
    summarise(refused_calls_);
    summarise(errors_);
}

void Throttle::summarise(Severity& severity) {
    for (const auto& [key, kind] : severity.kinds) {
        if (kind.left_out > 0) {
            (log_.*severity.write)(
                fmt::format("Left out {} more like this: {}", kind.left_out, kind.latest));
        }
    }
    if (severity.others_left_out > 0) {
        (log_.*
         severity.write)(fmt::format("Left out {} other entries: at most {} are logged a minute",
                                     severity.others_left_out, most_in_all));
    }
    severity = Severity{severity.write};
}

}  // namespace quoin::server
