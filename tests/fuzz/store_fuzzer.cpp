// uses: simulated backup
// Recovery's parsers, behind the checksums that would otherwise stop nearly every input. The input
// is a run of entries, each a kind, a length and a record, which are written as a real log.
// The log is then damaged, and whatever a salvage makes of it must recover.
#include <cstdint>

#include "backup/findings.hpp"
#include "base/codec.hpp"
#include "store/files.hpp"
#include "store/log.hpp"
#include "store/offline/survey.hpp"
#include "store/recovery.hpp"
#include "tests/support/simulation/application.hpp"

namespace {

using namespace quoin;
using simulation::must;

void write_log(simulation::Rig& rig, ByteView input) {
    const store::Recovered fresh =
        store::recover(rig.disk, rig.diagnostics, rig.settings.segment_bytes).value();
    const store::Surroundings surroundings{rig.disk, rig.runtime, rig.diagnostics, rig.settings,
                                           [] {}};
    store::SegmentPool pool{surroundings, 1};
    store::Log log{surroundings, pool, fresh.log_end};

    store::Manifest manifest = fresh.checkpoints.published;
    Decoder decoder{input};
    const auto entries_in_checkpoint = decoder.read<std::uint8_t>();
    for (int count = 1; !decoder.at_end() && count < 64; ++count) {
        const auto kind = decoder.read<store::EntryKind>();
        log.append(kind, {decoder.raw(decoder.read<std::uint8_t>())});
        if (count <= entries_in_checkpoint) {
            manifest.end = log.end();
        }
    }
    log.when_durable([] {});
    rig.runtime.run_until_idle();
    must(store::write_manifest(*fresh.checkpoints.manifest_file, manifest));
}

void salvage(ByteView input) {
    simulation::Rig rig;
    write_log(rig, input);
    // The last bytes of the input also say where the damage is.
    Decoder choices{input.last(std::min<std::size_t>(input.size(), 3))};
    Bytes& segment = rig.disk.bytes_of_file(store::segment_file(1));
    segment[choices.read<std::uint16_t>() % (4 * store::block_size)] ^= std::byte{1};
    if (choices.read<std::uint8_t>() % 4 == 0) {
        must(rig.disk.remove(store::manifest_file));
    }
    auto survey = store::survey_store(rig.disk, [](ByteView) { return Result<void>{}; });
    must(survey);
    backup::describe_findings(*survey, backup::mend(*survey), rig.disk);
    simulation::SimulatedDisk copy{rig.random};
    must(store::rewrite_store(std::move(survey->holdings), rig.disk, copy, [](auto) {}));
    must(store::recover(copy, rig.diagnostics, rig.settings.segment_bytes));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    salvage(std::as_bytes(std::span{data, size}));
    simulation::Rig rig;
    write_log(rig, std::as_bytes(std::span{data, size}));
    auto opened = store::Store::open(rig.disk, rig.runtime, rig.diagnostics, rig.settings);
    if (!opened) {
        return 0;
    }
    rig.store = std::move(*opened);
    rig.runtime.hold(Lane::housekeeping, true);
    rig.store->for_each_message([&](const store::Message& message) {
        rig.store->load(message, {}, [](const Outcome<store::Content>& content) {
            if (content) {
                static_cast<void>(message::decode_descriptor(content->header.view()));
            }
        });
    });
    rig.runtime.run_until_idle();
    return 0;
}
