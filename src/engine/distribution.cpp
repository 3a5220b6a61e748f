#include "engine/distribution.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "engine/admission.hpp"
#include "engine/opening.hpp"
#include "engine/option_rules.hpp"

namespace quoin::engine {
namespace {

using Member = Outcome<std::unique_ptr<Handle>>;

Outcome<void> check_list(const ConnectionState& connection, const ObjectReference& list,
                         OpenOptions options) {
    if (list.type != MQOT_Q) {
        return refuse(Reason::recs_present_error, "only queues can be in a distribution list");
    }
    if (options.has(input_options | MQOO_BROWSE | MQOO_INQUIRE | MQOO_SET)) {
        return refuse(Reason::option_not_valid_for_type,
                      "a distribution list can be opened only for output");
    }
    return connection.check_quiescing(options.has(MQOO_FAIL_IF_QUIESCING)).and_then([&] {
        return check_handle_limit(connection, list.destinations.size());
    });
}

Member open_member(ConnectionState& connection, const ObjectReference& list,
                   const Destination& destination, OpenOptions options) {
    Member member = make_handle(connection,
                                {.name = destination.name,
                                 .queue_manager = destination.queue_manager,
                                 .alternate_user = list.alternate_user},
                                options, Models::refused);
    if (member && (*member)->publisher) {
        return refuse(
            Reason::alias_base_q_type_error,
            fmt::format("alias {} leads to a topic, which a distribution list cannot hold",
                        destination.name.view()));
    }
    return member;
}

Outcome<void> check_records(const PutRequest& request) {
    constexpr std::int32_t known = MQPMRF_MSG_ID | MQPMRF_CORREL_ID | MQPMRF_GROUP_ID |
                                   MQPMRF_FEEDBACK | MQPMRF_ACCOUNTING_TOKEN;
    const auto& [fields, records] = request.records;
    if ((fields & ~known) != 0 || (fields == MQPMRF_NONE && !records.empty())) {
        return refuse(Reason::pmo_record_flags_error,
                      fmt::format("PutMsgRecFields is {}, and must be the MQPMRF_ bits of the "
                                  "fields that the put records have",
                                  fields));
    }
    if ((fields & MQPMRF_ACCOUNTING_TOKEN) != 0 &&
        !request.options.has(MQPMO_SET_IDENTITY_CONTEXT | MQPMO_SET_ALL_CONTEXT)) {
        return refuse(Reason::pmo_record_flags_error,
                      "MQPMRF_ACCOUNTING_TOKEN needs MQPMO_SET_IDENTITY_CONTEXT or "
                      "MQPMO_SET_ALL_CONTEXT");
    }
    return {};
}

class Distribution {
public:
    /// `owned` is null, or else it is `list`, and lasts only for this put.
    static void start(Call<Accepted> call, Handle& list, std::unique_ptr<Handle> owned,
                      const PutRequest& request) {
        ConnectionState& connection = call.connection();
        auto staging = std::make_unique<Staging>(connection.core);
        staging->set_sender(list.options().has(MQOO_ALTERNATE_USER_AUTHORITY)
                                ? nullptr
                                : &connection.application.identity);
        Distribution self{list, std::move(owned), request};
        const Outcome<void> admitted = check_records(request).and_then(
            [&] { return self.admit_all(*staging, connection, request); });
        if (!admitted) {
            staging.reset();
            self.owned_.reset();
            call.answer(failure_of(admitted));
            return;
        }
        Staging::stage(std::move(staging),
                       [self = std::move(self), call = std::move(call)](
                           Outcome<UnitOfWork> staged) mutable { self.finish(call, staged); });
    }

private:
    Distribution(Handle& list, std::unique_ptr<Handle> owned, const PutRequest& request)
        : list_(&list),
          owned_(std::move(owned)),
          is_in_syncpoint_(request.options.has(MQPMO_SYNCPOINT)),
          answer_{.descriptor = request.descriptor} {}

