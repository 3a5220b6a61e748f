#include "store/offline/survey.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "store/files.hpp"
#include "store/offline/lost_manifest.hpp"
#include "store/offline/rebuilder.hpp"
#include "store/piece_reader.hpp"
#include "store/recovery.hpp"

namespace quoin::store {
namespace {

class FlawCollector final : public LogVisitor {
public:
    void on_entry(const Entry& entry, Extent extent) override {
        if (entry.kind == EntryKind::withdrawal) {
            withdrawals.note(entry, extent);
        }
    }
    void on_flaw(const Flaw& flaw) override { flaws.push_back(flaw); }
    void on_later_format(const std::string& description) override { later_format = description; }

    Withdrawals withdrawals;
    std::vector<Flaw> flaws;
    std::optional<std::string> later_format;
};

class Surveyor {
public:
    Surveyor(Disk& view, Segments segments, HeaderCheck check_header)
        : files_{view, std::move(segments)}, check_header_(check_header) {}

    Result<Survey> run() && {
        return find_manifest().and_then([this] { return find_flaws(); }).map([this] {
            if (!recover_as_a_start_would()) {
                rebuild();
            }
            find_missing_segments();
            drop_unreadable_messages();
            if (!losses().messages.empty() || !losses().holes.empty()) {
                consult_history();
            }
            count_messages_in_flaws();
            return std::move(survey_);
        });
    }

private:
    Catalog& catalog() { return survey_.holdings.catalog; }
    Losses& losses() { return survey_.losses; }

    Result<void> find_manifest() {
        Remarks remarks;
        const Result<StoredManifest> stored = read_manifest(files_.disk, remarks);
        if (stored) {
            manifest_ = stored->newest;
            files_.segment_bytes = manifest_.segment_bytes;
        } else if (files_.segments.empty() || has_later_manifest(files_.disk)) {
            return failure_of(stored);
        } else {
            remarks.warnings = {stored.error().message};
            files_.segment_bytes = deduce_segment_size(files_.disk, files_.segments);
            manifest_ = deduce_manifest(files_);
            has_lost_manifest_ = true;
        }
        for (std::string& warning : remarks.warnings) {
            survey_.flaws.push_back({.description = std::move(warning)});
        }
        survey_.checkpoint = manifest_.start;
        return {};
    }

    Result<void> find_flaws() {
        FlawCollector collector;
        walk_log(files_, files_.first_position(), collector);
        if (collector.later_format) {
            return fail(*collector.later_format +
                        ": use the release that wrote it, or a later one");
        }
        survey_.flaws.insert(survey_.flaws.end(), collector.flaws.begin(), collector.flaws.end());
        files_.withdrawals = std::move(collector.withdrawals);
        if (has_lost_manifest_ && files_.withdrawals.count() > 0) {
            // The checkpoint that was found may have been withdrawn.
            manifest_ = deduce_manifest(files_);
            survey_.checkpoint = manifest_.start;
        }
        return {};
    }

    bool recover_as_a_start_would() {
        Remarks remarks;
        Result<Recovered> recovered = recover(files_.disk, remarks, files_.segment_bytes);
        if (!recovered) {
            survey_.obstacle = recovered.error().message;
            return false;
        }
        survey_.holdings = {std::move(recovered->catalog), files_.segment_bytes};
        survey_.notes = std::move(remarks.notes);
        const Position end = recovered->log_end.position;
        std::erase_if(survey_.flaws, [&](const Flaw& flaw) {
            return flaw.is_blank &&
                   std::pair{flaw.segment, flaw.offset} >= std::pair{end.segment, file_offset(end)};
        });
        return true;
    }

    void rebuild() {
        Rebuilder rebuilder{manifest_};
        walk_log(files_, manifest_.start, rebuilder);
        Rebuilt rebuilt = std::move(rebuilder).finish();
        survey_.holdings = {std::move(rebuilt.catalog), files_.segment_bytes};
        losses().gaps = std::move(rebuilt.gaps);
        losses().holes = std::move(rebuilt.holes);
        for (const Serial serial : rebuilt.absent) {
            losses().messages.push_back(
                {.serial = serial, .cause = "a commit put it, and its entry cannot be read"});
        }

        const Serial first_sure = survey_.first_sure_serial();
        std::vector<Serial> never_put;
        for (const auto& [serial, message] : catalog().messages()) {
            if (message->committed || message->is_held) {
                continue;
            }
            if (serial < first_sure) {
                survey_.uncertain.insert(serial);
            } else {
                never_put.push_back(serial);
            }
        }
        for (const Serial serial : never_put) {
            catalog().erase(serial);
        }
    }

    /// Each run of them is one flaw, unless they hold messages.
    void find_missing_segments() {
        std::map<SegmentNumber, SegmentNumber> runs;
        SegmentNumber expected = manifest_.start.segment;
        if (!files_.segments.contains(expected)) {
            runs[expected] = expected;
        }
        for (auto next = files_.segments.lower_bound(expected); next != files_.segments.end();
             expected = *next++ + 1) {
            if (*next != expected) {
                runs[expected] = *next - 1;
            }
        }
        for (const auto& [segment, bytes] : catalog().usage().live_bytes()) {
            if (segment < manifest_.start.segment && !files_.segments.contains(segment)) {
                runs[segment] = segment;
            }
        }
        for (const auto& [first, last] : runs) {
            const std::string others =
                first == last ? "" : fmt::format(", as is each up to {}", segment_file(last));
            survey_.flaws.push_back(
                {.description = files_.disk.path_of(segment_file(first)) + " is missing" + others,
                 .segment = first,
                 .size = files_.segment_bytes});
        }
    }

