#include "backup/findings.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "store/files.hpp"
#include "store/sector.hpp"

namespace quoin::backup {
namespace {

using store::QueueId;
using store::Serial;

std::uint64_t number_of(Serial serial) {
    return static_cast<std::uint64_t>(serial);
}

class Writer {
public:
    Writer(const store::Survey& survey, const Mending& mending, const store::Disk& disk)
        : survey_(survey), catalog_(survey.holdings.catalog), mending_(mending), disk_(disk) {}

    std::vector<std::string> run() && {
        for (const std::string& note : survey_.notes) {
            add("note: a start would say: {}", note);
        }
        for (const store::Flaw& flaw : survey_.flaws) {
            add("damage: {}. {}", flaw.description, effect_of(flaw));
        }
        describe_gaps();
        describe_holes();
        for (const auto& [key, cause] : mending_.dropped) {
            add("lost: the definition {}, which cannot be read: {}", key, cause);
        }
        describe_lost_messages();
        describe_broken_units();
        describe_moved_messages();
        describe_repeats();
        describe_channels();
        return std::move(lines_);
    }

private:
    template <typename... Arguments>
    void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        std::string line = fmt::format(format, std::forward<Arguments>(arguments)...);
        // A key can hold a topic string, with which an application could forge a finding.
        std::ranges::replace_if(
            line, [](char each) { return static_cast<unsigned char>(each) < ' '; }, '?');
        lines_.push_back(std::move(line));
    }

    [[nodiscard]] std::string place(store::Position position) const {
        return fmt::format("offset {} of {}", store::file_offset(position),
                           disk_.path_of(store::segment_file(position.segment)));
    }

    [[nodiscard]] std::string queue(QueueId id) const {
        const auto found = mending_.queues.find(id);
        return found != mending_.queues.end()
                   ? found->second
                   : fmt::format("queue number {}", static_cast<std::uint32_t>(id));
    }

    static std::string name(Serial serial, const MessageId& id) {
        return fmt::format("message {} (MsgId {})", number_of(serial), to_hex(id.bytes));
    }

    static std::string name(const store::Message& message) {
        return name(message.serial, message.summary.message_id);
    }

    [[nodiscard]] std::string effect_of(const store::Flaw& flaw) const {
        const store::Position start = survey_.checkpoint;
        if (flaw.segment == 0) {
            return "The other copy, or else the log, tells what it said";
        }
        if (flaw.messages > 0) {
            return fmt::format("Queued messages that had content there: {}", flaw.messages);
        }
        if (survey_.obstacle && std::pair{flaw.segment, flaw.offset + flaw.size} >
                                    std::pair{start.segment, store::file_offset(start)}) {
            return "It lies in the log that a start reads";
        }
        return "It holds nothing that is known to be needed";
    }

    void describe_gaps() {
        for (const store::Gap& gap : survey_.losses.gaps) {
            add("lost: {} after {}. What they defined or deleted is undone, and a message whose "
                "entry went with its commit has left no trace",
                gap.most_commits ? fmt::format("at most {} commits", *gap.most_commits)
                                 : "any commits that were made",
                place(gap.start));
        }
    }

    void describe_holes() {
        for (const store::Hole& hole : survey_.losses.holes) {
            if (hole.has_definitions) {
                add("lost: any definitions between '{}' and '{}', which the checkpoint listed near "
                    "{}. Load your definitions again, security rules among them",
                    hole.key_before.empty() ? "the first" : hole.key_before,
                    hole.key_after.empty() ? "the last" : hole.key_after, place(hole.start));
            }
            if (hole.has_messages()) {
                add("lost: any of messages {} to {} that was queued and is not set apart below, "
                    "since the checkpoint listed them near {}",
                    number_of(hole.first_serial), number_of(hole.end_serial) - 1,
                    place(hole.start));
                add("part: other messages that were put in one unit of work with any of messages "
                    "{} to {} are delivered without them",
                    number_of(hole.first_serial), number_of(hole.end_serial) - 1);
            }
        }
    }

