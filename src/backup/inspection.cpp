#include "backup/inspection.hpp"

#include <chrono>
#include <random>
#include <utility>

#include <fmt/core.h>

#include "backup/findings.hpp"
#include "backup/items.hpp"
#include "backup/mending.hpp"
#include "message/descriptor.hpp"
#include "server/instance.hpp"
#include "store/offline/disk_view.hpp"
#include "store/posix_disk.hpp"

namespace quoin::backup {
namespace {

namespace fs = std::filesystem;

/// Runs the very code of a start, on a view that takes no writes. Gives what stops it, if anything.
Result<std::optional<std::string>> try_to_start(store::Disk& disk, const QueueManagerName& name) {
    return net::EventLoop::create().map([&](const std::unique_ptr<net::EventLoop>& loop) {
        store::Remarks ignored;
        server::Instance instance{*loop, ignored};
        const Result<void> opened = instance.open_on(std::make_unique<store::DiskView>(disk), name);
        return opened ? std::nullopt : std::optional{opened.error().message};
    });
}

Result<void> check_descriptor(ByteView header) {
    return message::decode_descriptor(header).map([](const message::Descriptor&) {});
}

Health health_of(const store::Survey& survey, const Mending& mending) {
    if (!survey.losses.messages.empty() || !mending.moved.empty()) {
        return Health::loses_messages;
    }
    return survey.flaws.empty() ? Health::sound : Health::flawed_without_loss;
}

Tally tally_of(const store::Catalog& catalog, const Mending& mending) {
    Tally tally{.messages = catalog.messages().size()};
    for (const auto& [serial, message] : catalog.messages()) {
        tally.body_bytes += message->body_size;
    }
    for (const BranchRecord& record : mending.prepared) {
        tally.prepared_transactions.push_back(transaction_name(record.number));
    }
    tally.has_channels = !mending.channels.empty();
    for (const engine::SavedChannel& saved : mending.channels) {
        if (saved.doubt) {
            tally.batches_in_doubt.push_back(describe_doubt(saved));
        }
    }
    return tally;
}

Result<Inspection> inspect_disk(std::unique_ptr<store::Disk> disk, const QueueManagerName& name) {
    const auto obstacle = try_to_start(*disk, name);
    if (!obstacle) {
        return failure_of(obstacle);
    }
    return store::survey_store(*disk, check_descriptor).map([&](store::Survey survey) {
        const Mending mending = mend(survey);
        Verdict verdict{.health = *obstacle ? Health::cannot_start : health_of(survey, mending),
                        .findings = describe_findings(survey, mending, *disk),
                        .tally = tally_of(survey.holdings.catalog, mending)};
        if (*obstacle) {
            verdict.findings.insert(verdict.findings.begin(), "start: " + **obstacle);
        }
        return Inspection{std::move(verdict), std::move(survey.holdings), std::move(disk)};
    });
}

Result<void> write_store(const fs::path& to, Inspection inspection) {
    std::random_device entropy;
    leap_ahead(inspection.holdings.catalog, time_of_day(),
               std::uniform_int_distribution<std::uint64_t>{}(entropy));
    return store::open_posix_disk(server::store_path(to))
        .and_then([&](const std::unique_ptr<store::Disk>& disk) {
            return store::rewrite_store(std::move(inspection.holdings), *inspection.disk, *disk,
                                        [](store::SegmentNumber) {});
        });
}

}  // namespace

Result<Inspection> inspect(const fs::path& folder, const QueueManagerName& name) {
    return store::open_existing_posix_disk(server::store_path(folder))
        .and_then(
            [&](std::unique_ptr<store::Disk> disk) { return inspect_disk(std::move(disk), name); });
}

Result<Inspection> expect_sound(const fs::path& folder, const QueueManagerName& name) {
    return inspect(folder, name).and_then([](Inspection inspection) -> Result<Inspection> {
        if (inspection.verdict.health != Health::sound) {
            return fail("its store does not pass the check: " + inspection.verdict.findings.at(0));
        }
        return inspection;
    });
}

Result<void> furnish(const fs::path& to, const QueueManagerName& name, Inspection inspection,
                     const fs::path& from, std::span<Item> others) {
    const std::size_t expected = inspection.verdict.tally.messages;
    return write_store(to, std::move(inspection))
        .and_then([&] { return copy_items(others, from, to); })
        .and_then([&] { return make_links(others, to); })
        .and_then([&] { return expect_sound(to, name); })
        .and_then([&](const Inspection& made) -> Result<void> {
            if (const std::size_t found = made.verdict.tally.messages; found != expected) {
                return fail(fmt::format("the new store has {} messages, not {}", found, expected));
            }
            return {};
        });
}

WallTime time_of_day() {
    return std::chrono::floor<WallTime::duration>(std::chrono::system_clock::now());
}

}  // namespace quoin::backup
