// uses: convert
// A conversion keeps within its limit, and its result says truly whether it has been converted.
// The first four bytes choose the format, the two forms and the limit.
#include <algorithm>
#include <array>
#include <cstdint>

#include "base/invariant.hpp"
#include "convert/conversion.hpp"

namespace {

using quoin::convert::Form;

constexpr std::array formats{
    MQFMT_STRING,           MQFMT_RF_HEADER_2,  MQFMT_RF_HEADER_1,  MQFMT_DEAD_LETTER_HEADER,
    MQFMT_XMIT_Q_HEADER,    MQFMT_MD_EXTENSION, MQFMT_CICS,         MQFMT_IMS,
    MQFMT_WORK_INFO_HEADER, MQFMT_TRIGGER,      MQFMT_EMBEDDED_PCF, MQFMT_PCF,
    MQFMT_IMS_VAR_STRING,   MQFMT_DIST_HEADER,  MQFMT_NONE};

Form form_for(std::uint8_t choice) {
    constexpr std::array ccsids{1208, 819, 500, 1200, 939, 943, 1232, 7};
    constexpr std::array encodings{MQENC_REVERSED, MQENC_NORMAL, 0};
    return {ccsids.at(choice % ccsids.size()),
            encodings.at(choice / ccsids.size() % encodings.size())};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    if (size < 4) {
        return 0;
    }
    const Form source = form_for(data[1]);
    const Form target = form_for(data[2]);
    const message::Representation first{message::Format{formats.at(data[0] % formats.size())},
                                        source.ccsid, source.encoding};
    const SharedBytes body = SharedBytes::copy_of(std::as_bytes(std::span{data, size}).subspan(4));
    const std::size_t limit = body.size() + 16 * std::size_t{data[3]};

    const convert::Converted result = convert::convert_message(first, body, target, limit);
    invariant(result.data.size() <= limit, "the result is within the limit");
    if (result.warning == Reason::none) {
        invariant(!convert::is_needed(result.representation, result.data.view(), target),
                  "without a warning, nothing is left to convert");
    } else if (result.warning == Reason::converted_msg_too_big) {
        invariant(
            result.representation == first && std::ranges::equal(result.data.view(), body.view()),
            "a message that would be too long is left as it was");
    }
    return 0;
}
