// The records of a distribution list, between an application's memory and a call.
#pragma once

#include "client/versioned.hpp"
#include "wire/structures.hpp"

namespace quoin::client {

Outcome<void> read_records(const Versioned<MQOD>& object, wire::ObjectDescriptor& sent);
Outcome<void> read_records(const Versioned<MQPMO>& options, wire::PutOptions& sent);

// These also give the counts of destinations, which the caller must write back.
void write_records(Versioned<MQOD>& object, const wire::ObjectDescriptor& answer);
void write_records(Versioned<MQPMO>& options, const wire::PutOptions& answer);

}  // namespace quoin::client
