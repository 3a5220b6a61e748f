#include "wire/trailing_texts.hpp"

#include <algorithm>

namespace quoin::wire {
namespace {

/// Room for every text that a structure can have, and to spare.
constexpr std::uint32_t highest_offset = 8 * VariableString::longest;

}  // namespace

void TrailingTexts::place(Reader& reader, VariableString& string) {
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
    reader.unused(4);  // The pointer.
    reader(offset, string.buffer_size, length, string.ccsid);
    string.text.clear();
    if (length == 0) {
        return;
    }
    reader.require(offset >= fixed_size_ && offset <= highest_offset &&
                   length <= VariableString::longest);
    if (reader.ok()) {
        places_.push_back({&string.text, offset - fixed_size_, length});
        const std::size_t end = places_.back().start + length;
        size_ = std::max(size_, end + padding_after(end));
    }
}

void TrailingTexts::place(Writer& writer, const VariableString& string) {
    writer.unused(4);
    writer(static_cast<std::uint32_t>(fixed_size_ + size_), string.buffer_size,
           static_cast<std::uint32_t>(string.text.size()), string.ccsid);
    written_ += string.text;
    written_.append(padding_after(written_.size()), '\0');
    size_ = written_.size();
}

void TrailingTexts::finish(Reader& reader) const {
    const ByteView texts = reader.raw(size_);
    if (reader.ok()) {
        for (const auto& [text, start, length] : places_) {
            *text = text_of(texts.subspan(start, length));
        }
    }
}

}  // namespace quoin::wire
