#include "sizing/measuring/report_file.hpp"

#include <algorithm>
#include <fstream>
#include <tuple>

#include <fmt/core.h>

#include "document/text_file.hpp"
#include "net/descriptor.hpp"
#include "sizing/measuring/machine.hpp"
#include "sizing/patterns.hpp"

namespace quoin::sizing {
namespace {

constexpr std::size_t largest_report_file = 16 * 1024 * 1024;

/// The patterns come in their usual order, and then the user's flows.
auto place_in_report(const Measurement& row) {
    const auto rank = std::ranges::find(pattern_names(), row.pattern) - pattern_names().begin();
    return std::tuple{rank, row.pattern, row.content, row.size, row.is_persistent};
}

void put_in_place(Report& report, const Measurement& measurement) {
    std::erase_if(report.measurements, [&](const Measurement& row) {
        return place_in_report(row) == place_in_report(measurement);
    });
    report.measurements.push_back(measurement);
    std::ranges::sort(report.measurements, {}, place_in_report);
}

auto origin_of_report(const Report& report) {
    return std::tie(report.is_measured, report.machine.processor, report.machine.cores,
                    report.machine.system, report.version);
}

}  // namespace

Result<ReportFile> ReportFile::open(const std::string& path, const std::string& version) {
    ReportFile file;
    file.news_ = {
        .is_measured = true, .machine = this_machine(), .version = version, .date = today()};
    file.whole_ = file.news_;
    std::error_code error;
    // Through any link, since saving replaces the file.
    file.path_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (error || access(file.path_.parent_path().c_str(), W_OK) != 0) {
        return net::cannot("write", path, error ? error.value() : errno);
    }
    if (!std::filesystem::exists(file.path_, error)) {
        return file;
    }
    if (!std::filesystem::is_regular_file(file.path_, error)) {
        return fail(path + " is not a plain file. Name another with --report");
    }
    const auto text = document::read_text_file(file.path_, largest_report_file);
    if (!text || text->empty()) {
        return text.map([&](const std::string& /*nothing*/) { return file; });
    }
    auto earlier = read_report(*text, path);
    if (!earlier || origin_of_report(*earlier) != origin_of_report(file.news_)) {
        return fail(fmt::format(
            "{} is not a report of this machine and this version of Quoin, so nothing can be added "
            "to it. Remove it, or name another file with --report",
            path));
    }
    file.whole_.measurements = std::move(earlier->measurements);
    return file;
}

Result<void> ReportFile::add(const Measurement& measurement) {
    put_in_place(news_, measurement);
    put_in_place(whole_, measurement);
    return save();
}

Result<void> ReportFile::save() const {
    const std::string draft = fmt::format("{}.{}.new", path_.native(), getpid());
    std::ofstream stream{draft};
    stream << write_report(whole_);
    stream.close();
    if (!stream || rename(draft.c_str(), path_.c_str()) != 0) {
        const int error = errno;
        unlink(draft.c_str());
        return net::cannot("write", path_.native(), error);
    }
    return {};
}

}  // namespace quoin::sizing
