// The texts of a structure's variable strings follow its fixed part. Each MQCHARV gives an offset,
// counted from the start of the structure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "wire/structures.hpp"

namespace quoin::wire {

/// Transfers each MQCHARV where it lies, with `place`, and then all their texts, with `finish`.
class TrailingTexts {
public:
    explicit TrailingTexts(std::uint32_t fixed_size) : fixed_size_(fixed_size) {}

    void place(Reader& reader, VariableString& string);
    void place(Writer& writer, const VariableString& string);

    /// Of the texts that have been placed, with their padding.
    [[nodiscard]] std::size_t size() const { return size_; }

    void finish(Reader& reader) const;
    void finish(Writer& writer) const { writer.raw(bytes_of(written_)); }

private:
    struct Place {
        std::string* text;
        std::size_t start;
        std::size_t length;
    };

    std::uint32_t fixed_size_;
    std::size_t size_ = 0;
    std::vector<Place> places_;
    std::string written_;
};

}  // namespace quoin::wire
