#include "cluster/state.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "cluster/flags.hpp"

namespace quoin::cluster {
namespace {

constexpr std::uint8_t state_format = 1;

/// No repository gets this far. Counting on from a higher number could wrap round to 0, and the
/// repository would then send the same letters for ever.
constexpr Change highest_change = Change{1} << 63U;

// The letter in a key that says which part it holds.
constexpr char standing_part = 's';
constexpr char entry_part = 'r';
constexpr char question_part = 'q';
constexpr char correspondent_part = 'c';
constexpr char interest_part = 'i';

constexpr std::array standing_flags{&Standing::is_member, &Standing::is_full,
                                    &Standing::is_suspended, &Standing::is_forced};
constexpr std::array correspondent_flags{
    &Correspondent::has_written,    &Correspondent::is_full,
    &Correspondent::subscribes,     &Correspondent::is_trusted,
    &Correspondent::is_upstream,    &Correspondent::is_owed_retelling,
    &Correspondent::owes_retelling, &Correspondent::is_out_of_step};

Encoder begin_value(std::optional<Bytes>& value) {
    Encoder output{value.emplace()};
    output.put(state_format);
    return output;
}

std::int64_t microseconds_of(WallTime time) {
    return time.time_since_epoch().count();
}

/// A difference between two of them cannot overflow.
WallTime read_time(Decoder& input) {
    return WallTime{WallTime::duration{std::max<std::int64_t>(input.read<std::int64_t>(), 0)}};
}

void put_question(Encoder& output, const Question& question) {
    output(question.name, question.change, microseconds_of(question.asked),
           static_cast<std::uint8_t>(question.is_answered));
}

Question read_question(Decoder& input) {
    return {input.read<Name>(), input.read<Change>(), read_time(input),
            input.read<std::uint8_t>() != 0};
}

void read_standing(Decoder& input, Standing& standing) {
    unpack_flags(input.read<std::uint16_t>(), standing, standing_flags);
    for (auto left = input.read<std::uint32_t>(); left > 0 && input.ok(); --left) {
        Introduction& introduction = standing.introductions[input.read<ChannelName>()];
        introduction.connection_name = input.read<std::string_view>();
        input.get(introduction.partner);
    }
}

Entry read_entry(Decoder& input) {
    Entry entry;
    entry.record.decode(input);
    input.get(entry.change);
    entry.learned = read_time(input);
    entry.updated = read_time(input);
    input.get(entry.source);
    return entry;
}

/// Gives the latest change that it mentions.
Change read_correspondent(Decoder& input, Correspondent& correspondent) {
    input.get(correspondent.id);
    correspondent.certificate = input.read<std::string_view>();
    unpack_flags(input.read<std::uint16_t>(), correspondent, correspondent_flags);
    input(correspondent.letters_sent, correspondent.letters_heard, correspondent.told,
          correspondent.retold);
    return std::max(correspondent.told, correspondent.retold);
}

}  // namespace

ClusterName State::cluster_in(std::string_view key) {
    key.remove_prefix(key_prefix.size());
    return ClusterName{key.substr(0, key.find(' '))};
}

std::string State::key_of(char part, std::string_view rest) const {
    return fmt::format("{}{} {}{}", key_prefix, cluster.view(), part, rest);
}

std::string State::key_of(const Key& key) const {
    return key_of(entry_part, fmt::format("{} {} {} {}", static_cast<int>(key.subject),
                                          key.owner.name.view(), key.owner.id.view(), key.name));
}

std::string State::key_of(const QueueManagerName& name, const Name& interest) const {
    return key_of(interest_part, fmt::format("{} {}", name.view(), interest.view()));
}

Result<void> State::load(std::string_view key, ByteView value) {
    const std::size_t place = key_prefix.size() + cluster.view().size() + 1;
    Decoder input{value};
    const bool is_known = input.read<std::uint8_t>() == state_format && place < key.size();
    const char part = is_known ? key[place] : '\0';
    Change change = 0;
    if (part == standing_part) {
        read_standing(input, standing);
    } else if (part == entry_part) {
        change = table.put(read_entry(input)).change;
    } else if (part == question_part) {
        change = questions.put(read_question(input)).change;
    } else if (part == correspondent_part) {
        change = read_correspondent(input, correspondents[input.read<QueueManagerName>()]);
    } else if (part == interest_part) {
        Questions& interests = correspondents[input.read<QueueManagerName>()].interests;
        change = interests.put(read_question(input)).change;
    } else {
        input.reject();
    }
    if (!input.ok() || !input.at_end() || change > highest_change) {
        return fail(fmt::format(
            "cannot read what is stored of cluster {}: it may come from a newer release",
            cluster.view()));
    }
    last_change = std::max(last_change, change);
    return {};
}

void State::save_standing() {
    Encoder output = begin_value(writes[key_of(standing_part)]);
    output(pack_flags(standing, standing_flags),
           static_cast<std::uint32_t>(standing.introductions.size()));
    for (const auto& [channel, introduction] : standing.introductions) {
        output(channel, std::string_view{introduction.connection_name}, introduction.partner);
    }
}

void State::save(const Entry& entry) {
    Encoder output = begin_value(writes[key_of(entry.record.key)]);
    entry.record.encode(output);
    output(entry.change, microseconds_of(entry.learned), microseconds_of(entry.updated),
           entry.source);
}

void State::save(const Question& question) {
    Encoder output = begin_value(writes[key_of(question_part, question.name.view())]);
    put_question(output, question);
}

void State::save(const QueueManagerName& name, const Correspondent& correspondent) {
    Encoder output = begin_value(writes[key_of(correspondent_part, name.view())]);
    output(name, correspondent.id, std::string_view{correspondent.certificate},
           pack_flags(correspondent, correspondent_flags), correspondent.letters_sent,
           correspondent.letters_heard, correspondent.told, correspondent.retold);
}

void State::save(const QueueManagerName& name, const Question& interest) {
    Encoder output = begin_value(writes[key_of(name, interest.name)]);
    output.put(name);
    put_question(output, interest);
}

void State::forget(const Key& key) {
    writes[key_of(key)].reset();
    table.erase(key);
}

void State::forget_question(const Name& name) {
    writes[key_of(question_part, name.view())].reset();
    questions.erase(name);
}

void State::forget_interests(const QueueManagerName& name) {
    Questions& interests = correspondents.at(name).interests;
    for (const auto& [interest, question] : interests.all()) {
        writes[key_of(name, interest)].reset();
    }
    interests = {};
}

void State::forget_correspondent(const QueueManagerName& name) {
    forget_interests(name);
    writes[key_of(correspondent_part, name.view())].reset();
    correspondents.erase(name);
}

}  // namespace quoin::cluster
