#include "client/bindings/binding.hpp"

namespace quoin::client {

bool can_connect_locally() {
    return false;
}

}  // namespace quoin::client