    void describe_lost_messages() {
        for (const store::LostMessage& lost : survey_.losses.messages) {
            const std::string which =
                lost.identity
                    ? name(lost.serial, lost.identity->id) + " on " + queue(lost.identity->queue)
                    : fmt::format("message {}", number_of(lost.serial));
            add("lost: {}: {}", which, lost.cause);
            if (!lost.has_known_unit) {
                add("part: the log no longer shows which unit of work put message {}. Any other "
                    "message that it put is delivered without this one",
                    number_of(lost.serial));
            }
        }
    }

    void describe_broken_units() {
        for (const store::BrokenUnit& unit : survey_.losses.units) {
            const std::uint64_t first = number_of(unit.lost.front());
            const std::string more =
                unit.lost.size() > 1 ? fmt::format(" and {} more", unit.lost.size() - 1) : "";
            for (const Serial serial : unit.other_puts) {
                if (const store::Message* message = catalog_.find(serial)) {
                    add("part: {} on {} is delivered without the lost message {}{} of its unit of "
                        "work",
                        name(*message), queue(message->summary.queue), first, more);
                }
            }
            if (unit.gets > 0) {
                add("part: the unit of work that put the lost message {}{} also got {}, and those "
                    "gets stand",
                    first, more, unit.gets);
            }
        }
    }

    void describe_moved_messages() {
        for (const Mending::MovedMessage& moved : mending_.moved) {
            add("apart: {} for {} goes to {}: {}", name(*catalog_.find(moved.serial)),
                queue(moved.from), queue(moved.to),
                moved.is_uncertain ? "its put may not have been committed, or it may have been got"
                                   : "the definition of its queue is lost");
        }
    }

    void describe_repeats() {
        struct Run {
            const store::Message* first = nullptr;
            const store::Message* last = nullptr;
            std::size_t count = 0;
        };
        std::map<QueueId, Run> runs;
        for (const auto& [serial, message] : catalog_.messages()) {
            if (serial < survey_.first_sure_serial() && !survey_.uncertain.contains(serial)) {
                Run& run =
                    runs.try_emplace(message->summary.queue, Run{message.get()}).first->second;
                run.last = message.get();
                ++run.count;
            }
        }
        for (const auto& [id, run] : runs) {
            add("again: a lost commit may have got any of the {} that were put first on {}, from "
                "{} "
                "to {}",
                run.count, queue(id), name(*run.first), name(*run.last));
        }
        for (const BranchRecord& record : mending_.prepared) {
            if (!survey_.losses.gaps.empty()) {
                add("again: a lost commit may have decided the prepared transaction {}",
                    transaction_name(record.number));
            }
        }
    }

    void describe_channels() {
        for (const engine::SavedChannel& saved : mending_.channels) {
            if (!survey_.losses.gaps.empty()) {
                add("again: a lost commit may have taken channel {}{}{} past sequence number "
                    "{}. If so, it will not run until it is reset",
                    saved.channel.view(), saved.partner.empty() ? "" : " with ",
                    saved.partner.view(), saved.committed.sequence_number);
            }
            if (saved.doubt) {
                add("note: {}", describe_doubt(saved));
            }
        }
    }

    const store::Survey& survey_;
    const store::Catalog& catalog_;
    const Mending& mending_;
    const store::Disk& disk_;
    std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> describe_findings(const store::Survey& survey, const Mending& mending,
                                           const store::Disk& disk) {
    return Writer{survey, mending, disk}.run();
}

std::string describe_doubt(const engine::SavedChannel& sender) {
    return fmt::format(
        "the last {} messages that channel {} took from {} are in doubt, as batch "
        "{:016X}",
        sender.doubt->message_count, sender.channel.view(), sender.queue.view(),
        sender.doubt->mark.id);
}

}  // namespace quoin::backup
