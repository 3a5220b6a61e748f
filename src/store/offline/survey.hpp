// Checks every sector, entry and message of a store that nothing is using, and works out what can
// be saved of a damaged one. It blocks, and changes no file.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "base/result.hpp"
#include "store/offline/losses.hpp"
#include "store/offline/rewriting.hpp"
#include "store/offline/segment_image.hpp"

namespace quoin::store {

struct Survey {
    /// What is whole. Each message is committed, held or uncertain.
    Holdings holdings;
    /// Messages that may never have been put, or may have gone since.
    std::set<Serial> uncertain;

    /// Why recovery refuses the store, if it does.
    std::optional<std::string> obstacle;
    /// Recovery reads the log from here on.
    Position checkpoint;
    std::vector<Flaw> flaws;
    Losses losses;
    /// What is odd and is no damage.
    std::vector<std::string> notes;

    /// A message with a lower serial may have been got by a commit that is lost.
    [[nodiscard]] Serial first_sure_serial() const;
};

/// Judges the part of a message that the store does not interpret.
using HeaderCheck = absl::FunctionRef<Result<void>(ByteView)>;

/// Fails only if there is nothing that this release can check.
Result<Survey> survey_store(Disk& disk, HeaderCheck check_header);

}  // namespace quoin::store
