// A store's folder on a real file system. The only code in the store that makes system calls.
#pragma once

#include <memory>
#include <string>

#include "base/result.hpp"
#include "store/disk.hpp"

namespace quoin::store {

/// Makes `folder`, private to its owner, if it is missing; its parent must exist. The caller makes
/// sure that no other process uses the folder.
Result<std::unique_ptr<Disk>> open_posix_disk(const std::string& folder);

}  // namespace quoin::store
