// Turns text in one character set into the same text in another, or says why it cannot. No
// character is ever replaced by a substitute. An object serves one thread at a time.
#pragma once

#include <cstddef>
#include <memory>

#include "base/bytes.hpp"
#include "base/result.hpp"
#include "convert/form.hpp"

struct UConverter;

namespace quoin::convert {

class Transcoder {
public:
    static Outcome<Transcoder> open(const Form& from, const Form& to);

    /// Gives up once `output` is longer than `limit`. A failure may leave part of the text in it.
    Outcome<void> append(ByteView text, Bytes& output, std::size_t limit);

    /// One blank, as each side writes it.
    [[nodiscard]] ByteView source_blank() const { return source_.blank; }
    [[nodiscard]] ByteView target_blank() const { return target_.blank; }

private:
    struct Close {
        void operator()(UConverter* converter) const;
    };

    struct CharacterSet {
        std::unique_ptr<UConverter, Close> converter;
        Bytes blank;
        bool is_unicode = false;

        /// It has no converter if the CCSID is not known.
        static CharacterSet open(const Form& form);

        [[nodiscard]] bool is_ebcdic() const { return blank.front() == std::byte{0x40}; }
    };

    Transcoder(CharacterSet source, CharacterSet target)
        : source_(std::move(source)), target_(std::move(target)) {}

    Outcome<void> write(std::span<char16_t> units, bool is_last, Bytes& output);

    CharacterSet source_;
    CharacterSet target_;
};

}  // namespace quoin::convert
