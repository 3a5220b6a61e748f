#include "replica/opening.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "replica/image_files.hpp"
#include "store/files.hpp"
#include "store/replicated_log.hpp"

namespace quoin::replica {
namespace {

bool has_file(const std::vector<std::string>& names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

Result<std::vector<std::string>> list_durably(store::Disk& disk) {
    return store::as_result(disk.sync_folder().and_then([&] { return disk.list(); }));
}

Result<void> check_names(const Surroundings& surroundings, const Membership& membership) {
    const Setup& setup = surroundings.setup;
    if (const Member* const own = membership.find(surroundings.state.id);
        own != nullptr && own->name != setup.name) {
        return fail(fmt::format("this data belongs to replica {}, not {}", own->name, setup.name));
    }
    for (const Member& member : membership.members) {
        if (!has_file(setup.names, member.name)) {
            return fail(
                fmt::format("the group has a replica {}, and --peers has not", member.name));
        }
    }
    if (membership.size != setup.names.size()) {
        return fail(fmt::format("the group has {} replicas, and --peers has {}", membership.size,
                                setup.names.size()));
    }
    return {};
}

Result<Membership> membership_of(store::Store& store) {
    const auto& definitions = store.replicated_log().catalog().definitions();
    const auto found = definitions.find(membership_key);
    return decode_membership(found == definitions.end() ? ByteView{} : found->second);
}

Opened broken(const Surroundings& surroundings, const Error& error) {
    surroundings.log.error(fmt::format(
        "{}. This replica takes no part until it has a new copy from the leader", error.message));
    return {Standing::broken};
}

Result<Opened> open_member(Surroundings& surroundings) {
    store::Disk& disk = surroundings.disk;
    // A store would make itself anew, and this replica would forget what it has promised.
    if (const auto manifest = disk.open(store::manifest_file, store::Access::read); !manifest) {
        return broken(surroundings, {manifest.error().message});
    }
    auto store = open_store(surroundings);
    if (!store) {
        return store::has_later_manifest(disk) ? Result<Opened>{failure_of(store)}
                                               : broken(surroundings, store.error());
    }
    Result<Membership> membership = membership_of(**store);
    if (!membership) {
        Opened opened = broken(surroundings, membership.error());
        opened.store = std::move(*store);  // The runtime has jobs of it.
        return opened;
    }
    return check_names(surroundings, *membership).map([&] {
        return Opened{Standing::member, std::move(*store), std::move(*membership)};
    });
}

}  // namespace

Result<std::unique_ptr<store::Store>> open_store(const Surroundings& surroundings) {
    return store::Store::open(surroundings.disk, surroundings.runtime, surroundings.log,
                              surroundings.setup.store, store::Company::group);
}

Result<Opened> open_folder(Surroundings& surroundings) {
    const auto names = list_durably(surroundings.disk);
    if (!names) {
        return failure_of(names);
    }
    if (!has_file(*names, store::replica_file)) {
        const bool has_store =
            has_file(*names, store::manifest_file) || !store::segments_among(*names).empty();
        return Opened{has_store ? Standing::alone : Standing::blank};
    }
    const Result<State> state = read_state(surroundings.disk);
    if (!state) {
        return broken(surroundings, names->size() == 1 ? Error{"The store that was here is missing"}
                                                       : state.error());
    }
    surroundings.state = *state;
    // A crash may have left the other copy behind, or damage may have spoilt it.
    return write_state(surroundings.disk, *state)
        .and_then([&] { return finish_swap(surroundings.disk, surroundings.state); })
        .and_then([&] { return open_member(surroundings); });
}

Result<void> detach(store::Disk& disk) {
    const auto names = list_durably(disk);
    if (!names) {
        return failure_of(names);
    }
    if (!has_file(*names, store::replica_file)) {
        return fail("it is in no group");
    }
    State state = read_state(disk).value_or(State{});
    return finish_swap(disk, state).and_then([&] {
        return store::as_result(
            disk.remove(store::replica_file).and_then([&] { return disk.sync_folder(); }));
    });
}

}  // namespace quoin::replica
