// What a command that succeeds would nevertheless not do on Quoin. Pure.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace quoin::admin {

struct Caution {
    /// The attribute that it is about. Empty if it is about the whole command.
    std::string_view keyword;
    std::string text;
};

/// For the text of an MQSC command. A value that is the default earns none.
std::vector<Caution> cautions_for(std::string_view command);

}  // namespace quoin::admin
