#include "replica/copying.hpp"

#include "replica/image_files.hpp"

namespace quoin::replica {

Copying::Copying(const Surroundings& surroundings, const Peer& source, std::uint32_t attempt,
                 Callback<Result<Copy>> done)
    : donor(source),
      surroundings_(surroundings),
      attempt_(attempt),
      done_(std::move(done)),
      copy_{.group = source.status->group} {
    surroundings_.send(donor, ImageRequest{attempt_});
}

template <typename Work>
void Copying::write(Work work, Job next) {
    surroundings_.offload(token_, std::move(work),
                          [this, next = std::move(next)](const Result<void>& written) mutable {
                              written ? next() : finish(failure_of(written));
                          });
}

void Copying::receive(const ImageOffer& offer) {
    if (offer.attempt == attempt_ && !image_) {
        image_ = offer.image;
        copy_.last_entry = image_->last_entry;
        write([&disk = surroundings_.disk] { return remove_incoming(disk); },
              [this] { ask_for_more(); });
    }
}

void Copying::ask_for_more() {
    // Enough to keep both disks and the link busy.
    constexpr std::uint32_t most_under_way = 4;
    const std::uint32_t count = part_count(*image_);
    while (asked_ < count && asked_ - written_ < most_under_way) {
        surroundings_.send(donor, PartRequest{attempt_, asked_++});
    }
    if (written_ == count) {
        write([&disk = surroundings_.disk,
               manifest = image_->manifest] { return finish_incoming(disk, manifest); },
              [this] { finish(copy_); });
    }
}

void Copying::receive(const Part& part) {
    if (part.attempt != attempt_) {
        return;
    }
    if (part.number != received_ || received_ == asked_ ||
        part.body.size() != place_of_part(*image_, part.number).size) {
        finish(fail("a part is out of place"));
        return;
    }
    ++received_;
    copy_.is_damaged |= part.is_damaged;
    write(
        [&disk = surroundings_.disk, place = place_of_part(*image_, part.number),
         segment_bytes = image_->manifest.segment_bytes, bytes = SharedBytes::copy_of(part.body)] {
            return write_part(disk, place, segment_bytes, bytes.view());
        },
        [this] {
            ++written_;
            ask_for_more();
        });
}

void Copying::receive(const ImageRefusal& refusal) {
    if (refusal.attempt == attempt_) {
        finish(fail(refusal.cause));
    }
}

std::uint32_t Copying::progress() const {
    return image_ ? static_cast<std::uint32_t>(100ULL * written_ / part_count(*image_)) : 0;
}

void Copying::finish(Result<Copy> result) {
    token_.reset();
    std::exchange(done_, nullptr)(std::move(result));
}

}  // namespace quoin::replica
