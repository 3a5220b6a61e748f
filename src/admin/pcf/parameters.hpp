// The parameters of one PCF command. A reader takes those that it knows, and `finish` then reports
// the first fault, or one that was left over. So no reader checks as it goes. Pure.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "admin/pcf/request.hpp"

namespace quoin::admin::pcf {

using objects::Selector;

class Parameters {
public:
    /// They outlive this.
    explicit Parameters(std::span<const Parameter> given);

    [[nodiscard]] bool has(Selector selector) const;

    std::optional<std::int32_t> take_integer(Selector selector);
    /// Without its padding.
    std::optional<std::string> take_text(Selector selector);
    /// Two digits for each byte.
    std::optional<std::string> take_bytes(Selector selector);

    // A single value passes for a list of one.
    std::optional<std::vector<std::int32_t>> take_integers(Selector selector);
    /// Without the blank ones.
    std::optional<std::vector<std::string>> take_texts(Selector selector);

    /// The first choice is the default. Any other value is a fault with this reason.
    std::int32_t take_choice(Selector selector, std::initializer_list<std::int32_t> choices,
                             std::int32_t reason = MQRCCF_PARM_VALUE_ERROR);

    /// For the many parameters whose no is 0, and whose yes is 1.
    bool take_flag(Selector selector, std::int32_t reason = MQRCCF_PARM_VALUE_ERROR);

    std::string require_text(Selector selector);
    void require(Selector selector, std::int32_t reason = MQRCCF_PARM_COUNT_TOO_SMALL);

    /// Null if there is none. A second is a fault.
    const Parameter* take_filter();

    void reject(std::int32_t reason, std::optional<Selector> parameter = {});

    [[nodiscard]] std::optional<Fault> finish() const;

private:
    template <typename Type>
    const Type* take(Selector selector);

    std::span<const Parameter> given_;
    std::vector<bool> is_taken_;
    std::optional<Fault> fault_;
};

}  // namespace quoin::admin::pcf
