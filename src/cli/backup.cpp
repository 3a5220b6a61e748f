// `quoin backup`, `quoin restore` and `quoin verify`.
#include <fmt/core.h>

#include "backup/operations.hpp"
#include "cli/control.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "installation/locations.hpp"

namespace quoin::cli {
namespace {

namespace fs = std::filesystem;

std::string in_words(const backup::Tally& tally) {
    return fmt::format("{} persistent messages of {} bytes", tally.messages, tally.body_bytes);
}

std::string in_words(const backup::Summary& summary) {
    return fmt::format("{} as it was on {} at {} UTC, with {}", summary.name.view(),
                       attribute_date(summary.taken_at), attribute_time(summary.taken_at),
                       in_words(summary.tally));
}

std::string describe_links(const backup::Summary& summary) {
    std::string text;
    for (const std::string& link : summary.links) {
        text += fmt::format("{} is a symbolic link: what it leads to is not in the backup.\n",
                            escaped(link, Layout::one_line));
    }
    return text;
}

std::string describe_transactions(const backup::Tally& tally) {
    std::string text;
    for (const std::string& name : tally.prepared_transactions) {
        text += fmt::format(
            "- Transaction {} is in doubt. If its transaction manager has decided it since, make "
            "the same decision with rsvmqtrn before that reconnects.\n",
            name);
    }
    return text;
}

std::string describe_channels(const backup::Tally& tally) {
    if (!tally.has_channels) {
        return {};
    }
    std::string text =
        "- A message channel that has moved messages since then is out of step with its partner, "
        "and will not run until RESET CHANNEL. What it had sent is then sent again.\n";
    for (const std::string& batch : tally.batches_in_doubt) {
        text += fmt::format(
            "- In the backup, {}. If the channel cannot settle that with its partner, use RESOLVE "
            "CHANNEL.\n",
            batch);
    }
    return text;
}

/// `output` is made before the work, so that a file at its size limit is an error like any other.
int conclude(std::string_view subcommand, const Output& output, const Result<std::string>& text) {
    const Result<void> done = text.and_then([&](const auto& lines) { return output.write(lines); });
    return done ? 0 : complain(subcommand, done.error());
}

class Backup final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "backup",
            .summary = "Back up a queue manager, running or not",
            .options{
                {"FOLDER", &folder_, "Where to put it. It must not exist", {}, Presence::required},
                {"-m,--manager", &manager_, "The queue manager, if not the default one", "NAME"},
            },
            .details =
                R"(The backup holds all that was committed before it began, and the queue manager's
users, settings and keys. Only root and the queue manager's owner can take one.

Example:
  quoin backup /backups/QM1-monday -m QM1

Exit codes: 0 done, 1 failed, 2 bad command line.)"};
    }

    int run() override {
        const StandardOutput output;
        const auto found = find_existing(manager_);
        if (!found) {
            return complain("backup", {found.error().message});
        }
        const auto report = [&](const backup::Summary& summary) {
            return fmt::format("Backed up {}.\n{}", in_words(summary), describe_links(summary));
        };
        return conclude("backup", output,
                        backup::take_backup(found->folder, found->name, folder_).map(report));
    }

private:
    std::string folder_;
    std::optional<std::string> manager_;
};

class Restore final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "restore",
            .summary = "Make a queue manager again from its backup",
            .options{
                {"FOLDER", &folder_, "What 'quoin backup' made", {}, Presence::required},
                {"--check", &only_checks_, "Only check that the backup is whole"},
            },
            .details =
                R"(The queue manager gets its old name, and must not exist. Set QUOIN_DATA to choose
where it goes. Run this as the user who is to run the queue manager.

Exit codes: 0 done, 1 failed, 2 bad command line.)"};
    }

    int run() override {
        const StandardOutput output;
        return conclude("restore", output, only_checks_ ? check() : restore());
    }

