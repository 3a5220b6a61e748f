#include "client/bags/registry.hpp"

#include <pthread.h>

#include <bit>
#include <limits>
#include <mutex>
#include <string>

namespace quoin::client::bags {
namespace {

struct Entry {
    std::weak_ptr<Bag> bag;
    /// Null for a system bag.
    BagPointer owner;
};

struct Table {
    std::mutex mutex;
    std::unordered_map<MQHBAG, Entry> entries;
    MQHBAG latest = 0;
};

/// Never destroyed, so that a program's own destructors may still use bags.
Table& table() {
    static Table& instance = []() -> Table& {
        const auto unlock = [] { table().mutex.unlock(); };
        pthread_atfork([] { table().mutex.lock(); }, unlock, unlock);
        return *new Table;
    }();
    return instance;
}

/// A deleted bag's handle comes round again as late as possible, so that its use is noticed.
MQHBAG reserve_handle() {
    Table& known = table();
    const std::scoped_lock lock{known.mutex};
    do {
        known.latest = known.latest % std::numeric_limits<MQHBAG>::max() + 1;
    } while (!known.entries.try_emplace(known.latest).second);
    return known.latest;
}

/// The caller lets go of the entry once the mutex is free: its nested bags come here too.
auto extract(MQHBAG handle) {
    const std::scoped_lock lock{table().mutex};
    return table().entries.extract(handle);
}

void publish(const BagPointer& bag) {
    const std::scoped_lock lock{table().mutex};
    table().entries[bag->handle()] = {bag, bag->has(MQCBO_SYSTEM_BAG) ? nullptr : bag};
}

}  // namespace

Outcome<MQHBAG> create_bag(MQLONG options) {
    constexpr MQLONG types = MQCBO_ADMIN_BAG | MQCBO_COMMAND_BAG | MQCBO_GROUP_BAG;
    constexpr MQLONG valid =
        types | MQCBO_LIST_FORM_ALLOWED | MQCBO_REORDER_AS_REQUIRED | MQCBO_CHECK_SELECTORS;
    if ((options & ~valid) != 0 || std::popcount(static_cast<unsigned>(options & types)) > 1) {
        return refuse(Reason::options_error, "the options are unknown, or name two types of bag");
    }
    const auto bag = std::make_shared<Bag>(reserve_handle(), options);
    publish(bag);
    return bag->handle();
}

Outcome<void> delete_bag(MQHBAG handle) {
    return bag_to_read(handle).and_then([&](const BagPointer& bag) -> Outcome<void> {
        if (bag->has(MQCBO_SYSTEM_BAG)) {
            return refuse(Reason::system_bag_not_deletable, "it goes with the bag that holds it");
        }
        extract(handle);
        return {};
    });
}

BagPointer create_system_bag(MQLONG options) {
    BagPointer bag{new Bag{reserve_handle(), options | MQCBO_SYSTEM_BAG}, [](const Bag* ended) {
                       extract(ended->handle());
                       delete ended;
                   }};
    publish(bag);
    return bag;
}

Outcome<BagPointer> bag_to_read(MQHBAG handle) {
    const std::scoped_lock lock{table().mutex};
    if (const auto found = table().entries.find(handle); found != table().entries.end()) {
        if (BagPointer bag = found->second.bag.lock()) {
            return bag;
        }
    }
    return refuse(Reason::hbag_error, "there is no bag with the handle " + std::to_string(handle));
}

Outcome<BagPointer> bag_to_change(MQHBAG handle) {
    Outcome<BagPointer> bag = bag_to_read(handle);
    if (bag && (*bag)->has(MQCBO_SYSTEM_BAG)) {
        return refuse(Reason::system_bag_not_alterable, "a reply or a received group is read-only");
    }
    return bag;
}

}  // namespace quoin::client::bags
