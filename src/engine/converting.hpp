// What MQGMO_CONVERT does to a message on its way to one get's buffer. It touches none of the queue
// manager's state, so `apply` may run on any thread.
#pragma once

#include <cstdint>
#include <optional>

#include "convert/form.hpp"
#include "engine/assembly.hpp"

namespace quoin::engine {

class Conversion {
public:
    /// Nothing if the get is to have the message as it is. MQCCSI_Q_MGR stands for `own_ccsid`.
    static std::optional<Conversion> plan(const GetRequest& request, const Assembled& assembled,
                                          std::int32_t own_ccsid);

    /// Whether it would hold up the engine's thread.
    [[nodiscard]] bool is_slow(const Assembled& assembled) const;

    void apply(Assembled& assembled) const;

private:
    Conversion(const convert::Form& target, std::uint64_t limit) : target_(target), limit_(limit) {}

    convert::Form target_;
    std::uint64_t limit_;
};

}  // namespace quoin::engine
