#include "sizing/showing/chart.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "sizing/numbers.hpp"
#include "sizing/showing/working.hpp"

namespace quoin::sizing {
namespace {

/// 1, 2 or 5 times a power of ten, so that at most eight steps cover the range.
double round_step(double range) {
    const double power = std::pow(10, std::floor(std::log10(range / 8)));
    for (const double multiple : {1.0, 2.0, 5.0}) {
        if (multiple * power * 8 >= range) {
            return multiple * power;
        }
    }
    return 10 * power;
}

class LoadChart {
public:
    explicit LoadChart(const Estimate& estimate)
        : estimate_(estimate),
          // With many cores, the lines for one more and one fewer would lie on top of each other.
          spread_(std::ceil(estimate.cores / 5)) {
        // Far enough to see the limit reached, unless that would squeeze the peak into the corner.
        const double range = std::clamp(1.1 * estimate.most_rate_on(estimate.cores + spread_),
                                        1.25 * estimate.rate, 10 * estimate.rate);
        step_ = round_step(range);
        steps_ = static_cast<int>(std::ceil(range / step_));
    }

    std::string draw() {
        svg_ = fmt::format(
            R"(<svg viewBox="0 0 800 430" role="img"><title>Load against rate: {}</title>)"
            "\n",
            verdict_of(estimate_));
        draw_axes();
        draw_limit();
        if (estimate_.cores > spread_) {
            draw_cores(estimate_.cores - spread_, "other");
        }
        draw_cores(estimate_.cores + spread_, "other");
        draw_cores(estimate_.cores, "chosen");
        draw_peak();
        return svg_ + "</svg>\n";
    }

private:
    struct Point {
        double x;
        double y;
    };

    static constexpr double left = 64;
    static constexpr double right = 716;
    static constexpr double top = 32;
    static constexpr double bottom = 376;

    [[nodiscard]] double highest_rate() const { return step_ * steps_; }

    [[nodiscard]] Point at(double rate, double load_percent) const {
        return {left + (right - left) * rate / highest_rate(),
                bottom - (bottom - top) * load_percent / 100};
    }

    void line(Point from, Point to, std::string_view style) {
        svg_ += fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)"
                            "\n",
                            style, from.x, from.y, to.x, to.y);
    }

    void label(Point place, std::string_view anchor, std::string_view text,
               std::string_view style = "axis") {
        svg_ += fmt::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)"
                            "\n",
                            style, place.x, place.y, anchor, text);
    }

    void draw_axes() {
        for (int percent = 0; percent <= 100; percent += 20) {
            line(at(0, percent), at(highest_rate(), percent), "grid");
            label({left - 8, at(0, percent).y + 5}, "end", fmt::format("{}%", percent));
        }
        for (int tick = 0; tick <= steps_; ++tick) {
            const double rate = tick * step_;
            line(at(rate, 0), at(rate, 100), "grid");
            label({at(rate, 0).x, bottom + 20}, "middle", figure(rate));
        }
        label({left - 8, top - 16}, "end", "Load");
        label({(left + right) / 2, bottom + 44}, "middle",
              estimate_.flows.size() > 1 ? "Messages a second, all flows in the same proportions"
                                         : "Messages a second");
    }

    void draw_limit() {
        const double limit = estimate_.target.max_load_percent;
        line(at(0, limit), at(highest_rate(), limit), "limit");
        label({left + 8, at(0, limit).y - 7}, "start", fmt::format("Limit {}%", figure(limit)),
              "limit");
    }

    void draw_cores(double cores, std::string_view style) {
        const double slope = estimate_.load_percent_on(cores) / estimate_.rate;
        const bool leaves_at_top = slope * highest_rate() >= 100;
        const Point end =
            leaves_at_top ? at(100 / slope, 100) : at(highest_rate(), slope * highest_rate());
        line(at(0, 0), end, style);
        if (leaves_at_top) {
            label({end.x, end.y - 8}, "middle", cores_text(cores), style);
        } else {
            // Under a tiny load the lines end close together, so their labels keep apart.
            const double lowest = bottom - (cores == estimate_.cores ? 16 : 0);
            label({end.x + 8, std::min(end.y + 5, lowest)}, "start", cores_text(cores), style);
        }
    }

    void draw_peak() {
        const Point peak = at(estimate_.rate, estimate_.load_percent);
        line(at(estimate_.rate, 0), peak, "peak");
        svg_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="7"/>)"
                            "\n",
                            peak.x, peak.y);
        // At the foot of its line, where no other passes, unless the load is tiny.
        label({peak.x + 8, estimate_.load_percent < 20 ? peak.y - 40 : bottom - 8}, "start",
              fmt::format("Peak {}/s: {}%", figure(estimate_.rate, 1),
                          figure(estimate_.load_percent, 1)),
              "peak");
    }

    const Estimate& estimate_;
    double spread_;
    double step_ = 0;
    int steps_ = 0;
    std::string svg_;
};

}  // namespace

std::string chart_of(const Estimate& estimate) {
    return LoadChart{estimate}.draw();
}

}  // namespace quoin::sizing
