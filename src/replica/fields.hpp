// Encodes and decodes the structures that replicas store and send. Each lists its own fields once:
//
//     static auto fields(auto& self) { return std::tie(self.id, self.name); }
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>

#include "base/codec.hpp"

namespace quoin::replica {

template <typename T>
void put_fields(Encoder& encoder, const T& value) {
    if constexpr (requires { T::fields(value); }) {
        std::apply([&](const auto&... each) { (put_fields(encoder, each), ...); },
                   T::fields(value));
    } else if constexpr (requires { T::transfer(encoder, value); }) {
        T::transfer(encoder, value);
    } else if constexpr (std::is_same_v<T, bool>) {
        encoder(static_cast<std::uint8_t>(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
        encoder(std::string_view{value});
    } else if constexpr (Scalar<T>) {
        encoder(value);
    } else {
        encoder(static_cast<std::uint32_t>(value.size()));
        for (const auto& element : value) {
            put_fields(encoder, element);
        }
    }
}

template <typename T>
void get_fields(Decoder& decoder, T& value) {
    if constexpr (requires { T::fields(value); }) {
        std::apply([&](auto&... each) { (get_fields(decoder, each), ...); }, T::fields(value));
    } else if constexpr (requires { T::transfer(decoder, value); }) {
        T::transfer(decoder, value);
    } else if constexpr (std::is_same_v<T, bool>) {
        value = decoder.read<std::uint8_t>() != 0;
    } else if constexpr (std::is_same_v<T, std::string>) {
        value = decoder.read<std::string_view>();
    } else if constexpr (Scalar<T>) {
        decoder(value);
    } else {
        for (auto count = decoder.read<std::uint32_t>(); count > 0 && decoder.ok(); --count) {
            get_fields(decoder, value.emplace_back());
        }
    }
}

template <typename T>
Bytes bytes_of_fields(const T& value) {
    Bytes bytes;
    Encoder encoder{bytes};
    put_fields(encoder, value);
    return bytes;
}

}  // namespace quoin::replica
