// uses: admin
// Any text gets a verdict, in whole lines that start with a message id and cannot command a
// terminal.
#include <algorithm>
#include <cstdint>

#include "admin/cautions.hpp"
#include "admin/completion.hpp"
#include "admin/mqsc.hpp"
#include "base/invariant.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    const auto [outcome, text] = admin::check_command(
        {.role = admin::Statement::Role::command, .text = std::string(data, data + size)});
    invariant(outcome == wire::CommandOutcome::succeeded
                  ? text.empty()
                  : text.starts_with("AMQ") && text.ends_with('\n'),
              "a fault has a message");
    invariant(
        std::ranges::none_of(text, [](unsigned char byte) { return byte < ' ' && byte != '\n'; }),
        "a response holds no control character");
    const std::string typed(data, data + size);
    invariant(outcome != wire::CommandOutcome::syntax_error || admin::cautions_for(typed).empty(),
              "a command that is not understood earns no caution");
    invariant(std::ranges::none_of(admin::completions(typed), &std::string::empty),
              "a completion is a word");
    return 0;
}
