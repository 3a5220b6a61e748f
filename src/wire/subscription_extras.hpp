// What a ConnectionConsumer needs of the block `LSD ` in a private subscribe. The client has taken
// up our byte order by then.
#pragma once

#include <cstddef>
#include <cstdint>

#include <cmqc.h>

#include "wire/codec.hpp"

namespace quoin::wire {

class SubscriptionExtras {
public:
    /// `block` is a whole one, and outlives this.
    explicit SubscriptionExtras(Bytes& block) : block_(block) {}

    /// A pooled session wants only a handle on the queue of the subscription that is identified.
    [[nodiscard]] bool only_opens() const {
        return (from(options_at).read<std::uint32_t>() & by_identifier) != 0;
    }

    [[nodiscard]] ByteView identifier() const { return from(identifier_at).raw(identifier_size); }
    [[nodiscard]] std::int32_t open_options() const {
        return from(open_options_at).read<std::int32_t>();
    }

    /// Tells the consumer what its sessions are to ask for.
    void fill(const CorrelationId& identifier, const QueueManagerName& queue_manager,
              const QueueName& queue) {
        write_at(identifier_at, identifier);
        write_at(names_at, queue_manager, queue);
    }

private:
    static constexpr std::size_t options_at = 8;
    static constexpr std::size_t identifier_at = 32;
    static constexpr std::size_t identifier_size = 24;
    static constexpr std::size_t open_options_at = 60;
    static constexpr std::size_t names_at = 64;
    static constexpr std::uint32_t by_identifier = 0x20000;

    [[nodiscard]] Reader from(std::size_t offset) const {
        return {ByteView{block_}.subspan(offset), native_order};
    }

    void write_at(std::size_t offset, const auto&... fields) {
        Writer writer{native_order};
        writer(fields...);
        copy_bytes(writer.view(), MutableByteView{block_}.subspan(offset, writer.position()));
    }

    Bytes& block_;
};

}  // namespace quoin::wire
