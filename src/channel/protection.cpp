#include "channel/protection.hpp"

#include <fmt/core.h>

namespace quoin::channel {
namespace {

bool is_set(const objects::Value& value) {
    return std::visit(
        [](const auto& content) { return content != std::decay_t<decltype(content)>{}; }, value);
}

}  // namespace

tl::expected<void, Ending> check_protection(const objects::Definition& channel) {
    for (const objects::Attribute& attribute : objects::attributes_of(channel.kind())) {
        if (attribute.effect == objects::Effect::refuses &&
            is_set(channel.value(attribute.selector))) {
            return end_with(
                wire::StatusCode::channel_unavailable,
                fmt::format("the channel has {0} set, which is not supported, so it does not "
                            "start; to run it without that protection: ALTER CHANNEL('{1}') "
                            "CHLTYPE({2}) {0}(' ')",
                            attribute.keyword, channel.name(),
                            objects::keyword_of(channel.kind())));
        }
    }
    return {};
}

}  // namespace quoin::channel