    Outcome<void> admit_all(Staging& staging, const ConnectionState& connection,
                            const PutRequest& request) {
        PropertyCheck properties;
        for (const Member& member : list_->members) {
            PutRequest own{.descriptor = request.descriptor,
                           .options = request.options,
                           .context = request.context,
                           .body = request.body,
                           .descriptor_version = request.descriptor_version,
                           .delay = request.delay};
            if (const std::size_t index = puts_.size(); index < request.records.records.size()) {
                request.records.records[index].apply_to(own.descriptor, request.records.fields);
            }
            const message::PutRecord given = message::PutRecord::of(own.descriptor);
            puts_.push_back(member ? admit(staging, connection, **member, own, properties)
                                   : tl::unexpected{why_unopened(member.error())});
            note(puts_.back(), given);
        }
        return is_in_syncpoint_ ? connection.check_room(staging.count(), {.is_in_syncpoint = true})
                                : Outcome<void>{};
    }

    [[nodiscard]] Refusal why_unopened(const Refusal& cause) const {
        return owned_ ? cause
                      : Refusal{Reason::open_failed,
                                "this destination could not be opened: " + cause.explanation};
    }

    void note(const Outcome<Admitted>& put, const message::PutRecord& given) {
        if (!put) {
            answer_.destinations.push_back({failure_of(put), given});
            return;
        }
        // Identifiers differ between the destinations, so only a put record can return them.
        const message::Descriptor& stored = put->answer.descriptor;
        answer_.destinations.push_back({put->answer.warning, message::PutRecord::of(stored)});
        const message::PutRecord shared = message::PutRecord::of(answer_.descriptor);
        answer_.descriptor = stored;
        shared.apply_to(answer_.descriptor,
                        MQPMRF_MSG_ID | MQPMRF_CORREL_ID | MQPMRF_GROUP_ID | MQPMRF_FEEDBACK);
    }

    void finish(Call<Accepted>& call, Outcome<UnitOfWork>& staged) {
        for (std::size_t index = 0; staged && index < puts_.size(); ++index) {
            if (puts_[index]) {
                puts_[index]->advance((*list_->members[index])->put_progress);
            }
        }
        // The application's next call may run within the answer, and may delete these queues.
        owned_.reset();
        if (staged) {
            conclude(std::move(call), *staged, is_in_syncpoint_, std::move(answer_));
        } else {
            call.answer(failure_of(staged));
        }
    }

    Handle* list_;
    std::unique_ptr<Handle> owned_;
    bool is_in_syncpoint_;
    std::vector<Outcome<Admitted>> puts_;
    Accepted answer_;
};

}  // namespace

Outcome<std::unique_ptr<Handle>> make_list_handle(ConnectionState& connection,
                                                  const ObjectReference& list,
                                                  OpenOptions options) {
    return check_options(options)
        .and_then([&] { return check_list(connection, list, options); })
        .map([&] {
            auto handle = std::make_unique<Handle>(options, nullptr, nullptr, false);
            for (const Destination& destination : list.destinations) {
                handle->members.push_back(open_member(connection, list, destination, options));
            }
            return handle;
        });
}

Outcome<Opened> open_list(ConnectionState& connection, const ObjectReference& list,
                          OpenOptions options) {
    return make_list_handle(connection, list, options).map([&](std::unique_ptr<Handle> handle) {
        // The queues' defaults may differ. These make a client wait to hear from each.
        Opened opened{.handle = HandleId{MQHO_UNUSABLE_HOBJ},
                      .defaults = QueueDefaults{.persistence = MQPER_PERSISTENT,
                                                .put_response = MQPRT_SYNC_RESPONSE,
                                                .read_ahead = MQREADA_NO,
                                                .property_control = MQPROP_COMPATIBILITY}};
        for (const Member& member : handle->members) {
            opened.destinations.push_back({member.map([](const auto&) { return Reason::none; })});
        }
        if (std::ranges::any_of(handle->members, &Member::has_value)) {
            opened.handle = connection.handles.add(std::move(handle));
        }
        return opened;
    });
}

void put_to_list(Call<Accepted> call, Handle& list, const PutRequest& request) {
    Distribution::start(std::move(call), list, nullptr, request);
}

void put_once_to_list(Call<Accepted> call, std::unique_ptr<Handle> list,
                      const PutRequest& request) {
    Handle& handle = *list;
    Distribution::start(std::move(call), handle, std::move(list), request);
}

}  // namespace quoin::engine
