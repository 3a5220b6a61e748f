#include "store/twin_file.hpp"

#include "store/checksum.hpp"
#include "store/sector.hpp"

namespace quoin::store {

DiskResult<void> write_twins(File& file, ByteView fields) {
    // Each copy has a block of its own.
    const BlockBuffer block = BlockBuffer::zeroed(block_size);
    const MutableByteView sector = block.bytes().first(sector_size);
    copy_bytes(fields, sector.subspan(sizeof(std::uint32_t)));
    seal_with_checksum(sector);
    return file.write(0, block.bytes()).and_then([&] {
        return file.write(block_size, block.bytes());
    });
}

DiskResult<Twins> read_twins(Disk& disk, std::string_view name) {
    Twins twins;
    Bytes bytes(twins.size() * block_size);
    // A process that was killed may have left a copy written but not yet durable.
    return disk.open(name, Access::read)
        .and_then([&](std::unique_ptr<File> file) {
            return file->sync().and_then([&] { return file->read(0, bytes); });
        })
        .map([&] {
            for (std::size_t index = 0; index < twins.size(); ++index) {
                const ByteView sector = ByteView{bytes}.subspan(index * block_size, sector_size);
                if (has_valid_checksum(sector)) {
                    twins.at(index).emplace(sector.begin() + sizeof(std::uint32_t), sector.end());
                }
            }
            return std::move(twins);
        });
}

}  // namespace quoin::store
