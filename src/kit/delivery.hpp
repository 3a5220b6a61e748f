// The job that the worker loop gives to a handler.
#pragma once

#include <optional>

#include "kit/calls.hpp"
#include "quoin/worker.hpp"

namespace quoin::kit {

class Delivery final : public Job {
public:
    using Outlet = std::optional<detail::Object>;

    /// It keeps all of these references.
    Delivery(const Message& original, const Connection& connection, const Outlet& output,
             const Outlet& replies);

    [[nodiscard]] const Message& message() const override { return bare_ ? *bare_ : original_; }
    [[nodiscard]] const Message& original() const override { return original_; }
    void output(const Message& message) override;
    bool reply(Message answer) override;
    [[nodiscard]] const Connection& connection() override;

    /// Whether the unit of work may hold more than the get.
    [[nodiscard]] bool may_have_put() const { return may_have_put_; }

private:
    const Message& original_;
    /// Only if the original has properties.
    std::optional<Message> bare_;
    const Connection& connection_;
    const Outlet& output_;
    const Outlet& replies_;
    bool may_have_put_ = false;
};

}  // namespace quoin::kit
