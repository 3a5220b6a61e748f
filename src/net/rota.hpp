// The passages that the loop looks at in every turn, because they have been busy of late. Any
// other has asked for a bell on its socket, and costs nothing until that rings.
//
// The event loop owns this, and only its thread may call it.
#pragma once

#include <vector>

#include "base/time.hpp"

namespace quoin::net {

class Rota {
public:
    class Member {
    public:
        [[nodiscard]] virtual bool has_work() const = 0;
        /// It must not destroy any member.
        virtual void work() = 0;
        /// False if there is work already.
        virtual bool ask_for_bell() = 0;
        virtual void withdraw() = 0;

    protected:
        ~Member() = default;

    private:
        friend class Rota;

        bool is_listed_ = false;
        SteadyTime last_busy_;
    };

    /// For a member that is likely to have work soon.
    void add(Member& member);
    void remove(Member& member);

    [[nodiscard]] bool has_work() const;
    void work(SteadyTime now);

    /// Asks for bells until `wake`. False if there is work already.
    [[nodiscard]] bool prepare_to_sleep();
    void wake();

private:
    std::vector<Member*> members_;
    SteadyTime now_;
};

}  // namespace quoin::net
