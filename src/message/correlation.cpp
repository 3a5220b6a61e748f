#include "message/correlation.hpp"

#include <string>
#include <variant>

#include "message/rfh2.hpp"

namespace quoin::message {
namespace {

/// This spares most messages the parsing of their folders, which may be in UTF-8 or in UTF-16.
bool may_have_text(const Descriptor& descriptor, ByteView data) {
    using namespace std::string_view_literals;
    const Result<Payload> payload = find_payload(Representation::of(descriptor), data);
    const std::string_view headers = text_of(payload ? data.first(payload->offset) : data);
    return headers.find("Cid") != std::string_view::npos ||
           headers.find("C\0i\0d"sv) != std::string_view::npos;
}

}  // namespace

bool has_regular_correlation(const Descriptor& descriptor, ByteView data) {
    if (!may_have_properties(descriptor) || !may_have_text(descriptor, data)) {
        return true;
    }
    const PropertySet properties = read_properties(descriptor, data).value_or(PropertySet{});
    const auto* text = std::get_if<std::string>(properties.find("JMSCorrelationID"));
    return text == nullptr || text->starts_with(identifier_prefix) ||
           correlation_id_for_text(*text) == descriptor.correlation_id;
}

}  // namespace quoin::message
