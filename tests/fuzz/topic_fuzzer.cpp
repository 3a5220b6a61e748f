// uses: engine
// No text upsets a pattern, the tree agrees with the pattern, and no stored bytes upset a start.
// Nor does anything that another member sends as a publication or the name of a proxy.
#include <cstdint>

#include "base/invariant.hpp"
#include "engine/topics/pattern_tree.hpp"
#include "engine/topics/proxies.hpp"
#include "engine/topics/publication_header.hpp"
#include "engine/topics/subscription.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin::engine;
    const quoin::ByteView input = std::as_bytes(std::span{data, size});
    if (const auto stored = Subscription::decode(input)) {
        quoin::invariant(Subscription::decode(stored->encode()).has_value(),
                         "what was stored can be read");
    }
    const std::string_view text = quoin::text_of(input);
    if (const auto forwarded = read_forwarded({.format = PublicationHeader::format},
                                              quoin::SharedBytes::copy_of(input))) {
        const quoin::Bytes again = write_publication_header(forwarded->header);
        quoin::invariant(read_forwarded({.format = PublicationHeader::format},
                                        quoin::SharedBytes::copy_of(again))
                                 .value()
                                 .header == forwarded->header,
                         "a header that was read can be written");
    }
    if (const auto pattern = pattern_in_proxy_name(text)) {
        quoin::invariant(proxy_name_of(*pattern) == text, "a pattern has one name");
    }
    const std::string_view topic = text.substr(text.find(' ') + 1);
    for (const Wildcards wildcards : {Wildcards::levels, Wildcards::characters}) {
        const auto pattern =
            TopicPattern::parse(std::string{text.substr(0, text.find(' '))}, wildcards);
        if (pattern && !pattern->text().empty()) {
            PatternTree tree;
            tree.insert(*pattern, 1);
            quoin::invariant(tree.matching(topic).empty() != pattern->matches(topic),
                             "the tree finds a pattern just if it matches");
            quoin::invariant(
                !pattern->matches(topic) || pattern->reaches(topic.substr(0, topic.find('/'))),
                "a pattern reaches the branches on which it matches");
            tree.erase(*pattern, 1);
            quoin::invariant(tree.empty(), "a pattern leaves no branch behind");
        }
    }
    return 0;
}
