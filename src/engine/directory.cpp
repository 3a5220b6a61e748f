#include "engine/directory.hpp"

#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include "base/codec.hpp"
#include "engine/clustering/passage.hpp"
#include "engine/put_rules.hpp"
#include "engine/vouchers.hpp"

namespace quoin::engine {
namespace {

using objects::Definition;
using objects::Family;

constexpr std::string_view object_prefix = "object/";
/// Holds the newest edition of the SYSTEM objects that this queue manager has been given.
constexpr std::string_view edition_key = "edition";

/// It allocates nothing, because each open looks for a policy.
fmt::memory_buffer spell_key(Family family, std::string_view name) {
    fmt::memory_buffer key;
    key.append(object_prefix);
    const fmt::format_int number{static_cast<int>(family)};
    key.append(std::string_view{number.data(), number.size()});
    key.push_back('/');
    key.append(name);
    return key;
}

std::string key_of(Family family, std::string_view name) {
    return fmt::to_string(spell_key(family, name));
}

void set_if_present(Definition& definition, objects::Selector selector, objects::Value value) {
    if (objects::find_attribute(definition.kind(), selector) != nullptr) {
        definition.set(selector, std::move(value));
    }
}

/// The time tells a queue manager from an earlier one of the same name. IBM's has whole seconds,
/// but a script can delete and make a Quoin one several times in that.
std::string identifier_for(std::string_view name, WallTime now) {
    const auto milliseconds = std::chrono::floor<std::chrono::milliseconds>(now.time_since_epoch());
    const std::string whole =
        fmt::format("{:.28}_{}_{}", name, attribute_date(now), attribute_time(now));
    const std::string exact = fmt::format("{}.{:03}", whole, milliseconds.count() % 1000);
    return exact.size() <= MQ_Q_MGR_IDENTIFIER_LENGTH ? exact : whole;
}

QueueName initiation_queue_of(const Queue& queue) {
    return queue.is(objects::Kind::local_queue)
               ? QueueName{queue.definition.text(MQCA_INITIATION_Q_NAME)}
               : QueueName{};
}

/// Works out once what each put and get would otherwise have to look up.
void derive_rules(Queue& queue) {
    const auto is_enabled = [&](objects::Selector event) {
        return queue.is(objects::Kind::local_queue) && queue.definition.integer(event) != 0;
    };
    queue.put_rules = put_rules_of(queue.definition);
    queue.reports_high_depth = is_enabled(MQIA_Q_DEPTH_HIGH_EVENT);
    queue.reports_low_depth = is_enabled(MQIA_Q_DEPTH_LOW_EVENT);
    queue.is_command_queue =
        queue.name() == command_queue_name || queue.name() == letter_queue_name;
    queue.serves_cluster = queue.serves_cluster || queue.name() == letter_queue_name ||
                           queue.name() == shared_transmission_queue;
}

}  // namespace

Result<void> Directory::load(const QueueManagerName& name) {
    Result<void> loaded;
    std::uint32_t edition = 1;
    store_.for_each_definition([&](std::string_view key, ByteView value) {
        if (key == edition_key) {
            edition = Decoder{value}.read<std::uint32_t>();
        } else if (loaded && key.starts_with(object_prefix)) {
            loaded = load_definition(value).map_error([&](const Error& error) {
                return Error{fmt::format("cannot read the stored {}: {}", key, error.message)};
            });
        }
    });
    if (!loaded) {
        return loaded;
    }
    if (!queue_manager_) {
        add_defaults(objects::default_objects(name.view()));
        return load_messages();
    }
    if (queue_manager_->name() != name.view()) {
        return fail(fmt::format("this data belongs to queue manager {}, not {}",
                                queue_manager_->name(), name.view()));
    }
    // Objects of earlier editions are not looked at, so one that was deleted stays deleted.
    return load_messages().map([&] {
        if (edition < objects::newest_edition()) {
            add_defaults(objects::system_objects_after(edition));
        }
    });
}

Result<void> Directory::load_definition(ByteView stored) {
    Decoder decoder{stored};
    const auto id = decoder.read<store::QueueId>();
    return Definition::decode(decoder.rest()).map([&](Definition definition) {
        last_queue_id_ = std::max(last_queue_id_, static_cast<std::uint32_t>(id));
        place(std::move(definition), id);
    });
}

Result<void> Directory::load_messages() {
    absl::flat_hash_map<store::QueueId, Queue*> by_id;
    for (const auto& [name, queue] : queues_) {
        by_id.emplace(queue->id, queue.get());
    }
    std::size_t strays = 0;
    store_.for_each_message([&](const store::Message& message) {
        const auto found = by_id.find(message.summary.queue);
        if (found == by_id.end() || message.summary.priority > highest_priority) {
            ++strays;
            return;
        }
        if (message.is_held) {
            return;  // Its transaction takes it up.
        }
        found->second->available.insert(message);
        ++found->second->depth;
        found->second->tally(message, +1);
    });
    if (strays > 0) {
        return fail(fmt::format("{} stored messages belong to no queue", strays));
    }
    return {};
}

void Directory::add_defaults(std::vector<Definition> definitions) {
    const WallTime now = runtime_.wall_time();
    store::Transaction transaction;
    for (Definition& definition : definitions) {
        if (find(objects::family_of(definition.kind()), definition.name()) != nullptr) {
            continue;
        }
        set_if_present(definition, MQCA_Q_MGR_IDENTIFIER, identifier_for(definition.name(), now));
        save_in(transaction, std::move(definition));
    }
    Bytes edition;
    Encoder{edition}.put(objects::newest_edition());
    transaction.define(edition_key, edition);
    commit(transaction);
}

QueueReference Directory::find_queue(std::string_view name) const {
    const auto found = queues_.find(name);
    return found == queues_.end() ? nullptr : found->second;
}

const Definition* Directory::find(Family family, std::string_view name) const {
    if (family == Family::queue_manager) {
        return queue_manager_ && (name.empty() || name == queue_manager_->name()) ? &*queue_manager_
                                                                                  : nullptr;
    }
    if (family == Family::queue) {
        const QueueReference queue = find_queue(name);
        return queue ? &queue->definition : nullptr;
    }
    const fmt::memory_buffer key = spell_key(family, name);
    const auto found = others_.find(std::string_view{key.data(), key.size()});
    return found == others_.end() ? nullptr : &found->second;
}

std::vector<std::string_view> Directory::names(Family family, std::string_view prefix) const {
    std::vector<std::string_view> found;
    if (family == Family::queue) {
        for (auto next = queues_.lower_bound(prefix);
             next != queues_.end() && next->first.starts_with(prefix); ++next) {
            found.push_back(next->second->name());
        }
    } else if (family != Family::queue_manager) {
        const std::string key = key_of(family, prefix);
        for (auto next = others_.lower_bound(key);
             next != others_.end() && next->first.starts_with(key); ++next) {
            found.push_back(next->second.name());
        }
    } else if (queue_manager().name().starts_with(prefix)) {
        found.push_back(queue_manager().name());
    }
    return found;
}

void Directory::save(Definition definition) {
    store::Transaction transaction;
    save_in(transaction, std::move(definition));
    commit(transaction);
}

void Directory::stamp(Definition& definition) const {
    const WallTime now = runtime_.wall_time();
    set_if_present(definition, MQCA_ALTERATION_DATE, attribute_date(now));
    set_if_present(definition, MQCA_ALTERATION_TIME, attribute_time(now));
    if (definition.kind() == objects::Kind::namelist) {
        const auto& names = std::get<std::vector<std::string>>(definition.value(MQCA_NAMES));
        definition.set(MQIA_NAME_COUNT, static_cast<std::int32_t>(names.size()));
    }
    if (objects::find_attribute(definition.kind(), MQCA_CREATION_DATE) == nullptr) {
        return;
    }
    const Definition* old = find(objects::family_of(definition.kind()), definition.name());
    definition.set(MQCA_CREATION_DATE,
                   old != nullptr ? old->value(MQCA_CREATION_DATE) : attribute_date(now));
    definition.set(MQCA_CREATION_TIME,
                   old != nullptr ? old->value(MQCA_CREATION_TIME) : attribute_time(now));
}

void Directory::save_in(store::Transaction& transaction, Definition definition) {
    stamp(definition);
    const Family family = objects::family_of(definition.kind());
    if (const Definition* old = find(family, definition.name())) {
        observer_(*old);
    }
    observer_(definition);
    store::QueueId id{};
    // A temporary queue ends with its creator's connection, so it is never stored.
    if (!is_temporary(definition)) {
        if (family == Family::queue) {
            const QueueReference old = find_queue(definition.name());
            id = old ? old->id : store::QueueId{++last_queue_id_};
        }
        Bytes stored;
        Encoder{stored}.put(id);
        definition.encode(stored);
        transaction.define(key_of(family, definition.name()), stored);
    }
    place(std::move(definition), id);
}

void Directory::place(Definition definition, store::QueueId id) {
    const Family family = objects::family_of(definition.kind());
    if (family == Family::queue_manager) {
        queue_manager_ = std::move(definition);
    } else if (family != Family::queue) {
        std::string key = key_of(family, definition.name());
        others_.insert_or_assign(std::move(key), std::move(definition));
    } else if (const QueueReference old = find_queue(definition.name())) {
        forget_initiation_queue(*old);
        old->definition = std::move(definition);
        derive_rules(*old);
        old->is_missing_copies = false;
        note_initiation_queue(*old);
    } else {
        auto queue = std::make_shared<Queue>(Queue{.definition = std::move(definition), .id = id});
        derive_rules(*queue);
        queue->interval.began = runtime_.wall_time();
        queues_.emplace(std::string{queue->name()}, queue);
        note_initiation_queue(*queue);
    }
}

void Directory::note_initiation_queue(const Queue& queue) {
    if (const QueueName name = initiation_queue_of(queue); !name.empty()) {
        served_queues_.emplace(name, QueueName{queue.name()});
    }
}

void Directory::forget_initiation_queue(const Queue& queue) {
    served_queues_.erase({initiation_queue_of(queue), QueueName{queue.name()}});
}

std::vector<QueueReference> Directory::queues_served_by(std::string_view name) const {
    std::vector<QueueReference> found;
    for (auto next = served_queues_.lower_bound({QueueName{name}, {}});
         next != served_queues_.end() && next->first.view() == name; ++next) {
        found.push_back(find_queue(next->second.view()));
    }
    return found;
}

void Directory::erase(Family family, std::string_view name, store::Transaction transaction) {
    const std::string key = key_of(family, name);
    observer_(*find(family, name));
    if (!is_temporary(*find(family, name))) {
        transaction.undefine(key);
    }
    if (family == Family::queue) {
        forget_initiation_queue(*find_queue(name));
        queues_.erase(queues_.find(name));
    } else {
        others_.erase(key);
    }
    commit(transaction);
}

void Directory::commit(const store::Transaction& transaction) {
    store_.commit(transaction);
    if (transaction.is_persistent()) {
        ++unsettled_changes_;
        store_.when_durable([this] { --unsettled_changes_; });
    }
}

void Directory::when_settled(Job job) {
    if (unsettled_changes_ == 0) {
        job();
    } else {
        store_.when_durable(std::move(job));
    }
}

}  // namespace quoin::engine
