// Stops an XPath or a stylesheet that takes too many steps, or too much memory.
//
// The libraries count steps, but one step can copy a text of any length, and nothing limits their
// memory. So this watches what they allocate. It never fails an allocation, which they survive
// badly: it uses up their steps instead.
#pragma once

#include <cstddef>
#include <cstdint>

#include <libxml/xpath.h>

namespace quoin::document::libxml {

/// While it exists, all that the libraries allocate on its thread is charged to one context.
class Meter {
public:
    /// Must come before any other thread uses libxml2.
    static void install();
    /// Lets this thread use its blocks again. See spare_blocks.hpp.
    static void prepare_thread();

    Meter(xmlXPathContext& context, std::size_t steps, std::size_t memory);
    Meter(const Meter&) = delete;
    Meter& operator=(const Meter&) = delete;
    ~Meter();

    /// For a stylesheet: its count of instructions, which is used up along with the steps.
    void also_limit(unsigned long& count, unsigned long& limit);

    [[nodiscard]] bool is_out_of_steps() const;
    [[nodiscard]] bool is_out_of_memory() const { return is_out_of_memory_; }

private:
    static void* allocate(std::size_t size) noexcept;
    static void* reallocate(void* block, std::size_t size) noexcept;
    static void release(void* block) noexcept;

    void charge(std::size_t size);
    void refund(std::size_t size) { memory_left_ += static_cast<std::int64_t>(size); }

    xmlXPathContext& context_;
    std::int64_t memory_left_;
    bool is_out_of_memory_ = false;
    unsigned long* instructions_ = nullptr;
    unsigned long most_instructions_ = 0;
};

}  // namespace quoin::document::libxml
