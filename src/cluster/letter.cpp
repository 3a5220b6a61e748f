#include "cluster/letter.hpp"

#include <array>

#include <fmt/core.h>

#include "base/codec.hpp"
#include "cluster/flags.hpp"

namespace quoin::cluster {
namespace {

/// It changes only with a layout that this release would misread.
constexpr std::uint8_t letter_format = 1;

/// From the lowest bit up.
constexpr std::array letter_flags{&Letter::is_full, &Letter::subscribes, &Letter::is_fresh,
                                  &Letter::wants_retelling, &Letter::is_complete};

void put_names(Encoder& output, const std::vector<Name>& names) {
    output.put(static_cast<std::uint32_t>(names.size()));
    for (const Name& name : names) {
        output.put(name);
    }
}

std::vector<Name> read_names(Decoder& input) {
    std::vector<Name> names;
    for (auto left = input.read<std::uint32_t>(); left > 0 && input.ok(); --left) {
        if (!is_valid_name(names.emplace_back(input.read<Name>()).view())) {
            input.reject();
        }
    }
    return names;
}

std::vector<Record> read_known_records(Decoder& input) {
    std::vector<Record> records;
    for (auto left = input.read<std::uint32_t>(); left > 0 && input.ok(); --left) {
        Record record;
        record.decode(input);
        if (record.key.subject >= Subject::channel && record.key.subject <= Subject::subscription) {
            records.push_back(std::move(record));
        }
    }
    return records;
}

}  // namespace

Bytes encode(const Letter& letter) {
    Bytes bytes;
    Encoder output{bytes};
    output(letter_format, letter.cluster, letter.writer, letter.number,
           pack_flags(letter, letter_flags), static_cast<std::uint32_t>(letter.records.size()));
    for (const Record& record : letter.records) {
        record.encode(output);
    }
    put_names(output, letter.questions);
    put_names(output, letter.answers);
    return bytes;
}

Result<Letter> decode_letter(ByteView bytes) {
    Decoder input{bytes};
    if (const auto format = input.read<std::uint8_t>(); format != letter_format) {
        return fail(fmt::format("it has format {}, which this release does not know", format));
    }
    Letter letter;
    input(letter.cluster, letter.writer, letter.number);
    unpack_flags(input.read<std::uint16_t>(), letter, letter_flags);
    letter.records = read_known_records(input);
    letter.questions = read_names(input);
    letter.answers = read_names(input);
    if (!input.ok() || !is_valid_name(letter.cluster.view())) {
        return fail("it is malformed");
    }
    return letter;
}

}  // namespace quoin::cluster