private:
    [[nodiscard]] Result<std::string> check() const {
        return backup::check_backup(folder_).map([](const backup::Summary& summary) {
            return fmt::format("The backup is whole. It holds {}.\n", in_words(summary));
        });
    }

    [[nodiscard]] Result<std::string> restore() const {
        return installation::data_root()
            .and_then([&](const fs::path& root) { return backup::restore_backup(folder_, root); })
            .map([](const backup::Summary& summary) {
                return fmt::format(
                    "Restored {}.\n{}"
                    "Before you start it:\n"
                    "- Messages that were got since then will be delivered again.\n"
                    "- Messages that were put since then are gone, as are changes to definitions, "
                    "authorities and passwords.\n"
                    "- New message identifiers start beyond those that were issued since.\n{}{}",
                    in_words(summary), describe_links(summary),
                    describe_transactions(summary.tally), describe_channels(summary.tally));
            });
    }

    std::string folder_;
    bool only_checks_ = false;
};

class Verify final : public Subcommand {
public:
    Usage usage() override {
        return {
            .name = "verify",
            .summary = "Check a stopped queue manager's store, and salvage a damaged one",
            .options{
                {"-m,--manager", &manager_, "The queue manager, if not the default one", "NAME"},
                {"--salvage", &salvage_root_,
                 "Copy all that is whole to a queue manager of the same name in this data folder",
                 "FOLDER"},
            },
            .details = R"(Nothing in the queue manager's own folder is changed.

Example:
  quoin verify -m QM1 --salvage /srv/saved
  QUOIN_DATA=/srv/saved strmqm QM1

Exit codes, which are the same with --salvage:
  0 sound                            3 damaged, and nothing is lost
  1 could not check or salvage it    4 it starts, and some messages are lost
  2 bad command line                 5 it does not start)"};
    }

    int run() override {
        const StandardOutput output;
        const auto found = find_existing(manager_);
        if (!found) {
            return complain("verify", {found.error().message});
        }
        if (salvage_root_ && salvage_root_->empty()) {
            return complain("verify", {"--salvage needs a folder"}, exit_misused);
        }
        const auto root =
            salvage_root_ ? std::optional{fs::absolute(*salvage_root_)} : std::nullopt;
        const auto verdict = backup::verify(found->folder, found->name, root);
        const auto text =
            verdict.map([&](const auto& given) { return report(given, *found, root); });
        const int code = conclude("verify", output, text);
        return code != 0 ? code : meaning_of(verdict->health).exit_code;
    }

private:
    struct Meaning {
        int exit_code;
        std::string_view words;
    };

    static Meaning meaning_of(backup::Health health) {
        switch (health) {
            case backup::Health::sound:
                return {0, "is sound"};
            case backup::Health::flawed_without_loss:
                return {3, "is damaged, and nothing is lost"};
            case backup::Health::loses_messages:
                return {4, "is damaged: it starts, and some messages are lost"};
            case backup::Health::cannot_start:
                break;
        }
        return {5, "is damaged, and does not start"};
    }

    static std::string report(const backup::Verdict& verdict, const Place& place,
                              const std::optional<fs::path>& root) {
        std::string text;
        for (const std::string& line : verdict.findings) {
            text += escaped(line, Layout::one_line) + '\n';
        }
        text += fmt::format("{} {}. Whole: {}.\n", place.name.view(),
                            meaning_of(verdict.health).words, in_words(verdict.tally));
        if (root) {
            text +=
                fmt::format("Salvaged into {}. Start it with QUOIN_DATA={}\n",
                            installation::folder_of(*root, place.name).native(), root->native());
        } else if (verdict.health >= backup::Health::loses_messages) {
            text += "Restore a backup, or add --salvage FOLDER to save what is whole.\n";
        }
        return text;
    }

    std::optional<std::string> manager_;
    std::optional<std::string> salvage_root_;
};

}  // namespace

std::unique_ptr<Subcommand> make_backup() {
    return std::make_unique<Backup>();
}

std::unique_ptr<Subcommand> make_restore() {
    return std::make_unique<Restore>();
}

std::unique_ptr<Subcommand> make_verify() {
    return std::make_unique<Verify>();
}

}  // namespace quoin::cli
