// A queue manager with a local queue Q, and an application that has it open for everything.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "tests/support/simulation/application.hpp"

namespace quoin {

inline void PrintTo(Reason reason, std::ostream* output) {
    *output << name_of(reason);
}

}  // namespace quoin

namespace quoin::engine {

using simulation::must;

using message::Persistence;
using objects::Family;
using objects::Kind;
using Texts = std::vector<std::string>;

template <typename T>
Reason reason_of(const Outcome<T>& outcome) {
    if (!outcome) {
        return outcome.error().reason;
    }
    if constexpr (requires { outcome->warning; }) {
        return outcome->warning;
    } else {
        return Reason::none;
    }
}

/// The body, or else the reason's name.
inline std::string shown(const Outcome<Delivery>& delivery) {
    return std::string{delivery ? text_of(delivery->data.view())
                                : name_of(delivery.error().reason)};
}

inline PutRequest text(std::string_view body, std::int32_t options = MQPMO_NONE,
                       const message::Descriptor& descriptor = {}) {
    return {.descriptor = descriptor,
            .options = {options},
            .body = SharedBytes::copy_of(bytes_of(body))};
}

inline GetRequest with(std::int32_t options, const Match& match = {}) {
    return {.options = {options}, .match = match, .buffer_length = UINT32_MAX};
}

inline CorrelationId correlation(std::string_view name) {
    return CorrelationId::from(bytes_of(name));
}

inline constexpr message::Descriptor persistent{.persistence = Persistence::persistent};

class EngineTest : public testing::Test {
protected:
    using Attributes = std::initializer_list<std::pair<objects::Selector, objects::Value>>;

    static constexpr std::int32_t everything =
        MQOO_INPUT_SHARED | MQOO_OUTPUT | MQOO_BROWSE | MQOO_INQUIRE | MQOO_SET;

    EngineTest() {
        must(rig.start());
        define(Kind::local_queue, "Q");
        connect();
    }

    void connect() {
        app.emplace(rig);
        queue = app->open("Q", everything).value().handle;
    }

    void cut_power_and_restart() {
        app.reset();
        rig.kill();
        rig.disk.cut_power();
        must(rig.start());
        connect();
    }

    void define(Kind kind, std::string_view name, Attributes attributes = {}) {
        objects::Definition definition{kind, name};
        for (const auto& [selector, value] : attributes) {
            definition.set(selector, value);
        }
        must(rig.queue_manager->define(std::move(definition), {}));
        rig.await_durable();
    }

    Reason try_alter(std::string_view name, Attributes attributes, bool force = false) {
        const Family family = name == "QM1" ? Family::queue_manager : Family::queue;
        auto definition = rig.queue_manager->describe(family, name).value();
        for (const auto& [selector, value] : attributes) {
            definition.set(selector, value);
        }
        return reason_of(rig.queue_manager->define(std::move(definition),
                                                   {.mode = DefineMode::alter, .force = force}));
    }

    void alter(std::string_view name, Attributes attributes) {
        ASSERT_EQ(try_alter(name, attributes), Reason::none);
    }

    [[nodiscard]] bool exists(std::string_view name) const {
        return rig.queue_manager->describe(Family::queue, name).has_value();
    }

    [[nodiscard]] std::int32_t depth(std::string_view name = "Q") const {
        return rig.queue_manager->describe(Family::queue, name)->integer(MQIA_CURRENT_Q_DEPTH);
    }

    message::Descriptor put(std::string_view body, std::int32_t options = MQPMO_NONE,
                            const message::Descriptor& descriptor = {}) {
        return app->put(queue, text(body, options, descriptor)).value().descriptor;
    }

    Outcome<Delivery> get(std::int32_t options = MQGMO_NONE, const Match& match = {}) {
        return app->get(queue, with(options, match));
    }

    Texts drain() {
        Texts bodies;
        while (const Outcome<Delivery> next = get()) {
            bodies.push_back(shown(next));
        }
        return bodies;
    }

    simulation::Rig rig;
    std::optional<simulation::Application> app;
    HandleId queue{};
};

}  // namespace quoin::engine
