// Whatever goes wrong ends a measurement, from any depth and any thread. So its parts throw.
#pragma once

#include <stdexcept>
#include <type_traits>

#include "base/result.hpp"

namespace quoin::sizing {

template <typename T>
T must(Result<T> result) {
    if (!result) {
        throw std::runtime_error{result.error().message};
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

}  // namespace quoin::sizing
