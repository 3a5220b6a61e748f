// The file in which measurements are kept. Runs on one machine add up in it.
#pragma once

#include <filesystem>
#include <string>

#include "sizing/report.hpp"

namespace quoin::sizing {

class ReportFile {
public:
    /// It is an error if the file holds anything but a report of this machine and version.
    static Result<ReportFile> open(const std::string& path, const std::string& version);

    /// Replaces any earlier measurement of the same point. The file is whole at every moment.
    Result<void> add(const Measurement& measurement);

    /// With only what has been added since `open`.
    [[nodiscard]] const Report& news() const { return news_; }

private:
    [[nodiscard]] Result<void> save() const;

    std::filesystem::path path_;
    Report whole_;
    Report news_;
};

}  // namespace quoin::sizing
