#include "document/libxml/meter.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <libxml/xmlmemory.h>

namespace quoin::document::libxml {
namespace {

constexpr std::size_t bytes_in_a_step = 64;
constexpr std::size_t steps_in_an_instruction = 4;

thread_local Meter* running_meter = nullptr;

std::int64_t block_size(void* block) {
    return static_cast<std::int64_t>(malloc_usable_size(block));
}

}  // namespace

void Meter::install() {
    xmlMemSetup(release, allocate, reallocate, [](const char* text) {
        const std::size_t size = std::strlen(text) + 1;
        void* const copy = allocate(size);
        return static_cast<char*>(copy != nullptr ? std::memcpy(copy, text, size) : nullptr);
    });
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
    void* const block = std::malloc(size);
    if (running_meter != nullptr) {
        running_meter->charge(block);
    }
    return block;
}

void* Meter::reallocate(void* block, std::size_t size) noexcept {
    if (running_meter == nullptr) {
        return std::realloc(block, size);
    }
    running_meter->memory_left_ += block_size(block);
    void* const moved = std::realloc(block, size);
    running_meter->charge(moved);
    return moved;
}

void Meter::release(void* block) noexcept {
    if (running_meter != nullptr) {
        running_meter->memory_left_ += block_size(block);
    }
    std::free(block);
}

void Meter::charge(void* block) {
    const std::int64_t size = block_size(block);
    context_.opCount += static_cast<std::size_t>(size) / bytes_in_a_step;
    memory_left_ -= size;
    is_out_of_memory_ |= memory_left_ < 0;
    if (is_out_of_memory_ || context_.opCount >= context_.opLimit) {
        context_.opCount = context_.opLimit;
        if (instructions_ != nullptr) {
            *instructions_ = most_instructions_;
        }
    }
}

}  // namespace quoin::document::libxml
