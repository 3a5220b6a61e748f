#include "engine/vouchers.hpp"

#include "base/codec.hpp"
#include "engine/identifier_source.hpp"

namespace quoin::engine {
namespace {

constexpr std::uint8_t with_name = 1;
constexpr std::uint8_t with_ticket = 2;
constexpr std::uint8_t administrator_flag = 1;
constexpr std::uint8_t own_context_flag = 2;
constexpr std::uint8_t channel_flag = 4;
constexpr std::size_t longest_name = sizeof(AccountingToken) - 2;
/// More than the command queue holds, unless its MAXDEPTH is raised.
constexpr std::size_t most_tickets = 4096;

}  // namespace

AccountingToken Vouchers::issue(const Sender& sender) {
    const bool fits =
        sender.user.size() <= longest_name && sender.user.find('\0') == std::string::npos;
    Bytes bytes;
    Encoder output{bytes};
    output.put(fits ? with_name : with_ticket);
    output.put(static_cast<std::uint8_t>((sender.is_administrator ? administrator_flag : 0) |
                                         (sender.has_own_context ? own_context_flag : 0) |
                                         (sender.is_channel ? channel_flag : 0)));
    if (fits) {
        output.raw(bytes_of(sender.user));
        return AccountingToken::from(bytes);
    }
    const std::uint64_t ticket = identifiers_.next_number();
    output.put(ticket);
    long_names_.emplace(ticket, sender.user);
    if (long_names_.size() > most_tickets) {
        long_names_.erase(long_names_.begin());
    }
    return AccountingToken::from(bytes);
}

std::optional<Sender> Vouchers::read(const AccountingToken& token) const {
    Decoder input{token.bytes};
    const auto form = input.read<std::uint8_t>();
    const auto flags = input.read<std::uint8_t>();
    Sender sender{.is_administrator = (flags & administrator_flag) != 0,
                  .has_own_context = (flags & own_context_flag) != 0,
                  .is_channel = (flags & channel_flag) != 0};
    if (form == with_name) {
        const std::string_view field = text_of(input.raw(longest_name));
        sender.user = field.substr(0, field.find('\0'));
        return sender;
    }
    const auto found = long_names_.find(input.read<std::uint64_t>());
    if (form != with_ticket || found == long_names_.end()) {
        return std::nullopt;
    }
    sender.user = found->second;
    return sender;
}

}  // namespace quoin::engine
