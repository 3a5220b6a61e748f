// Between an application's structures and those that travel. `..._from` reads the input fields, and
// `fill` sets the output fields, and no others.
#pragma once

#include "client/versioned.hpp"
#include "wire/structures.hpp"

namespace quoin::client {

wire::MessageDescriptor descriptor_from(const MQMD& descriptor);
void fill_after_put(MQMD& descriptor, const wire::MessageDescriptor& answer);
void fill_after_get(MQMD& descriptor, const wire::MessageDescriptor& answer);

Outcome<wire::ObjectDescriptor> object_from(const Versioned<MQOD>& object);
void fill(Versioned<MQOD>& object, const wire::ObjectDescriptor& answer);

Outcome<wire::PutOptions> options_from(const Versioned<MQPMO>& options);
void fill(Versioned<MQPMO>& options, const wire::PutOptions& answer);

Outcome<wire::GetOptions> options_from(const MQGMO& options);
void fill(MQGMO& options, const wire::GetOptions& answer);

}  // namespace quoin::client
