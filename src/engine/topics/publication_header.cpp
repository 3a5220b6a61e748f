#include "engine/topics/publication_header.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "engine/topics/pattern.hpp"

namespace quoin::engine {
namespace {

/// The digit is the version.
constexpr std::string_view publication_tag = "QPB1";

}  // namespace

Bytes write_publication_header(const PublicationHeader& header) {
    Bytes bytes;
    Encoder output{bytes};
    output.raw(bytes_of(publication_tag));
    output(header.manner, header.edition, header.next, std::string_view{header.topic});
    return bytes;
}

Outcome<Forwarded> read_forwarded(const message::Descriptor& descriptor, const SharedBytes& body) {
    if (descriptor.format != PublicationHeader::format) {
        return refuse(Reason::format_error,
                      fmt::format("{} takes only what a cluster's members publish, in Format {}",
                                  PublicationHeader::queue_name, PublicationHeader::format.view()));
    }
    Decoder input{body.view()};
    PublicationHeader header;
    const bool has_tag = text_of(input.raw(publication_tag.size())) == publication_tag;
    input(header.manner, header.edition, header.next);
    const auto topic = input.read<std::string_view>();
    if (!input.ok() || !has_tag || header.manner > PublicationHeader::Manner::belated ||
        header.edition < 0 || header.edition > highest_edition || !is_topic_string(topic)) {
        return refuse(Reason::header_error,
                      "its data does not start with the header of a forwarded publication");
    }
    header.topic = topic;
    const std::size_t length = input.rest().size();
    Forwarded found{std::move(header), descriptor, body.slice(body.size() - length, length)};
    found.descriptor.format = found.header.next;
    return found;
}

}  // namespace quoin::engine
