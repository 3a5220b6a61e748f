// A store's folder as seen by a process that must not change it. Writes succeed and go nowhere, so
// that recovery itself can be run on it. The real disk outlives the view.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "base/diagnostics.hpp"
#include "base/result.hpp"
#include "store/disk.hpp"
#include "store/files.hpp"

namespace quoin::store {

class DiskView final : public Disk {
public:
    explicit DiskView(Disk& real) : real_(real) {}

    /// From now on the file reads as these bytes.
    void freeze(std::string_view name, Bytes bytes);
    void hide_segments_after(SegmentNumber last) { last_segment_ = last; }

    DiskResult<std::unique_ptr<File>> open(std::string_view name, Access access) override;
    DiskResult<std::vector<std::string>> list() override;
    DiskResult<void> rename(std::string_view /*from*/, std::string_view /*to*/) override {
        return {};
    }
    DiskResult<void> remove(std::string_view /*name*/) override { return {}; }
    DiskResult<void> sync_folder() override { return {}; }
    bool is_pinned(SegmentNumber /*segment*/) override { return false; }
    [[nodiscard]] std::string path_of(std::string_view name) const override {
        return real_.path_of(name);
    }

private:
    Disk& real_;
    std::map<std::string, SharedBytes, std::less<>> frozen_;
    SegmentNumber last_segment_ = UINT32_MAX;
};

/// Keeps what a reading has to say, for a tool that has no log.
class Remarks final : public Diagnostics {
public:
    void information(std::string_view text) override { notes.emplace_back(text); }
    void warning(std::string_view text) override { warnings.emplace_back(text); }
    void error(std::string_view text) override { warnings.emplace_back(text); }
    void fatal(std::string_view text) override { warnings.emplace_back(text); }

    std::vector<std::string> notes;
    std::vector<std::string> warnings;
};

Result<Segments> segments_on(Disk& disk);

/// The first `size` bytes of a file.
Result<Bytes> read_start_of(Disk& disk, std::string_view name, std::size_t size);

}  // namespace quoin::store
