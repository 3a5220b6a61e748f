// A queue manager with a route to another, and a dead-letter queue.
#pragma once

#include "base/codec.hpp"
#include "engine/authority/service.hpp"
#include "message/transmission.hpp"
#include "tests/engine/fixture.hpp"

namespace quoin::engine {

inline std::string addressed(const message::Transmission& sent) {
    return std::string{sent.queue.view()} + "@" + std::string{sent.queue_manager.view()} + " " +
           std::string{text_of(sent.data.view())};
}

inline std::string addressed(const ResolvedName& name) {
    return std::string{name.queue.view()} + "@" + std::string{name.queue_manager.view()};
}

/// FAR is queue IN of QM2, which has a transmission queue of its own name.
class Routing : public EngineTest {
protected:
    Routing() {
        define_transmission("QM2");
        define_remote("FAR", "IN", "QM2");
        define(Kind::local_queue, "DEAD");
        alter("QM1", {{MQCA_DEAD_LETTER_Q_NAME, "DEAD"}});
    }

    void define_transmission(std::string_view name) {
        define(Kind::local_queue, name, {{MQIA_USAGE, MQUS_TRANSMISSION}});
    }

    void define_remote(std::string_view name, const std::string& target, const std::string& owner,
                       const std::string& transmission_queue = {}) {
        define(Kind::remote_queue, name,
               {{MQCA_REMOTE_Q_NAME, target},
                {MQCA_REMOTE_Q_MGR_NAME, owner},
                {MQCA_XMIT_Q_NAME, transmission_queue}});
    }

    Outcome<Accepted> put_to(const ObjectReference& object, const PutRequest& request) {
        return rig.await<Accepted>(
            [&](auto done) { app->connection->put_one(object, request, std::move(done)); });
    }

    Delivery take(std::string_view name, std::int32_t options = MQGMO_PROPERTIES_FORCE_MQRFH2) {
        const HandleId handle = app->open(name, MQOO_INPUT_SHARED).value().handle;
        Outcome<Delivery> got = app->get(handle, with(options));
        must(app->close(handle));
        must(got);
        return *got;
    }

    /// As a sending channel would have it.
    message::Transmission sent(std::string_view name = "QM2") {
        const Delivery got = take(name);
        return message::read_transmission(got.data, got.descriptor.encoding).value();
    }

    /// Where an open for output leads, and by which local queue, or else its reason's name.
    std::string route(const ObjectReference& object) {
        std::string found;
        for (const std::int32_t option : {0, MQOO_RESOLVE_LOCAL_Q}) {
            const Outcome<Opened> opened = app->open(object, MQOO_OUTPUT | option);
            if (!opened) {
                EXPECT_NE(opened.error().explanation, "");
                return std::string{name_of(opened.error().reason)};
            }
            found += (option == 0 ? "" : " by ") + addressed(opened->resolved);
            must(app->close(opened->handle));
        }
        return found;
    }

    /// In place of all that the rig gives everyone on that profile.
    void allow(security::ObjectType type, const std::string& profile,
               security::Authorities authorities, const std::string& user = {}) {
        using Type = security::Entity::Type;
        const security::AuthorityRecord record{
            {type, profile},
            user.empty() ? security::Entity{Type::group, std::string{security::everyone}}
                         : security::Entity{Type::principal, user},
            authorities};
        must(rig.queue_manager->authority().set({&record, 1}));
    }

    MQDLH dead_letter(Delivery& letter) {
        letter = take("DEAD");
        MQDLH header{};
        copy_bytes(letter.data.view().first(sizeof header),
                   std::as_writable_bytes(std::span{&header, 1}));
        letter.data = letter.data.slice(sizeof header, letter.data.size() - sizeof header);
        return header;
    }
};

}  // namespace quoin::engine
