// What a repository does with a letter.

#include <algorithm>

#include <fmt/core.h>

#include "cluster/repository.hpp"

namespace quoin::cluster {
namespace {

/// Between two sweeps. If what loses letters also loses the retelling, there would be no end to it.
constexpr int most_mends = 4;

}  // namespace

void Repository::read(const Postmark& postmark, const Letter& letter) {
    if (!standing().is_member || !admits(postmark)) {
        return;
    }
    const QueueManagerName& name = postmark.writer;
    if (is_superseded({name, letter.writer})) {
        read_records(name, letter, false);
        return;
    }
    Correspondent& writer = state_.correspondents[name];
    if (writer.certificate.empty()) {
        writer.certificate = postmark.certificate;
    }
    keep_in_step(name, letter);
    note_role(name, letter);
    const bool is_believed = writer.is_trusted && letter.is_full;
    read_records(name, letter, is_believed);
    read_questions(name, letter);
    if (is_believed) {
        read_answers(name, letter);
    }
    if (letter.is_complete && std::exchange(writer.is_retelling, false) && is_believed) {
        drop_doubted();
    }
    state_.save(name, writer);
    review();
}

bool Repository::admits(const Postmark& postmark) const {
    if (postmark.writer == self_.name) {
        diagnostics_.error(fmt::format(
            "Cluster {} has another queue manager called {}, or a CLUSSDR here leads back here",
            state_.cluster.view(), self_.name.view()));
        return false;
    }
    const auto known = state_.correspondents.find(postmark.writer);
    if (known == state_.correspondents.end() || known->second.certificate.empty() ||
        postmark.certificate.empty() || known->second.certificate == postmark.certificate) {
        return true;
    }
    diagnostics_.error(fmt::format(
        "Cluster {0} ignores a queue manager that calls itself {1} and has the certificate of "
        "'{2}', since that name has been '{3}'. If {1} has a new certificate: REFRESH "
        "CLUSTER('{0}')",
        state_.cluster.view(), postmark.writer.view(), postmark.certificate,
        known->second.certificate));
    return false;
}

void Repository::keep_in_step(const QueueManagerName& name, const Letter& letter) {
    Correspondent& writer = state_.correspondents.at(name);
    const bool follows = letter.writer == writer.id && letter.number == writer.letters_heard + 1;
    // It may be an old one come again, and then it has undone what the later ones asked.
    const bool goes_back = letter.writer == writer.id && letter.number <= writer.letters_heard;
    writer.id = letter.writer;
    writer.letters_heard = letter.number;
    if (letter.is_fresh) {
        state_.forget_interests(name);
        writer.is_retelling = true;
    }
    // Even a fresh letter does not make up for a lost one that asked for a retelling.
    if (letter.wants_retelling) {
        start_afresh(name, goes_back ? Ways::both : Ways::one);
    } else if (!follows) {
        mend(name, letter.is_fresh && !goes_back ? Ways::one : Ways::both);
    }
}

void Repository::mend(const QueueManagerName& name, Ways ways) {
    Correspondent& correspondent = state_.correspondents.at(name);
    correspondent.is_out_of_step = ++correspondent.mend_count > most_mends;
    if (!correspondent.is_out_of_step) {
        start_afresh(name, ways);
    }
    if (ways == Ways::both) {
        diagnostics_.warning(fmt::format(
            "Cluster {} has missed a message from the repository of {}, so the two will tell each "
            "other everything again{}",
            state_.cluster.view(), name.view(),
            correspondent.is_out_of_step ? " within an hour" : ""));
    }
}

void Repository::note_missed(const QueueManagerName& name) {
    if (standing().is_member && state_.correspondents.contains(name)) {
        mend(name, Ways::both);
    }
}

void Repository::note_role(const QueueManagerName& name, const Letter& letter) {
    Correspondent& writer = state_.correspondents.at(name);
    const bool is_news = !writer.has_written || writer.is_full != letter.is_full;
    writer.has_written = true;
    writer.is_full = letter.is_full;
    writer.subscribes = letter.subscribes;
    if (is_news && !letter.is_full) {
        warn_of_partial(name);
    } else if (is_news && standing().is_full && !writer.is_trusted) {
        diagnostics_.information(fmt::format(
            "{} is a full repository of cluster {}. Other members will use it once a CLUSSDR "
            "leads to it from here",
            name.view(), state_.cluster.view()));
    }
}

void Repository::read_records(const QueueManagerName& name, const Letter& letter,
                              bool is_believed) {
    const Member writer{name, letter.writer};
    const auto known = state_.correspondents.find(name);
    const bool is_stranger =
        !standing().is_full && (known == state_.correspondents.end() || !known->second.is_trusted);
    std::size_t refused = 0;
    for (const Record& record : letter.records) {
        if (!is_believed && record.key.owner != writer) {
            ++refused;
        } else if (record.key.owner == self_) {
            correct(record);
        } else if (is_stranger && record.key.subject == Subject::channel) {
            accept_provisionally(record);
        } else if (is_wanted(record.key, is_believed)) {
            accept(record, name);
        }
    }
    if (refused > 0) {
        diagnostics_.warning(fmt::format(
            "Cluster {} ignores {} records of other members from {}, which is not a full "
            "repository that a CLUSSDR leads to",
            state_.cluster.view(), refused, name.view()));
    }
}

/// A partial repository takes only what will be kept current.
bool Repository::is_wanted(const Key& key, bool is_believed) const {
    return standing().is_full || key.subject == Subject::channel ||
           (is_believed &&
            (key.subject != Subject::queue || state_.questions.find(Name{key.name}) != nullptr));
}

/// Anyone who can call may claim any name, and a partial repository has no certificate on file for
/// most. But it must be able to tell a caller that it is not a full one.
void Repository::accept_provisionally(const Record& channel) {
    if (!std::ranges::all_of(table().channels_of(channel.key.owner.name),
                             [](const Entry* each) { return each->record.is_provisional(); })) {
        return;
    }
    enter({channel.key, 0, channel.is_withdrawn, channel.attributes}, channel.key.owner.name);
    ask_about(channel);
}

void Repository::accept(const Record& record, const QueueManagerName& source) {
    Entry* old = state_.table.find(record.key);
    if (old != nullptr && record.version <= old->record.version) {
        old->is_doubted = old->is_doubted && record.version < old->record.version;
        return;
    }
    const bool is_new = old == nullptr || old->record.is_withdrawn;
    enter(record, source);
    if (record.is_withdrawn) {
        return;
    }
    ask_about(record);
    if (record.key.subject == Subject::channel) {
        note_member(record, is_new);
    }
}

void Repository::ask_about(const Record& record) {
    if (record.key.subject == Subject::queue) {
        ask_once(Name{record.key.name});
    }
    // Even of a topic, since only the owner's channels show whether it has been superseded.
    ask_once(Name{record.key.owner.name.view()});
}

void Repository::note_member(const Record& channel, bool is_new) {
    const Member& owner = channel.key.owner;
    for (const Entry* other : table().about(Name{owner.name.view()})) {
        if (other->record.is_provisional() && other->record.key.subject == Subject::channel) {
            drop(other->record.key);
        }
    }
    // Its record is newer than its last letter, which it may have no way to follow.
    if (const auto known = state_.correspondents.find(owner.name);
        known != state_.correspondents.end() && channel.is_of_full_repository() &&
        !known->second.is_full && std::exchange(known->second.has_written, false)) {
        state_.save(owner.name, known->second);
    }
    if (!is_new) {
        return;
    }
    for (const Entry* other : table().channels_of(owner.name)) {
        if (const MemberId& id = other->record.key.owner.id; id != owner.id) {
            diagnostics_.warning(fmt::format(
                "AMQ9468W: Cluster {0} has two queue managers called {1}, and only the newer gets "
                "messages. To remove the older, at a full repository: RESET CLUSTER('{0}') "
                "QMID('{2}') ACTION(FORCEREMOVE) QUEUES(YES)",
                state_.cluster.view(), owner.name.view(), std::min(id, owner.id).view()));
            break;
        }
    }
}

/// The cluster has a version of one of this member's own records that it does not know, as after a
/// restore. What is here is the truth.
void Repository::correct(const Record& claimed) {
    if (const Entry* own = state_.table.find(claimed.key)) {
        if (own->record.version < claimed.version) {
            issue(own->record, claimed.version);
        }
    } else if (!claimed.is_withdrawn) {
        issue({.key = claimed.key, .is_withdrawn = true}, claimed.version);
    }
}

void Repository::read_questions(const QueueManagerName& name, const Letter& letter) {
    Questions& interests = state_.correspondents.at(name).interests;
    if (!standing().is_full) {
        return;
    }
    for (const Name& question : letter.questions) {
        if (interests.size() >= most_questions) {
            diagnostics_.error(
                fmt::format("{} has asked cluster {} about {} names, and gets no more answers",
                            name.view(), state_.cluster.view(), most_questions));
            return;
        }
        state_.save(name, interests.put({question, ++state_.last_change, clock_()}));
    }
}

void Repository::read_answers(const QueueManagerName& writer, const Letter& letter) {
    for (const Name& name : letter.answers) {
        const Question* asked = state_.questions.find(name);
        if (asked != nullptr && !asked->is_answered) {
            state_.save(state_.questions.put({name, asked->change, asked->asked, true}));
            Awaited& awaited = awaited_[name] = {clock_()};
            for (const auto& [other, correspondent] : state_.correspondents) {
                if (correspondent.is_upstream) {
                    awaited.repositories.push_back(other);
                }
            }
        }
        if (const auto awaited = awaited_.find(name); awaited != awaited_.end()) {
            std::erase(awaited->second.repositories, writer);
            if (awaited->second.repositories.empty() || has_any(name)) {
                awaited_.erase(awaited);
            }
        }
    }
}

}  // namespace quoin::cluster
