#include "server/group/link.hpp"

#include <array>
#include <bit>
#include <cstdint>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "replica/frames.hpp"

namespace quoin::server::group {
namespace {

using FrameLength = std::uint32_t;

/// AES-GCM is safe for about 24 million.
constexpr std::size_t most_records_with_one_key = 1'000'000;

}  // namespace

Link::Link(net::EventLoop& loop, net::Descriptor socket, tls::Role role,
           EncryptedStream::Buffers& buffers, Handler& handler)
    : handler_(handler),
      buffers_(buffers),
      stream_(loop, std::move(socket), *this),
      handshake_(role) {}

Result<void> Link::start(const tls::SharedKey& key) {
    if (const Outcome<void> keyed = handshake_->set_shared_key(key); !keyed) {
        return fail(keyed.error().explanation);
    }
    return stream_.start().map([&] { on_bytes({}); });
}

void Link::on_bytes(ByteView bytes) {
    if (handshake_) {
        shake_hands(bytes);
    }
    if (encrypted_) {
        if (const Outcome<void> received = encrypted_->receive(bytes, *this); !received) {
            close(received.error().explanation);
        }
    }
}

void Link::shake_hands(ByteView& bytes) {
    Bytes output;
    const Outcome<tls::Session::Progress> progress = handshake_->shake_hands(bytes, output);
    stream_.send_copy(output);
    if (!progress) {
        close(fmt::format("{}. Is it a replica, with the same --replica-key?",
                          progress.error().explanation));
    } else if (*progress == tls::Session::Progress::complete) {
        encrypted_.emplace(stream_, std::move(*handshake_), buffers_);
        handshake_.reset();
        handler_.on_secured(*this);
    }
}

void Link::on_drained() {
    if (encrypted_) {
        encrypted_->send_waiting();
    }
}

void Link::receive(ByteView bytes) {
    if (unfinished_frame_.empty()) {
        Encoder{unfinished_frame_}.raw(bytes.subspan(take_frames(bytes)));
        return;
    }
    Encoder{unfinished_frame_}.raw(bytes);
    const auto taken = static_cast<std::ptrdiff_t>(take_frames(unfinished_frame_));
    unfinished_frame_.erase(unfinished_frame_.begin(), unfinished_frame_.begin() + taken);
}

std::size_t Link::take_frames(ByteView bytes) {
    ByteView rest = bytes;
    while (stream_.is_open() && rest.size() >= sizeof(FrameLength)) {
        const auto length = Decoder{rest}.read<FrameLength>();
        if (length > replica::largest_frame) {
            close(fmt::format("it has sent a frame of {} bytes", length));
        } else if (rest.size() - sizeof length < length) {
            break;
        } else {
            handler_.on_frame(*this, rest.subspan(sizeof length, length));
            rest = rest.subspan(sizeof length + length);
        }
    }
    return bytes.size() - rest.size();
}

void Link::send(ByteView head, ByteView body) {
    const auto size = static_cast<FrameLength>(head.size() + body.size());
    records_with_these_keys_ += 1 + (size / tls::record_size);
    if (records_with_these_keys_ > most_records_with_one_key && encrypted_->backlog() == 0 &&
        encrypted_->renew_keys()) {
        records_with_these_keys_ = 0;
    }
    const auto length = std::bit_cast<std::array<std::byte, sizeof size>>(size);
    encrypted_->send(std::array<channel::Piece, 3>{{{length}, {head}, {body}}});
}

void Link::close(std::string cause) {
    if (stream_.is_open()) {
        cause_ = std::move(cause);
        encrypted_ ? encrypted_->close() : stream_.close();
    }
}

}  // namespace quoin::server::group
