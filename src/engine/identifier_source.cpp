#include "engine/identifier_source.hpp"

#include <algorithm>

#include "base/codec.hpp"
#include "engine/identifier_lease.hpp"

namespace quoin::engine {
namespace {

constexpr std::string_view origin_key = "origin";
constexpr std::uint64_t lease_size = std::uint64_t{1} << 32U;
constexpr std::size_t tag_size = 4;
constexpr std::size_t name_size = 12;

void save(store::Store& store, std::string_view key, std::uint64_t number) {
    Bytes stored;
    Encoder{stored}.put(number);
    store::Transaction transaction;
    transaction.define(key, stored);
    store.commit(transaction);
}

}  // namespace

IdentifierSource::IdentifierSource(const QueueManagerName& name, store::Store& store, WallTime now)
    : name_(name), store_(store), first_(first_identifier_at(now)) {
    store_.for_each_definition([this](std::string_view key, ByteView value) {
        if (key == identifier_lease_key) {
            first_ = std::max(first_, Decoder{value}.read<std::uint64_t>());
        } else if (key == origin_key) {
            origin_ = Decoder{value}.read<std::uint64_t>();
        }
    });
    if (origin_ == 0) {
        // No run starts here: each later one starts a whole lease further on.
        origin_ = first_ + 1;
        save(store_, origin_key, origin_);
    }
    next_ = first_;
    renew_lease();
}

void IdentifierSource::renew_lease() {
    lease_end_ = next_ + lease_size;
    save(store_, identifier_lease_key, lease_end_);
    store_.when_durable([] {});
}

std::uint64_t IdentifierSource::next_number() {
    if (lease_end_ - next_ < lease_size / 2) {
        renew_lease();
    }
    return next_++;
}

std::array<std::byte, 24> IdentifierSource::next(std::string_view tag) {
    std::array<char, tag_size + name_size> prefix{};
    pad_into(std::span{prefix}.first(tag_size), tag);
    pad_into(std::span{prefix}.last(name_size), name_.view());

    std::array<std::byte, 24> bytes{};
    copy_bytes(std::as_bytes(std::span{prefix}), bytes);
    // Most significant first, so that identifiers sort in the order in which they were made.
    const std::uint64_t number = next_number();
    std::ranges::reverse_copy(std::as_bytes(std::span{&number, 1}), bytes.begin() + prefix.size());
    return bytes;
}

MessageId IdentifierSource::next_message_id() {
    return {next("AMQ")};
}

ConnectionId IdentifierSource::next_connection_id() {
    return {next("AMQC")};
}

std::string IdentifierSource::next_name_suffix() {
    const auto bytes = next("");
    return to_hex(ByteView{bytes}.last(sizeof next_));
}

}  // namespace quoin::engine
