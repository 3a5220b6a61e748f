// uses: message
// Any text is refused in one line, or is a selector that obeys the rules of logic.
#include <algorithm>
#include <cstdint>
#include <string>

#include "base/invariant.hpp"
#include "message/selector/selector.hpp"

namespace {

quoin::message::PropertySet one_of_each_type() {
    quoin::message::PropertySet properties;
    properties.set("b", true);
    properties.set("d", 2.5);
    properties.set("i", std::int32_t{-1});
    properties.set("l", std::int64_t{INT64_MIN});
    properties.set("s", std::string{"abc\u20AC%"});
    properties.set("x", quoin::Bytes{std::byte{0xAB}});
    return properties;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    using message::Selector;
    static const message::PropertySet properties = one_of_each_type();
    static const message::Descriptor descriptor{
        .message_id = MessageId::from(bytes_of("A")),
        .correlation_id = CorrelationId::from(bytes_of("B"))};

    const std::string text{reinterpret_cast<const char*>(data), size};
    const Outcome<Selector> selector = Selector::parse(text);
    if (!selector) {
        invariant(std::ranges::none_of(selector.error().explanation,
                                       [](unsigned char byte) { return byte < ' '; }),
                  "an explanation is one line");
        return 0;
    }
    if (!selector->matches(descriptor, properties)) {
        return 0;
    }
    const Outcome<Selector> opposite = Selector::parse("NOT (" + text + ")");
    invariant(!opposite || !opposite->matches(descriptor, properties),
              "a selector and its opposite do not both match");
    const auto [message_id, correlation_id] = selector->required_identifiers();
    invariant((message_id.is_none() || message_id == descriptor.message_id) &&
                  (correlation_id.is_none() || correlation_id == descriptor.correlation_id),
              "a message that matches has the identifiers that are required");
    return 0;
}
