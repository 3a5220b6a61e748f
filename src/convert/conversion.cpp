#include "convert/conversion.hpp"

#include <optional>

#include "base/codec.hpp"
#include "convert/formats.hpp"

namespace quoin::convert {
namespace {

using message::Representation;

Form form_of(const Representation& part) {
    return {part.ccsid, part.encoding};
}

bool is_in_form(const Representation& part, const Form& target) {
    return is_text(part.format) ? form_of(part).writes_text_like(target) : form_of(part) == target;
}

/// Converts the parts of a message from the front, for as long as it can.
class Chain {
public:
    Chain(const Representation& first, ByteView data, const Form& target, std::size_t limit)
        : part_(first), rest_(data), target_(target), limit_(limit) {
        output_.reserve(data.size());
    }

    /// Says why it stopped early, if it did.
    Reason convert() {
        Reason failure = Reason::none;
        while (failure == Reason::none && !rest_.empty()) {
            failure = convert_part();
        }
        // A header that inherited its own form for what follows must now spell that form out.
        describe_part(failure == Reason::none ? target_ : form_of(part_));
        return failure;
    }

    [[nodiscard]] std::size_t unconverted_size() const { return rest_.size(); }

    Bytes finish() {
        Encoder{output_}.raw(rest_);
        return std::move(output_);
    }

private:
    Reason convert_part() {
        const Result<std::optional<message::Header>> header = message::read_header(part_, rest_);
        if (!header) {
            return Reason::format_error;
        }
        const ByteView input = *header ? rest_.first((*header)->size) : rest_;
        const std::size_t start = output_.size();
        Rewriter rewriter{input, form_of(part_), target_, output_, limit_};
        if (is_in_form(part_, target_)) {
            rewriter.bytes(input.size());
        } else {
            rewrite(part_.format, rewriter);
        }
        if (*header && !names_format(start, (*header)->next.format)) {
            rewriter.fail(Reason::format_error);
        }
        if (!rewriter.ok()) {
            output_.resize(start);
            return rewriter.failure();
        }
        describe_part(target_);
        rest_ = rest_.subspan(input.size());
        if (*header) {
            part_ = (*header)->next;
            description_ = start + (*header)->next_offset;
        }
        return Reason::none;
    }

    /// A header that was not really in its stated CCSID comes out naming some other format.
    [[nodiscard]] bool names_format(std::size_t start, const message::Format& format) const {
        const auto header = message::read_header({part_.format, target_.ccsid, target_.encoding},
                                                 ByteView{output_}.subspan(start));
        return header && *header && (*header)->next.format == format;
    }

    void describe_part(const Form& form) {
        if (description_) {
            set_integer(output_, *description_, form.encoding, target_);
            set_integer(output_, *description_ + sizeof(MQLONG), form.ccsid, target_);
        }
    }

    Representation part_;
    ByteView rest_;
    Form target_;
    std::size_t limit_;
    Bytes output_;
    /// Where the last header in the output has the Encoding and CodedCharSetId of `part_`.
    std::optional<std::size_t> description_;
};

}  // namespace

bool is_needed(const Representation& first, ByteView data, const Form& target) {
    for (Representation part = first; !data.empty();) {
        if (!is_in_form(part, target)) {
            return true;
        }
        const auto header = message::read_header(part, data).value_or(std::nullopt);
        if (!header) {
            break;
        }
        part = header->next;
        data = data.subspan(header->size);
    }
    return false;
}

Converted convert_message(const Representation& first, const SharedBytes& data, const Form& target,
                          std::size_t limit) {
    const Representation wanted{first.format, target.ccsid, target.encoding};
    if (!is_needed(first, data.view(), target)) {
        return {data.empty() ? first : wanted, data};
    }
    Chain chain{first, data.view(), target, limit};
    const Reason warning = chain.convert();
    if (chain.unconverted_size() == data.size() || warning == Reason::converted_msg_too_big) {
        return {first, data, warning};
    }
    Bytes output = chain.finish();
    if (output.size() > limit) {
        return {first, data, Reason::converted_msg_too_big};
    }
    return {wanted, SharedBytes{std::move(output)}, warning};
}

}  // namespace quoin::convert
