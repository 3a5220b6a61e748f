#include <optional>

#include "base/codec.hpp"
#include "message/pcf.hpp"

namespace quoin::message::pcf {
namespace {

/// The fields of one structure. As with a Decoder, the caller reads them all and checks once.
class Fields {
public:
    Fields(ByteView data, bool big_endian) : in_(data), big_endian_(big_endian) {}

    [[nodiscard]] bool ok() const { return in_.ok(); }

    template <std::integral Number = std::int32_t>
    Number integer() {
        const auto value = in_.read<std::make_unsigned_t<Number>>();
        if constexpr (sizeof value == sizeof(std::uint64_t)) {
            return static_cast<Number>(big_endian_ ? __builtin_bswap64(value) : value);
        } else {
            return static_cast<Number>(big_endian_ ? __builtin_bswap32(value) : value);
        }
    }

    /// A negative one comes out too large to fit anywhere.
    std::size_t size() { return integer<std::uint32_t>(); }

    template <std::integral Number>
    std::vector<Number> integers() {
        std::vector<Number> numbers;
        for (std::size_t left = size(); left > 0 && ok(); --left) {
            numbers.push_back(integer<Number>());
        }
        return numbers;
    }

    Bytes bytes() {
        const ByteView view = in_.raw(size());
        return {view.begin(), view.end()};
    }

    Text text() {
        const std::int32_t ccsid = integer();
        return {std::string{text_of(in_.raw(size()))}, ccsid};
    }

    TextList text_list(std::size_t& empty_strings) {
        TextList list{{}, integer()};
        const std::size_t count = size();
        const std::size_t width = size();
        empty_strings += width == 0 ? count : 0;
        if (empty_strings > most_empty_strings) {
            in_.reject();
        }
        while (list.strings.size() < count && ok()) {
            list.strings.emplace_back(text_of(in_.raw(width)));
        }
        return list;
    }

private:
    Decoder in_;
    bool big_endian_;
};

class Reader {
public:
    Reader(ByteView data, bool big_endian) : data_(data), big_endian_(big_endian) {}

    Result<Message> message() {
        Fields fields{data_, big_endian_};
        Message message;
        Header& header = message.header;
        header.type = fields.integer();
        const std::size_t length = fields.size();
        for (std::int32_t* field : {&header.version, &header.command, &header.sequence_number,
                                    &header.control, &header.completion, &header.reason}) {
            *field = fields.integer();
        }
        const std::size_t count = fields.size();
        if (!fields.ok() || length != MQCFH_STRUC_LENGTH) {
            return fail("the data does not begin with an MQCFH of 36 bytes");
        }
        if (header.version < MQCFH_VERSION_1 || header.version > MQCFH_CURRENT_VERSION) {
            return fail("the MQCFH has the unknown Version " + std::to_string(header.version));
        }
        offset_ = length;
        if (const Result<void> read = parameters(count, 0, message.parameters); !read) {
            return failure_of(read);
        }
        return message;
    }

private:
    Result<void> parameters(std::size_t count, std::size_t depth, std::vector<Parameter>& list) {
        while (list.size() < count) {
            if (Result<void> read = parameter(depth, list.emplace_back()); !read) {
                return read;
            }
        }
        return {};
    }

    Result<void> parameter(std::size_t depth, Parameter& parameter) {
        const ByteView rest = data_.subspan(offset_);
        Fields frame{rest, big_endian_};
        const std::int32_t type = frame.integer();
        const std::size_t length = frame.size();
        if (!frame.ok()) {
            return bad("is missing: the data ends before its ParameterCount is met");
        }
        if (length < MQCFIN_STRUC_LENGTH || length % 4 != 0 || length > rest.size()) {
            return bad("has the impossible StrucLength " + std::to_string(length));
        }
        Fields fields{rest.first(length).subspan(offsetof(MQCFIN, Parameter)), big_endian_};
        parameter.selector = fields.integer();
        if (type == MQCFT_GROUP) {
            if (depth == deepest_nesting) {
                return bad("is a group inside " + std::to_string(depth) + " others");
            }
            offset_ += length;
            return parameters(fields.size(), depth + 1, parameter.value.emplace<Group>().members);
        }
        std::optional<Value> read = value(type, fields);
        if (!read) {
            return bad("has the unknown Type " + std::to_string(type));
        }
        if (!fields.ok()) {
            return bad("has a count or a length that its StrucLength does not allow");
        }
        parameter.value = std::move(*read);
        offset_ += length;
        return {};
    }

    std::optional<Value> value(std::int32_t type, Fields& fields) {
        switch (type) {
            case MQCFT_INTEGER:
                return fields.integer();
            case MQCFT_INTEGER64:
                fields.integer();  // Reserved
                return fields.integer<std::int64_t>();
            case MQCFT_STRING:
                return fields.text();
            case MQCFT_BYTE_STRING:
                return fields.bytes();
            case MQCFT_INTEGER_LIST:
                return fields.integers<std::int32_t>();
            case MQCFT_INTEGER64_LIST:
                return fields.integers<std::int64_t>();
            case MQCFT_STRING_LIST:
                return fields.text_list(empty_strings_);
            case MQCFT_INTEGER_FILTER:
                return Filter<std::int32_t>{fields.integer(), fields.integer()};
            case MQCFT_STRING_FILTER:
                return Filter<Text>{fields.integer(), fields.text()};
            case MQCFT_BYTE_STRING_FILTER:
                return Filter<Bytes>{fields.integer(), fields.bytes()};
            default:
                return std::nullopt;
        }
    }

    [[nodiscard]] tl::unexpected<Error> bad(const std::string& fault) const {
        return fail("the PCF parameter at offset " + std::to_string(offset_) + " " + fault);
    }

    ByteView data_;
    bool big_endian_;
    std::size_t offset_ = 0;
    std::size_t empty_strings_ = 0;
};

}  // namespace

Result<Message> decode(ByteView data, std::int32_t encoding) {
    return Reader{data, (encoding & MQENC_INTEGER_MASK) == MQENC_INTEGER_NORMAL}.message();
}

}  // namespace quoin::message::pcf
