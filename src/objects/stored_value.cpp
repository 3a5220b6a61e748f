#include "objects/stored_value.hpp"

namespace quoin::objects {
namespace {

void write(Encoder& encoder, std::int32_t number) {
    encoder.put(number);
}

void write(Encoder& encoder, const std::string& text) {
    encoder.put(std::string_view{text});
}

template <typename Item>
void write(Encoder& encoder, const std::vector<Item>& items) {
    encoder.put(static_cast<std::uint16_t>(items.size()));
    for (const Item& item : items) {
        write(encoder, item);
    }
}

void read(Decoder& decoder, std::int32_t& number) {
    decoder.get(number);
}

void read(Decoder& decoder, std::string& text) {
    text = decoder.read<std::string_view>();
}

template <typename Item>
void read(Decoder& decoder, std::vector<Item>& items) {
    items.clear();
    for (auto left = decoder.read<std::uint16_t>(); left > 0 && decoder.ok(); --left) {
        read(decoder, items.emplace_back());
    }
}

template <std::size_t Tag>
Value read_alternative(Decoder& decoder) {
    Value value{std::in_place_index<Tag>};
    read(decoder, std::get<Tag>(value));
    return value;
}

}  // namespace

void encode_value(Encoder& output, const Value& value) {
    output.put(static_cast<std::uint8_t>(value.index()));
    std::visit([&](const auto& held) { write(output, held); }, value);
}

Value decode_value(Decoder& input, std::uint8_t tag) {
    switch (tag) {
        case 0:
            return read_alternative<0>(input);
        case 1:
            return read_alternative<1>(input);
        case 2:
            return read_alternative<2>(input);
        case 3:
            return read_alternative<3>(input);
        default:
            input.reject();
            return {};
    }
}

}  // namespace quoin::objects
