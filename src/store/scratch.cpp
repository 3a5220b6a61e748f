#include "store/scratch.hpp"

#include <bit>

#include "base/codec.hpp"
#include "store/checksum.hpp"
#include "store/files.hpp"

namespace quoin::store {
namespace {

// A slot holds a checksum, the header and the body.
constexpr std::size_t checksum_size = sizeof(std::uint32_t);

std::size_t size_class(const Scratch::Slot& slot) {
    return std::bit_width(checksum_size + slot.header_size + slot.body_size - 1);
}

}  // namespace

void Scratch::add(Serial serial, Content content) {
    if (slots_.contains(serial) || unwritten_.contains(serial)) {
        return;
    }
    unwritten_bytes_ += content.footprint();
    unwritten_.emplace(serial, std::move(content));
    if (!failure_) {
        write_next();
    }
}

void Scratch::erase(Serial serial) {
    if (auto waiting = unwritten_.extract(serial)) {
        unwritten_bytes_ -= waiting.mapped().footprint();
    } else if (auto written = slots_.extract(serial)) {
        release(written.mapped());
    }
}

const Content* Scratch::unwritten(Serial serial) const {
    const auto found = unwritten_.find(serial);
    return found == unwritten_.end() ? nullptr : &found->second;
}

Room Scratch::room() {
    if (unwritten_bytes_ <= surroundings_.settings.cache_bytes / 4) {
        tried_again_ = false;
        return Room::available;
    }
    if (!writing_ && std::exchange(tried_again_, false)) {
        return Room::none;
    }
    if (!writing_) {
        tried_again_ = true;
        write_next();
    }
    return Room::coming;
}

Scratch::Slot Scratch::allocate(const Content& content) {
    Slot slot{.offset = file_size_,
              .header_size = static_cast<std::uint32_t>(content.header.size()),
              .body_size = static_cast<std::uint32_t>(content.body.size())};
    std::vector<std::uint64_t>& free = free_offsets_.at(size_class(slot));
    if (free.empty()) {
        file_size_ += std::uint64_t{1} << size_class(slot);
    } else {
        slot.offset = free.back();
        free.pop_back();
    }
    ++slots_in_use_;
    return slot;
}

void Scratch::release(Slot slot) {
    free_offsets_.at(size_class(slot)).push_back(slot.offset);
    if (--slots_in_use_ > 0) {
        return;
    }
    free_offsets_ = {};
    file_size_ = 0;
    surroundings_.offload(
        Lane::bodies,
        [this] {
            file_.reset();
            return surroundings_.disk.remove(scratch_file);
        },
        // A file that stays is only written over.
        [](const DiskResult<void>&) {});
}

void Scratch::write_next() {
    if (writing_ || unwritten_.empty()) {
        return;
    }
    auto batch = std::make_shared<std::vector<Spill>>();
    std::size_t bytes = 0;
    for (const auto& [serial, content] : unwritten_) {
        batch->push_back({serial, allocate(content), content});
        bytes += content.footprint();
        if (bytes >= surroundings_.settings.write_bytes()) {
            break;
        }
    }
    writing_ = true;
    surroundings_.offload(
        Lane::bodies, [this, batch] { return write(*batch); },
        [this, batch](const DiskResult<void>& result) { finish_write(*batch, result); });
}

DiskResult<void> Scratch::write(const std::vector<Spill>& batch) {
    DiskResult<void> result;
    if (!file_) {
        result = surroundings_.disk.open(scratch_file, Access::create)
                     .map([this](std::unique_ptr<File> file) { file_ = std::move(file); });
    }
    Bytes heading;
    for (auto spill = batch.begin(); result && spill != batch.end(); ++spill) {
        const ByteView header = spill->content.header.view();
        const ByteView body = spill->content.body.view();
        heading.clear();
        Encoder encoder{heading};
        encoder.put(checksum(body, checksum(header)));
        encoder.raw(header);
        result = file_->write(spill->slot.offset, heading).and_then([&] {
            return file_->write(spill->slot.offset + heading.size(), body);
        });
    }
    return result;
}

void Scratch::finish_write(const std::vector<Spill>& batch, const DiskResult<void>& result) {
    writing_ = false;
    for (const Spill& spill : batch) {
        if (result && unwritten_.erase(spill.serial) > 0) {
            unwritten_bytes_ -= spill.content.footprint();
            slots_.emplace(spill.serial, spill.slot);
        } else {
            release(spill.slot);
        }
    }
    failure_ = result ? std::nullopt : std::optional{result.error().message};
    if (result) {
        write_next();
    }
}

Outcome<Content> Scratch::read(Slot slot) {
    Bytes bytes(checksum_size + slot.header_size + slot.body_size);
    if (const auto result = file_->read(slot.offset, bytes); !result) {
        return refuse(Reason::resource_problem, result.error().message);
    }
    if (!has_valid_checksum(bytes)) {
        return refuse(Reason::object_damaged,
                      describe_damage(surroundings_.disk, scratch_file, slot.offset,
                                      "a message fails its checksum"));
    }
    const SharedBytes whole{std::move(bytes)};
    return Content{.header = whole.slice(checksum_size, slot.header_size),
                   .body = whole.slice(checksum_size + slot.header_size, slot.body_size)};
}

}  // namespace quoin::store
