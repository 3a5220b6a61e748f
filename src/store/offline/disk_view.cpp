#include "store/offline/disk_view.hpp"

#include <utility>

#include "store/files.hpp"

namespace quoin::store {
namespace {

/// Reads the real file if it has one, and otherwise the frozen bytes.
class ViewedFile final : public File {
public:
    explicit ViewedFile(std::unique_ptr<File> real) : real_(std::move(real)) {}
    explicit ViewedFile(SharedBytes frozen) : frozen_(std::move(frozen)) {}

    DiskResult<void> read(std::uint64_t offset, MutableByteView buffer) override {
        if (real_) {
            return real_->read(offset, buffer);
        }
        if (offset + buffer.size() > frozen_.size()) {
            return tl::unexpected{DiskError{"a read goes past the end of a file"}};
        }
        copy_bytes(frozen_.view().subspan(offset, buffer.size()), buffer);
        return {};
    }

    DiskResult<void> write(std::uint64_t /*offset*/, ByteView /*bytes*/) override { return {}; }
    DiskResult<void> allocate(std::uint64_t /*size*/) override { return {}; }
    DiskResult<void> sync() override { return {}; }

private:
    std::unique_ptr<File> real_;
    SharedBytes frozen_;
};

}  // namespace

void DiskView::freeze(std::string_view name, Bytes bytes) {
    frozen_.insert_or_assign(std::string{name}, SharedBytes{std::move(bytes)});
}

DiskResult<std::unique_ptr<File>> DiskView::open(std::string_view name, Access access) {
    // A replica's store is looked at as if it stood alone.
    if (name == replica_file) {
        return tl::unexpected{DiskError{"it is hidden"}};
    }
    if (access != Access::read) {
        return std::make_unique<ViewedFile>(SharedBytes{});
    }
    if (const auto found = frozen_.find(name); found != frozen_.end()) {
        return std::make_unique<ViewedFile>(found->second);
    }
    return real_.open(name, access).map([](std::unique_ptr<File> file) -> std::unique_ptr<File> {
        return std::make_unique<ViewedFile>(std::move(file));
    });
}

DiskResult<std::vector<std::string>> DiskView::list() {
    return real_.list().map([this](std::vector<std::string> names) {
        std::erase_if(names, [this](const std::string& name) {
            return segment_of_file(name).value_or(0) > last_segment_;
        });
        return names;
    });
}

Result<Segments> segments_on(Disk& disk) {
    return as_result(disk.list()).map(segments_among);
}

Result<Bytes> read_start_of(Disk& disk, std::string_view name, std::size_t size) {
    Bytes bytes(size);
    return as_result(disk.open(name, Access::read).and_then([&](std::unique_ptr<File> file) {
               return file->read(0, bytes);
           }))
        .map([&] { return std::move(bytes); });
}

}  // namespace quoin::store
