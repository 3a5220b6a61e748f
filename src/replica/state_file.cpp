#include "replica/state_file.hpp"

#include "replica/fields.hpp"
#include "store/files.hpp"
#include "store/twin_file.hpp"

namespace quoin::replica {
namespace {

constexpr std::string_view state_signature = "QUOINREP\x01";
/// The store's own name for an unfinished file may be in use.
constexpr std::string_view unfinished_state_file = "replica.unfinished";

store::DiskResult<void> write_to(store::File& file, const State& state) {
    Bytes fields;
    Encoder encoder{fields};
    encoder.raw(bytes_of(state_signature));
    put_fields(encoder, state);
    return store::write_twins(file, fields);
}

}  // namespace

/// Nothing is done on the strength of a state until both copies have it, so either will do.
Result<State> read_state(store::Disk& disk) {
    const Result<store::Twins> twins =
        store::as_result(store::read_twins(disk, store::replica_file));
    if (!twins) {
        return failure_of(twins);
    }
    for (const std::optional<Bytes>& twin : *twins) {
        Decoder decoder{twin ? ByteView{*twin} : ByteView{}};
        if (text_of(decoder.raw(state_signature.size())) == state_signature) {
            State state;
            get_fields(decoder, state);
            return state;
        }
    }
    return fail(store::describe_damage(disk, store::replica_file, 0, "neither copy can be read"));
}

Result<void> write_state(store::Disk& disk, const State& state) {
    return store::as_result(
        disk.open(store::replica_file, store::Access::synced_blocks).and_then([&](auto file) {
            return write_to(*file, state);
        }));
}

Result<void> create_state(store::Disk& disk, const State& state) {
    return store::as_result(
        disk.open(unfinished_state_file, store::Access::create)
            .and_then([&](auto file) {
                return write_to(*file, state).and_then([&] { return file->sync(); });
            })
            .and_then([&] { return disk.rename(unfinished_state_file, store::replica_file); })
            .and_then([&] { return disk.sync_folder(); }));
}

}  // namespace quoin::replica
