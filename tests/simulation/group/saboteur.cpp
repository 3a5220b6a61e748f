#include "tests/simulation/group/saboteur.hpp"

#include <algorithm>

#include "store/files.hpp"

namespace quoin::simulation {

Saboteur::Saboteur(World& world, Group& group, std::function<void(const Machine&)> release,
                   std::optional<Sync> skipped_sync)
    : world_(world),
      random_(world.rig.random),
      group_(group),
      release_(std::move(release)),
      skipped_sync_(skipped_sync) {
    group.links_one_way = random_.one_in(2);
    for (Machine& machine : group.machines) {
        machine.disk->skipped_sync = skipped_sync;
    }
}

/// A leader's troubles are the more telling.
Machine& Saboteur::choose() {
    Machine* const leader = group_.newest_leader();
    return leader != nullptr && random_.one_in(3)
               ? *leader
               : group_.machines[random_.below(group_.machines.size())];
}

void Saboteur::note(Machine& machine, const std::string& fault) {
    ++tally[fault];
    machine.log.lines.push_back("* " + fault);
}

void Saboteur::break_something() {
    Machine& machine = choose();
    switch (random_.below(12)) {
        case 0:
        case 1:
            end_process(machine, random_.one_in(2));
            break;
        case 2:
            note(machine, "crashes within a disk's work");
            machine.disk_steps_left = random_.between(1, 40);
            break;
        case 3:
            note(machine, "pauses");
            machine.is_paused = machine.state == Machine::State::running;
            break;
        case 4:
        case 5:
        case 6:
            partition(machine);
            break;
        case 7:
        case 8:
            trouble_disk(machine);
            break;
        case 9:
            destroy_data(machine);
            break;
        case 10:
            hand_over();
            break;
        default:
            if (random_.one_in(3)) {
                note(machine, "power cuts of the whole group");
                for (Machine& each : group_.machines) {
                    end_process(each, true);
                }
            }
    }
}

void Saboteur::end_process(Machine& machine, bool cuts_power) {
    note(machine, cuts_power ? "power cuts" : "kills");
    release_(machine);
    const std::uint64_t lost_before = machine.disk->counts.sectors_lost;
    cuts_power ? machine.cut_power() : machine.stop();
    tally["unsynced sectors lost"] += machine.disk->counts.sectors_lost - lost_before;
}

void Saboteur::partition(Machine& machine) {
    Machine& other = choose();
    switch (random_.below(4)) {
        case 0:
            note(machine, "partitions");
            group_.isolate(machine);
            break;
        case 1:
            note(machine, "partitions of one pair");
            group_.block(machine, other);
            group_.block(other, machine);
            break;
        case 2:
            note(machine, "broken links");
            machine.drop(other.name());
            break;
        default:
            note(machine, "one-way partitions");
            const bool is_deaf = random_.one_in(2);
            for (const Machine& each : group_.machines) {
                if (!random_.one_in(4)) {
                    is_deaf ? group_.block(each, machine) : group_.block(machine, each);
                }
            }
    }
}

void Saboteur::trouble_disk(Machine& machine) {
    if (machine.state != Machine::State::running) {
        return;
    }
    if (random_.one_in(5)) {
        note(machine, "failed syncs");
        machine.disk->fail_next_synced_write = true;
        // If it hits a spare segment, that is a want of room.
        world_.disk_has_been_full = true;
    } else if (world_.habits.fills_disk && random_.one_in(2)) {
        note(machine, "full disks");
        machine.disk->capacity = machine.disk->used_bytes() + random_.below(100'000);
        world_.disk_has_been_full = true;
    } else {
        note(machine, "stalled disks");
        machine.runtime.hold(random_.one_of({Lane::log, Lane::log, Lane::housekeeping}), true);
    }
}

void Saboteur::destroy_data(Machine& machine) {
    std::erase_if(forgetful_, [](const Machine* each) {
        return each->state == Machine::State::running && each->replica->store() != nullptr &&
               each->replica->report().own().is_in_sync;
    });
    if (!forgetful_.contains(&machine) && forgetful_.size() >= group_.machines.size() / 2) {
        return;
    }
    forgetful_.insert(&machine);
    end_process(machine, true);
    const std::string_view file = random_.one_of({store::manifest_file, store::replica_file});
    if (random_.one_in(2) && machine.disk->open(file, store::Access::read)) {
        note(machine, "damaged stores");
        std::ranges::fill(machine.disk->bytes_of_file(file), std::byte{0x5A});
    } else {
        note(machine, "replaced machines");
        machine.replace_disk();
        machine.disk->skipped_sync = skipped_sync_;
    }
}

void Saboteur::hand_over() {
    Machine* const leader = group_.newest_leader();
    const std::string successor = random_.one_in(2) ? choose().name() : "";
    if (leader != nullptr && leader->is_awake() && leader->replica->check_successor(successor)) {
        note(*leader, "handovers");
        // Asking can change the vote, and so has to happen where a crash can be caught.
        leader->runtime.soon([leader, successor] { leader->replica->resign(successor); });
    }
}

void Saboteur::mend(Machine& machine) {
    machine.log.lines.emplace_back("* mended");
    machine.is_paused = false;
    machine.disk->capacity.reset();
    machine.free_disk();
    if (machine.state == Machine::State::off) {
        must(machine.start());
    }
}

void Saboteur::mend_something() {
    if (random_.one_in(3)) {
        group_.unblock_all();
    }
    for (Machine& machine : group_.machines) {
        if (random_.one_in(2)) {
            mend(machine);
        }
    }
}

void Saboteur::mend_everything() {
    group_.unblock_all();
    for (Machine& machine : group_.machines) {
        machine.disk_steps_left = 0;
        machine.disk->fail_next_synced_write = false;
        if (machine.state == Machine::State::crashed) {
            end_process(machine, true);
        }
        mend(machine);
    }
}

}  // namespace quoin::simulation