    void drop_unreadable_messages() {
        PieceReader reader{files_.disk};
        std::vector<Serial> unreadable;
        for (const auto& [serial, message] : catalog().messages()) {
            if (const Result<void> read = check_content(reader, catalog(), *message); !read) {
                unreadable.push_back(serial);
                lose(*message, read.error().message);
            }
        }
        for (const Serial serial : unreadable) {
            survey_.uncertain.erase(serial);
            catalog().erase(serial);
        }
    }

    Result<void> check_content(PieceReader& reader, const Catalog& owner,
                               const Message& message) const {
        const auto damage = [&](std::string_view what) {
            return fail(describe_damage(files_.disk, message.first_piece.start, what));
        };
        std::uint64_t size = 0;
        for (std::uint32_t number = 0; number < owner.piece_count(message); ++number) {
            const Extent extent = owner.piece(message, number);
            if (extent.length < entry_header_size ||
                extent.length > payload_capacity(files_.segment_bytes)) {
                return damage("a piece has an impossible length");
            }
            const Outcome<Piece> piece = reader.read_piece(message.serial, number, extent);
            if (!piece) {
                return fail(piece.error().explanation);
            }
            if (const auto header = number == 0 ? check_header_(piece->header) : Result<void>{};
                !header) {
                return damage(header.error().message);
            }
            size += piece->body.size();
        }
        return size == message.body_size ? Result<void>{} : damage("part of its body is missing");
    }

    void lose(const Message& message, std::string cause) {
        losses().messages.push_back(
            {.serial = message.serial,
             .identity = {{message.summary.queue, message.summary.message_id}},
             .cause = std::move(cause)});
        for (std::uint32_t number = 0; number < catalog().piece_count(message); ++number) {
            const Extent extent = catalog().piece(message, number);
            lost_pieces_.emplace(extent.start.segment, std::pair{message.serial, extent});
        }
    }

    /// Segments before the checkpoint may still have the commits that put the lost messages, and
    /// the entries of those that a hole in the checkpoint no longer lists.
    void consult_history() {
        std::set<Serial> lost;
        for (const LostMessage& message : losses().messages) {
            lost.insert(message.serial);
        }
        const Manifest everything{.start = files_.first_position(), .end = {UINT32_MAX, 0}};
        Rebuilder rebuilder{everything, lost};
        walk_log(files_, everything.start, rebuilder);
        Rebuilt history = std::move(rebuilder).finish();

        adopt_unlisted_messages(history.catalog);
        const auto is_saved = [this](Serial serial) { return catalog().find(serial) != nullptr; };
        std::erase_if(losses().messages,
                      [&](const LostMessage& message) { return is_saved(message.serial); });
        for (BrokenUnit& unit : history.units) {
            std::erase_if(unit.lost, is_saved);
            for (const Serial serial : unit.lost) {
                lost.erase(serial);
            }
            if (!unit.lost.empty()) {
                losses().units.push_back(std::move(unit));
            }
        }
        for (LostMessage& message : losses().messages) {
            message.has_known_unit = !lost.contains(message.serial);
        }
    }

    void adopt_unlisted_messages(const Catalog& history) {
        PieceReader reader{files_.disk};
        for (const auto& entry : history.messages()) {
            const Message& message = *entry.second;
            const auto covers_it = [&](const Hole& hole) { return hole.covers(message.serial); };
            if (std::ranges::any_of(losses().holes, covers_it) &&
                check_content(reader, history, message)) {
                Bytes item;
                Encoder encoder{item};
                history.snapshot_message(encoder, message);
                if (catalog().restore(item)) {
                    survey_.uncertain.insert(message.serial);
                }
            }
        }
    }

    void count_messages_in_flaws() {
        for (Flaw& flaw : survey_.flaws) {
            std::set<Serial> messages;
            const auto [first, end] = lost_pieces_.equal_range(flaw.segment);
            for (auto next = first; next != end; ++next) {
                const auto& [serial, extent] = next->second;
                const Position last{flaw.segment, extent.start.offset + extent.length - 1};
                if (file_offset(extent.start) < flaw.offset + flaw.size &&
                    file_offset(last) >= flaw.offset) {
                    messages.insert(serial);
                }
            }
            flaw.messages = messages.size();
        }
    }

    LogFiles files_;
    HeaderCheck check_header_;
    Manifest manifest_;
    bool has_lost_manifest_ = false;
    std::multimap<SegmentNumber, std::pair<Serial, Extent>> lost_pieces_;
    Survey survey_;
};

}  // namespace

Serial Survey::first_sure_serial() const {
    return losses.gaps.empty() ? Serial{} : losses.gaps.back().next_serial;
}

Result<Survey> survey_store(Disk& disk, HeaderCheck check_header) {
    DiskView view{disk};
    return segments_on(view).and_then(
        [&](Segments segments) { return Surveyor{view, std::move(segments), check_header}.run(); });
}

}  // namespace quoin::store
