// The one difference between libmqm and libmqic. Each is linked with its own definition.
#pragma once

namespace quoin::client {

bool can_connect_locally();

}  // namespace quoin::client
