// Reads one part of a message field by field, and appends each field to an output in another form.
// After the first failure it does nothing and reads zeros, so a caller checks once, at the end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "convert/transcoder.hpp"

namespace quoin::convert {

/// Overwrites the four bytes at `offset`.
void set_integer(Bytes& output, std::size_t offset, std::int32_t value, const Form& form);

class Rewriter {
public:
    /// It fails rather than make `output` much longer than `limit`.
    Rewriter(ByteView input, const Form& from, const Form& to, Bytes& output, std::size_t limit)
        : rest_(input), from_(from), to_(to), output_(output), limit_(limit) {}

    [[nodiscard]] Reason failure() const { return failure_; }
    [[nodiscard]] bool ok() const { return failure_ == Reason::none; }
    [[nodiscard]] std::size_t unread() const { return rest_.size(); }
    /// Where in the output the next field will lie.
    [[nodiscard]] std::size_t position() const { return output_.size(); }

    void fail(Reason reason);

    void bytes(std::size_t size);
    /// Leaves them out of the output.
    void skip(std::size_t size) { take(size); }

    /// An MQLONG, or with a smaller `size` an unsigned number.
    std::uint32_t integer(std::size_t size = 4);
    void integers(std::size_t count, std::size_t size = 4);

    /// Text that keeps its width, by gaining or losing padding.
    void field(std::size_t width);

    /// Text whose length may change. MQCCSI_DEFAULT stands for the CCSID of the whole part.
    void text(std::size_t size, std::int32_t ccsid = MQCCSI_DEFAULT);

    /// Texts of one width, which grows if it must. Returns the new width.
    std::size_t text_list(std::size_t count, std::size_t width, std::int32_t ccsid);

    /// A CCSID that describes text to come. It becomes the target's, unless it is MQCCSI_DEFAULT.
    std::int32_t ccsid();

    /// Corrects a length that has been written already.
    void set_length(std::size_t position, std::size_t length, std::size_t size = 4);

    /// Adds zeros until a multiple of four bytes has been written since `start`.
    void align(std::size_t start);

private:
    ByteView take(std::size_t size);
    [[nodiscard]] Form source_form(std::int32_t ccsid) const;
    /// Null after a failure.
    Transcoder* transcoder_from(const Form& source);
    void append(Transcoder& transcoder, ByteView text);
    void pad(ByteView filler, std::size_t end);

    ByteView rest_;
    Form from_;
    Form to_;
    Bytes& output_;
    std::size_t limit_;
    Reason failure_ = Reason::none;
    std::optional<Transcoder> transcoder_;
    Form transcoder_source_;
};

}  // namespace quoin::convert
