#include "document/libxml/meter.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <libxml/xmlmemory.h>

#include "document/libxml/spare_blocks.hpp"

namespace quoin::document::libxml {
namespace {

constexpr std::size_t bytes_in_a_step = 64;
constexpr std::size_t steps_in_an_instruction = 4;

#ifdef QUOIN_SANITIZED
/// A block that is kept would hide its misuse.
constexpr std::size_t most_spare_bytes = 0;
#else
constexpr std::size_t most_spare_bytes = 1024 * 1024;
#endif

thread_local Meter* running_meter = nullptr;
/// It has no destructor, since the library frees a little after those of its thread have run.
thread_local SpareBlocks spare_blocks;

struct SpareBlocksInUse {
    SpareBlocksInUse() { spare_blocks.reset(most_spare_bytes); }
    ~SpareBlocksInUse() { spare_blocks.reset(0); }
};

}  // namespace

void Meter::install() {
    xmlMemSetup(release, allocate, reallocate, [](const char* text) {
        const std::size_t size = std::strlen(text) + 1;
        void* const copy = allocate(size);
        return static_cast<char*>(copy != nullptr ? std::memcpy(copy, text, size) : nullptr);
    });
}

void Meter::prepare_thread() {
    thread_local const SpareBlocksInUse until_the_thread_ends;
}

Meter::Meter(xmlXPathContext& context, std::size_t steps, std::size_t memory)
    : context_(context), memory_left_(static_cast<std::int64_t>(memory)) {
    context.opCount = 0;
    // The libraries take 0 for no limit.
    context.opLimit = std::max(steps, steps_in_an_instruction);
    running_meter = this;
}

Meter::~Meter() {
    running_meter = nullptr;
}

void Meter::also_limit(unsigned long& count, unsigned long& limit) {
    instructions_ = &count;
    most_instructions_ = limit = context_.opLimit / steps_in_an_instruction;
}

bool Meter::is_out_of_steps() const {
    return context_.opCount >= context_.opLimit ||
           (instructions_ != nullptr && *instructions_ >= most_instructions_);
}

void* Meter::allocate(std::size_t size) noexcept {
    if (void* const spare = spare_blocks.take(size)) {
        if (running_meter != nullptr) {
            running_meter->charge(SpareBlocks::rounded(size));
        }
        return spare;
    }
    return reallocate(nullptr, size);
}

void* Meter::reallocate(void* block, std::size_t size) noexcept {
    if (running_meter == nullptr) {
        return std::realloc(block, size);
    }
    running_meter->refund(malloc_usable_size(block));
    void* const moved = std::realloc(block, size);
    running_meter->charge(malloc_usable_size(moved));
    return moved;
}

void Meter::release(void* block) noexcept {
    const std::size_t size = malloc_usable_size(block);
    if (running_meter != nullptr) {
        running_meter->refund(size);
    }
    if (!spare_blocks.keep(block, size)) {
        std::free(block);
    }
}

void Meter::charge(std::size_t size) {
    context_.opCount += size / bytes_in_a_step;
    memory_left_ -= static_cast<std::int64_t>(size);
    is_out_of_memory_ |= memory_left_ < 0;
    if (is_out_of_memory_ || context_.opCount >= context_.opLimit) {
        context_.opCount = context_.opLimit;
        if (instructions_ != nullptr) {
            *instructions_ = most_instructions_;
        }
    }
}

}  // namespace quoin::document::libxml
