#include <algorithm>
#include <array>

#include "base/codec.hpp"
#include "message/pcf.hpp"

namespace quoin::message::pcf {
namespace {

struct Kind {
    std::int32_t type;
    std::int32_t since_version;
};

/// In the order of Value's alternatives.
constexpr std::array<Kind, std::variant_size_v<Value>> kinds{{
    {MQCFT_INTEGER, MQCFH_VERSION_1},
    {MQCFT_INTEGER64, MQCFH_VERSION_3},
    {MQCFT_STRING, MQCFH_VERSION_1},
    {MQCFT_BYTE_STRING, MQCFH_VERSION_2},
    {MQCFT_INTEGER_LIST, MQCFH_VERSION_1},
    {MQCFT_INTEGER64_LIST, MQCFH_VERSION_3},
    {MQCFT_STRING_LIST, MQCFH_VERSION_1},
    {MQCFT_INTEGER_FILTER, MQCFH_VERSION_3},
    {MQCFT_STRING_FILTER, MQCFH_VERSION_3},
    {MQCFT_BYTE_STRING_FILTER, MQCFH_VERSION_3},
    {MQCFT_GROUP, MQCFH_VERSION_3},
}};

class Writer {
public:
    explicit Writer(Bytes& output) : output_(output), out_(output) {}

    void message(const Message& message) {
        const Header& header = message.header;
        out_(header.type, MQCFH_STRUC_LENGTH, header.version, header.command,
             header.sequence_number, header.control, header.completion, header.reason);
        count(message.parameters.size());
        parameters(message.parameters);
    }

private:
    void parameters(const std::vector<Parameter>& list) {
        for (const Parameter& parameter : list) {
            structure(parameter);
            if (const auto* group = std::get_if<Group>(&parameter.value)) {
                parameters(group->members);
            }
        }
    }

    void structure(const Parameter& parameter) {
        const std::size_t start = output_.size();
        out_(kinds.at(parameter.value.index()).type, 0, parameter.selector);
        std::visit([this](const auto& each) { value(each); }, parameter.value);
        output_.resize((output_.size() + 3) / 4 * 4);
        const auto length = static_cast<std::uint32_t>(output_.size() - start);
        std::memcpy(&output_[start + offsetof(MQCFIN, StrucLength)], &length, sizeof length);
    }

    void count(std::size_t size) { out_(static_cast<std::uint32_t>(size)); }

    void value(std::int32_t number) { out_(number); }
    void value(std::int64_t number) { out_(0 /* Reserved */, number); }
    void value(const Text& text) { out_(text.ccsid, bytes_of(text.characters)); }
    void value(const Bytes& bytes) { out_(ByteView{bytes}); }
    void value(const Group& group) { count(group.members.size()); }

    template <std::integral Number>
    void value(const std::vector<Number>& numbers) {
        count(numbers.size());
        out_.raw(std::as_bytes(std::span{numbers}));
    }

    void value(const TextList& list) {
        std::size_t width = 0;
        for (const std::string& string : list.strings) {
            width = std::max(width, string.size());
        }
        out_(list.ccsid);
        count(list.strings.size());
        count(width);
        for (const std::string& string : list.strings) {
            out_.raw(bytes_of(string));
            output_.resize(output_.size() + width - string.size(), std::byte{' '});
        }
    }

    template <typename Operand>
    void value(const Filter<Operand>& filter) {
        out_(filter.comparison);
        value(filter.operand);
    }

    Bytes& output_;
    Encoder out_;
};

}  // namespace

std::int32_t version_needed(const std::vector<Parameter>& parameters) {
    std::int32_t version = MQCFH_VERSION_1;
    for (const Parameter& parameter : parameters) {
        version = std::max(version, kinds.at(parameter.value.index()).since_version);
    }
    return version;
}

Bytes encode(const Message& message) {
    Bytes output;
    Writer{output}.message(message);
    return output;
}

}  // namespace quoin::message::pcf
