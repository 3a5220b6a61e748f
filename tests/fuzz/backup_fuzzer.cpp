// uses: backup
// A backup's index, behind the signature and checksum that would otherwise stop every input.
#include <cstdint>
#include <filesystem>

#include "backup/index.hpp"
#include "base/codec.hpp"
#include "base/invariant.hpp"
#include "store/checksum.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    const ByteView input = std::as_bytes(std::span{data, size});
    static_cast<void>(backup::decode_index(input));

    Bytes stored = backup::encode_index({.name = QueueManagerName{"QM1"}});
    Encoder{stored}.raw(input);
    store::seal_with_checksum(stored);
    if (const auto index = backup::decode_index(stored)) {
        invariant(backup::encode_index(*index) == stored, "an index has one spelling");
        for (const backup::Item& item : index->items) {
            const std::filesystem::path path{item.path};
            invariant(
                path.is_relative() && path == path.lexically_normal() && *path.begin() != "..",
                "no path leads out of the folder");
        }
    }
    return 0;
}
