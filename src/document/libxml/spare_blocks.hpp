// Small blocks of memory that libxml2 has freed, kept for the thread's next document.
//
// A tree is hundreds of them, made and freed together, and malloc keeps only seven of a size at
// hand. They stay malloc's blocks, so any thread may free or reallocate one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace quoin::document::libxml {

class SpareBlocks {
public:
    /// Null if there is none. Otherwise it holds `rounded(size)` bytes.
    void* take(std::size_t size) {
        if (size > largest || lists_[list_for(size)] == nullptr) {
            return nullptr;
        }
        Spare*& first = lists_[list_for(size)];
        Spare* const block = first;
        first = block->next;
        room_ += rounded(size);
        return block;
    }

    /// `size` is what malloc says that the block holds. False if it is not wanted.
    bool keep(void* block, std::size_t size) {
        if (size > largest || size > room_ || size != rounded(size)) {
            return false;
        }
        Spare*& first = lists_[list_for(size)];
        first = new (block) Spare{first};
        room_ -= size;
        return true;
    }

    /// Frees all that it has, and from now on keeps up to this many bytes.
    void reset(std::size_t room) {
        for (std::size_t size = smallest; size <= largest; size += step) {
            while (void* const block = take(size)) {
                std::free(block);
            }
        }
        room_ = room;
    }

    static constexpr std::size_t rounded(std::size_t size) {
        return smallest + (step * list_for(size));
    }

private:
    struct Spare {
        Spare* next;
    };

    // The sizes of glibc's blocks. With another malloc, fewer blocks are kept.
    static constexpr std::size_t smallest = 24;
    static constexpr std::size_t step = 16;
    static constexpr std::size_t list_count = 16;
    static constexpr std::size_t largest = smallest + (step * (list_count - 1));

    static constexpr std::size_t list_for(std::size_t size) {
        return size <= smallest ? 0 : (size - smallest + step - 1) / step;
    }

    std::array<Spare*, list_count> lists_{};
    std::size_t room_ = 0;
};

}  // namespace quoin::document::libxml
