#include "backup/mending.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/invariant.hpp"
#include "engine/identifier_lease.hpp"
#include "engine/message_index.hpp"
#include "engine/topics/subscription.hpp"
#include "objects/definition.hpp"
#include "store/records.hpp"

namespace quoin::backup {
namespace {

using objects::Definition;
using store::Effect;
using store::QueueId;

template <typename... Fields>
void change(store::Catalog& catalog, Effect effect, const Fields&... fields) {
    Bytes effects;
    Encoder{effects}(effect, fields...);
    invariant(catalog.apply(effects, store::Unknown::is_an_error).has_value(),
              "a change names only messages that exist");
}

std::string key_of_queue(std::string_view name) {
    return fmt::format("object/{}/{}", static_cast<int>(objects::Family::queue), name);
}

class Mender {
public:
    explicit Mender(store::Survey& survey)
        : catalog_(survey.holdings.catalog), uncertain_(survey.uncertain) {}

    Mending run() && {
        read_definitions();
        name_queues();
        for (const auto& [serial, message] : catalog_.messages()) {
            settle(*message);
        }
        return std::move(mending_);
    }

private:
    void read_definitions() {
        for (const auto& [key, value] : catalog_.definitions()) {
            if (const Result<void> read = read_definition(key, value); !read) {
                mending_.dropped.push_back({key, read.error().message});
            }
        }
        for (const auto& [key, cause] : mending_.dropped) {
            change(catalog_, Effect::undefine, std::string_view{key});
        }
    }

    Result<void> read_definition(std::string_view key, ByteView value) {
        Decoder decoder{value};
        if (key.starts_with("object/")) {
            const auto id = decoder.read<QueueId>();
            last_id_ = std::max(last_id_, id);
            return Definition::decode(decoder.rest()).map([&](Definition definition) {
                if (objects::family_of(definition.kind()) == objects::Family::queue) {
                    queues_.emplace(id, std::move(definition));
                }
            });
        }
        if (key.starts_with("subscription/")) {
            return engine::Subscription::decode(value).map([](const engine::Subscription&) {});
        }
        if (key.starts_with(engine::saved_channel_prefix)) {
            return engine::decode_saved_channel(value).map([&](const engine::SavedChannel& saved) {
                mending_.channels.push_back(saved);
                if (saved.doubt) {
                    holders_.insert(store::Holder{saved.doubt->mark.id});
                }
            });
        }
        if (key.starts_with("transaction/")) {
            const BranchRecord record = decode_branch_record(decoder);
            // The same XID comes twice only if the end of its first use is lost.
            if (!decoder.ok() || !record.is_stored() || !xids_.insert(record.xid).second) {
                return fail("it is malformed, or repeats the XID of another");
            }
            if (record.state == BranchState::prepared) {
                mending_.prepared.push_back(record);
                holders_.insert(store::Holder{record.number});
            }
        }
        return {};
    }

    /// Two queues share a number if the deletion of one is lost. Then neither can claim its
    /// messages.
    void name_queues() {
        for (const auto& [serial, message] : catalog_.messages()) {
            last_id_ = std::max(last_id_, message->summary.queue);
        }
        for (const auto& [id, definition] : queues_) {
            if (queues_.count(id) > 1) {
                define_queue(definition);
            } else if (definition.kind() == objects::Kind::local_queue) {
                mending_.queues.emplace(id, definition.name());
            }
        }
    }

    QueueId define_queue(const Definition& definition) {
        last_id_ = QueueId{static_cast<std::uint32_t>(last_id_) + 1};
        Bytes stored;
        Encoder{stored}.put(last_id_);
        definition.encode(stored);
        change(catalog_, Effect::define, std::string_view{key_of_queue(definition.name())},
               ByteView{stored});
        mending_.queues.emplace(last_id_, definition.name());
        return last_id_;
    }

    /// It is always a new queue, so that one from an earlier salvage keeps its meaning.
    QueueId refuge_named(const std::string& stem) {
        const auto [refuge, is_new] = refuges_.try_emplace(stem);
        if (is_new) {
            std::string name = stem;
            for (int count = 2; catalog_.definitions().contains(key_of_queue(name)); ++count) {
                name = fmt::format("{}.{}", stem, count);
            }
            refuge->second = define_queue({objects::Kind::local_queue, name});
        }
        return refuge->second;
    }

    void settle(store::Message& message) {
        store::Summary& summary = message.summary;
        summary.priority = std::min<std::uint8_t>(summary.priority, engine::highest_priority);
        const bool is_uncertain =
            uncertain_.contains(message.serial) ||
            (message.is_held && !holders_.contains(catalog_.holds().at(message.serial)));
        if (!is_uncertain && mending_.queues.contains(summary.queue)) {
            return;
        }
        if (is_uncertain) {
            change(catalog_, Effect::enqueue, message.serial);
        }
        const QueueId refuge =
            refuge_named(is_uncertain ? "SALVAGED.UNCERTAIN"
                                      : fmt::format("SALVAGED.QUEUE{}",
                                                    static_cast<std::uint32_t>(summary.queue)));
        mending_.moved.push_back({message.serial, summary.queue, refuge, is_uncertain});
        summary.queue = refuge;
    }

    store::Catalog& catalog_;
    const std::set<store::Serial>& uncertain_;
    std::multimap<QueueId, Definition> queues_;
    QueueId last_id_{};
    std::set<Xid> xids_;
    std::set<store::Holder> holders_;
    std::map<std::string, QueueId> refuges_;
    Mending mending_;
};

}  // namespace

Mending mend(store::Survey& survey) {
    return Mender{survey}.run();
}

void leap_ahead(store::Catalog& catalog, WallTime now, std::uint64_t chance) {
    // A queue manager gets ahead of the clock by one lease for each start. This is 65,536 of them.
    constexpr std::uint64_t identifier_leap = std::uint64_t{1} << 48U;
    constexpr std::uint64_t serial_leap = std::uint64_t{1} << 42U;
    const auto varied = [&](std::uint64_t least) { return least + (chance % (4 * least)); };

    std::uint64_t first = engine::first_identifier_at(now);
    if (const auto lease = catalog.definitions().find(engine::identifier_lease_key);
        lease != catalog.definitions().end()) {
        first = std::max(first, Decoder{lease->second}.read<std::uint64_t>());
    }
    Bytes stored;
    Encoder{stored}.put(first + varied(identifier_leap));
    change(catalog, Effect::define, engine::identifier_lease_key, ByteView{stored});
    catalog.skip_serials_before(
        store::Serial{static_cast<std::uint64_t>(catalog.next_serial()) + varied(serial_leap)});
}

}  // namespace quoin::backup
