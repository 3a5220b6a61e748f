// Prometheus's text format. Pure.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/core.h>

namespace quoin::rest {

using Sample = std::optional<std::int64_t>;

/// Gathers each metric's samples under its heading, in whatever order they come.
class Exposition {
public:
    /// No name of an object has a character that a label would have to escape.
    explicit Exposition(std::string_view queue_manager)
        : own_label_(fmt::format(R"(qmgr="{}")", queue_manager)), labels_(own_label_) {}

    /// The samples that follow are of this object.
    void turn_to(std::string_view label, std::string_view name) {
        labels_ = fmt::format(R"({},{}="{}")", own_label_, label, name);
    }

    /// And again of the queue manager.
    void turn_back() { labels_ = own_label_; }

    /// And of this part of it.
    void narrow_to(std::string_view label, std::string_view name) {
        labels_ += fmt::format(R"(,{}="{}")", label, name);
    }

    // The name and the help must be literals. An unknown value is left out.
    void gauge(std::string_view name, Sample value, std::string_view help) {
        add("gauge", name, value, help);
    }
    void counter(std::string_view name, Sample value, std::string_view help) {
        add("counter", name, value, help);
    }

    [[nodiscard]] std::string text() const {
        std::string whole;
        for (const auto& [name, lines] : metrics_) {
            whole += lines;
        }
        return whole;
    }

private:
    void add(std::string_view type, std::string_view name, Sample value, std::string_view help) {
        if (!value) {
            return;
        }
        std::string& lines = metrics_[name];
        if (lines.empty()) {
            lines = fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
        }
        lines += fmt::format("{}{{{}}} {}\n", name, labels_, *value);
    }

    std::string own_label_;
    std::string labels_;
    std::map<std::string_view, std::string> metrics_;
};

}  // namespace quoin::rest
