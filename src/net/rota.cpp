#include "net/rota.hpp"

#include <algorithm>
#include <utility>

namespace quoin::net {

void Rota::add(Member& member) {
    member.last_busy_ = now_;
    if (!std::exchange(member.is_listed_, true)) {
        member.withdraw();
        members_.push_back(&member);
    }
}

void Rota::remove(Member& member) {
    if (std::exchange(member.is_listed_, false)) {
        std::erase(members_, &member);
    }
}

bool Rota::has_work() const {
    return std::ranges::any_of(members_, &Member::has_work);
}

void Rota::work(SteadyTime now) {
    constexpr std::chrono::milliseconds longest_idleness{2};
    now_ = now;
    // By index, since one member's work may add others.
    for (std::size_t place = 0; place < members_.size();) {
        Member& member = *members_[place];
        if (member.has_work()) {
            member.last_busy_ = now;
            member.work();
        } else if (now - member.last_busy_ > longest_idleness && member.ask_for_bell()) {
            member.is_listed_ = false;
            members_[place] = members_.back();
            members_.pop_back();
            continue;
        }
        ++place;
    }
}

bool Rota::prepare_to_sleep() {
    return std::ranges::all_of(members_, &Member::ask_for_bell);
}

void Rota::wake() {
    std::ranges::for_each(members_, &Member::withdraw);
}

}  // namespace quoin::net
