#include "engine/clustering/passage.hpp"

#include <algorithm>
#include <array>

#include "engine/clustering/channels.hpp"

namespace quoin::engine {
namespace {

/// By Tie. They are stored.
constexpr std::array<std::string_view, 4> marks_of_ties{"", "ANYQ", "ANYM", "REPO"};
constexpr std::string_view mark_of_letter = marks_of_ties.back();

}  // namespace

CorrelationId correlation_of(const ChannelName& channel) {
    std::array<char, sizeof(CorrelationId)> field{};
    pad_into(field, channel.view());
    return CorrelationId::from(std::as_bytes(std::span{field}));
}

std::optional<ChannelName> Label::channel_in(const CorrelationId& correlation_id) {
    const ChannelName channel{text_of(correlation_id.bytes)};
    const bool is_label = (channel.empty() || is_valid_name(channel.view())) &&
                          correlation_of(channel) == correlation_id;
    return is_label ? std::optional{channel} : std::nullopt;
}

bool Label::is_of_letter(const store::Summary& summary) {
    return text_of(summary.message_id.bytes).starts_with(mark_of_letter);
}

Tie Label::tie_in(const message::Descriptor& separate) {
    const auto* found = std::ranges::find(marks_of_ties, separate.origin.application_data.view());
    return found == marks_of_ties.end() ? Tie::member
                                        : static_cast<Tie>(found - marks_of_ties.begin());
}

void Label::apply_to(message::Descriptor& separate) const {
    separate.correlation_id = correlation_of(channel);
    separate.origin.application_data =
        ShortText<4>{marks_of_ties.at(static_cast<std::size_t>(tie))};
    if (tie == Tie::letter) {
        copy_bytes(bytes_of(mark_of_letter), separate.message_id.bytes);
    }
}

Outcome<void> check_may_leave(const message::Descriptor& separate,
                              const message::Transmission& inside) {
    if (inside.queue.view() == letter_queue_name && Label::tie_in(separate) != Tie::letter) {
        return refuse(Reason::not_authorized,
                      "only this queue manager's repository may write to another's");
    }
    return {};
}

}  // namespace quoin::engine
