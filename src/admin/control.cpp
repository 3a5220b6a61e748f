#include "admin/control.hpp"

namespace quoin::admin {

Attempt<Shown> carry_out(const Context& /*context*/, const Control& /*control*/) {
    return failure(Cause::unsupported, "starting and stopping");
}

}  // namespace quoin::admin
