#include "server/encrypted_stream.hpp"

#include <algorithm>
#include <utility>

namespace quoin::server {
namespace {

/// How much goes to the link, or to the socket, at a time.
constexpr std::size_t batch_size = 16 * tls::record_size;

}  // namespace

Outcome<void> EncryptedStream::receive(ByteView bytes, channel::Link& link) {
    buffers_.decrypted.resize(batch_size);
    const MutableByteView place = buffers_.decrypted;
    std::size_t filled = 0;
    while (!is_closed_) {
        const auto size = session_.decrypt(bytes, place.subspan(filled), buffers_.encrypted);
        flush();
        filled += size.value_or(0);
        const bool is_last = size.value_or(0) == 0;
        if (filled == place.size() || (is_last && filled > 0)) {
            link.receive(place.first(std::exchange(filled, 0)));
        }
        if (is_last) {
            return size.map([](std::size_t) {});
        }
    }
    return {};
}

void EncryptedStream::send(std::span<const channel::Piece> pieces) {
    for (const auto& [bytes, owner] : pieces) {
        const ByteView rest = waiting_.empty() ? take(bytes) : bytes;
        if (rest.empty()) {
            continue;
        }
        waiting_.push_back(owner == nullptr ? SharedBytes::copy_of(rest)
                                            : owner->slice(static_cast<std::size_t>(
                                                               rest.data() - owner->view().data()),
                                                           rest.size()));
        waiting_bytes_ += rest.size();
    }
    flush();
}

void EncryptedStream::send_waiting() {
    while (!waiting_.empty() && stream_.backlog() == 0) {
        SharedBytes& first = waiting_.front();
        const std::size_t left = take(first.view()).size();
        waiting_bytes_ -= first.size() - left;
        if (left == 0) {
            waiting_.pop_front();
        } else {
            first = first.slice(first.size() - left, left);
        }
    }
    flush();
}

void EncryptedStream::close() {
    if (!std::exchange(is_closed_, true) && backlog() == 0) {
        session_.close(buffers_.encrypted);
        flush();
    }
    waiting_.clear();
    waiting_bytes_ = 0;
    stream_.close();
}

ByteView EncryptedStream::take(ByteView bytes) {
    Bytes& record = buffers_.record;
    while (!bytes.empty() && !is_closed_ && stream_.backlog() == 0) {
        const ByteView part = bytes.first(std::min(bytes.size(), tls::record_size - record.size()));
        bytes = bytes.subspan(part.size());
        record.insert(record.end(), part.begin(), part.end());
        if (record.size() == tls::record_size) {
            seal_record();
        }
        if (buffers_.encrypted.size() >= batch_size) {
            flush();
        }
    }
    return is_closed_ ? ByteView{} : bytes;
}

void EncryptedStream::seal_record() {
    if (!buffers_.record.empty() && !session_.encrypt(buffers_.record, buffers_.encrypted)) {
        is_closed_ = true;
        stream_.close();
    }
    buffers_.record.clear();
}

void EncryptedStream::flush() {
    seal_record();
    stream_.send_copy(buffers_.encrypted);
    buffers_.encrypted.clear();
}

}  // namespace quoin::server
