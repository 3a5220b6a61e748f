// uses: engine
// No text upsets a pattern, the tree agrees with the pattern, and no stored bytes upset a start.
#include <cstdint>

#include "base/invariant.hpp"
#include "engine/topics/pattern_tree.hpp"
#include "engine/topics/subscription.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin::engine;
    const quoin::ByteView input = std::as_bytes(std::span{data, size});
    if (const auto stored = Subscription::decode(input)) {
        quoin::invariant(Subscription::decode(stored->encode()).has_value(),
                         "what was stored can be read");
    }
    const std::string_view text = quoin::text_of(input);
    const std::string_view topic = text.substr(text.find(' ') + 1);
    for (const Wildcards wildcards : {Wildcards::levels, Wildcards::characters}) {
        const auto pattern =
            TopicPattern::parse(std::string{text.substr(0, text.find(' '))}, wildcards);
        if (pattern && !pattern->text().empty()) {
            PatternTree tree;
            tree.insert(*pattern, 1);
            quoin::invariant(tree.matching(topic).empty() != pattern->matches(topic),
                             "the tree finds a pattern just if it matches");
            tree.erase(*pattern, 1);
            quoin::invariant(tree.empty(), "a pattern leaves no branch behind");
        }
    }
    return 0;
}
