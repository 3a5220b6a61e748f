#include "server/group/greeting.hpp"

#include <algorithm>

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "replica/fields.hpp"

namespace quoin::server::group {

Result<Greeting> accept_greeting(ByteView frame, const Greeting& own) {
    Decoder decoder{frame};
    Greeting theirs;
    replica::get_fields(decoder, theirs);
    if (!decoder.ok() || theirs.protocol != own.protocol) {
        return fail("its greeting is not one that this release knows");
    }
    if (theirs.queue_manager != own.queue_manager) {
        return fail(fmt::format("it is a replica of queue manager {}, not {}", theirs.queue_manager,
                                own.queue_manager));
    }
    if (theirs.names != own.names || std::ranges::count(own.names, theirs.name) == 0) {
        return fail(fmt::format("its --peers names {}, and ours names {}",
                                absl::StrJoin(theirs.names, ", "), absl::StrJoin(own.names, ", ")));
    }
    if (theirs.name == own.name) {
        return fail(fmt::format("it too is replica {}", own.name));
    }
    return theirs;
}

}  // namespace quoin::server::group
