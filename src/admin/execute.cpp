#include "admin/execute.hpp"

#include <span>
#include <utility>

#include <cmqcfc.h>
#include <fmt/core.h>

#include "admin/assignments.hpp"
#include "admin/authority.hpp"
#include "admin/authorization.hpp"
#include "admin/channel_rules.hpp"
#include "admin/clusters/route.hpp"
#include "admin/clusters/rules.hpp"
#include "admin/clusters/tending.hpp"
#include "admin/control.hpp"
#include "admin/display.hpp"
#include "admin/message_channels.hpp"
#include "admin/status/display.hpp"
#include "admin/validate.hpp"
#include "base/invariant.hpp"
#include "engine/authority/service.hpp"
#include "engine/clustering/console.hpp"
#include "engine/queue_manager.hpp"

namespace quoin::admin {
namespace {

using objects::Definition;
using objects::Family;
using objects::Kind;

Cause cause_of(Reason reason) {
    switch (reason) {
        case Reason::unknown_object_name:
        case Reason::no_retained_msg:
            return Cause::not_found;
        case Reason::object_already_exists:
            return Cause::already_exists;
        case Reason::object_type_error:
            return Cause::wrong_type;
        case Reason::object_in_use:
            return Cause::in_use;
        case Reason::q_not_empty:
            return Cause::not_empty;
        case Reason::q_space_not_available:
            return Cause::queue_manager;
        default:
            return Cause::bad_value;
    }
}

Attempt<Shown> report_of(const Outcome<void>& outcome, const Subject& subject) {
    if (outcome) {
        return {};
    }
    const auto& [reason, explanation] = outcome.error();
    return failure(cause_of(reason), subject.name,
                   explanation.empty() ? std::string{name_of(reason)} : explanation);
}

tl::unexpected<Failure> wrong_type(const Definition& found, Kind wanted) {
    return failure(Cause::wrong_type, std::string{found.name()},
                   fmt::format("{} is a {}, not a {}.", found.name(),
                               objects::keyword_of(found.kind()), objects::keyword_of(wanted)));
}

class Executor {
public:
    explicit Executor(const Context& context)
        : context_(context), queue_manager_(context.queue_manager) {}

    Attempt<Shown> operator()(const Define& define) const {
        const Subject& subject = define.subject;
        const auto existing = describe(subject.family, subject.name);
        if (existing) {
            if (existing->kind() != subject.kind) {
                return wrong_type(*existing, *subject.kind);
            }
            if (!define.replace && define.if_absent) {
                return {};
            }
            if (!define.replace) {
                return failure(
                    Cause::already_exists, subject.name,
                    fmt::format("Add REPLACE to define {} afresh, or use ALTER to change "
                                "some of its attributes.",
                                subject.name));
            }
        }
        const auto pattern = pattern_for(define);
        if (!pattern) {
            return failure_of(pattern);
        }
        Definition definition = Definition::like(*pattern, *subject.kind, subject.name);
        if (subject.kind == Kind::subscription &&
            subject.name != objects::template_of(*subject.kind)) {
            // Unless the command gives one, the queue manager chooses.
            definition.set(MQBACF_DESTINATION_CORREL_ID, std::string{});
        }
        if (const auto complete = check_required(definition, define.assignments);
            !complete && !define.is_shorthand) {
            return failure_of(complete);
        }
        return store(subject, std::move(definition), define.assignments,
                     {define.replace ? engine::DefineMode::replace : engine::DefineMode::create})
            .map([&](Shown shown) {
                if (!existing) {
                    reward_creator(context_, subject);
                }
                if (define.is_shorthand) {
                    for (const std::string& omission : clusters::omissions_of(*find(subject))) {
                        shown.remarks.push_back(omission + '.');
                    }
                }
                return shown;
            });
    }

    Attempt<Shown> operator()(const Alter& alter) const {
        auto existing = find(alter.subject);
        if (!existing && alter.lists == ListChange::add) {
            return (*this)(Define{alter.subject, alter.assignments});
        }
        if (!existing) {
            return failure_of(existing);
        }
        return with_whole_lists(*existing, alter).and_then([&](const auto& assignments) {
            return store(alter.subject, std::move(*existing), assignments,
                         {engine::DefineMode::alter, alter.force});
        });
    }

    Attempt<Shown> operator()(const Delete& deletion) const {
        const Subject& subject = deletion.subject;
        const auto existing = find(subject);
        if (!existing) {
            const bool is_absent = existing.error().cause == Cause::not_found;
            return is_absent && deletion.if_present ? Attempt<Shown>{} : failure_of(existing);
        }
        if (const auto idle = check_not_running(context_, subject); !idle) {
            return failure_of(idle);
        }
        const Outcome<void> removed =
            queue_manager_.remove(subject.family, existing->name(),
                                  deletion.purge ? engine::Purge::yes : engine::Purge::no,
                                  deletion.keeps_authority ? engine::AuthorityRecords::keep
                                                           : engine::AuthorityRecords::remove);
        if (removed && subject.family == Family::channel) {
            note_deleted_channel(context_, subject.name);
        }
        return report_of(removed, subject);
    }

    Attempt<Shown> operator()(const Clear& clear) const {
        if (clear.subject.family == Family::topic_status) {
            return report_of(queue_manager_.clear_retained(clear.subject.name), clear.subject);
        }
        if (const auto existing = find(clear.subject); !existing) {
            return failure_of(existing);
        }
        return report_of(queue_manager_.clear(QueueName{clear.subject.name}), clear.subject);
    }

    Attempt<Shown> operator()(const Display& display) const {
        return display_objects(context_, display);
    }

    Attempt<Shown> operator()(const ExplainTriggering& explain) const {
        return find(explain.subject).map([&](const Definition& queue) {
            return Shown{.trigger_findings = queue_manager_.explain_triggering(queue.name())};
        });
    }

    Attempt<Shown> operator()(const ExplainRoute&) const {
        invariant_broken("a command that may have to wait is started elsewhere");
    }
    Attempt<Shown> operator()(const TendCluster& command) const {
        return clusters::tend(context_, command);
    }

    Attempt<Shown> operator()(const Control&) const {
        invariant_broken("a command that may have to wait is started elsewhere");
    }

    Attempt<Shown> operator()(const Maintain& maintain) const {
        if (maintain.task == Maintain::Task::refresh_proxy_subscriptions) {
            queue_manager_.clusters().refresh_proxies();
        }
        if (maintain.task != Maintain::Task::start_channel_initiator) {
            return {};
        }
        return start_initiator(context_, maintain.initiation_queue).map([] { return Shown{}; });
    }

    Attempt<Shown> operator()(const SetChannelRule& set) const {
        return set_rule(queue_manager_, set);
    }
    Attempt<Shown> operator()(const DisplayChannelRules& display) const {
        return display_rules(queue_manager_, display);
    }
    Attempt<Shown> operator()(const CheckChannelRules&) const {
        invariant_broken("a command that may have to wait is started elsewhere");
    }

    Attempt<Shown> operator()(const Ping&) const { return {}; }

    Attempt<Shown> operator()(const RefreshSecurity& refresh) const {
        queue_manager_.authority().users().forget_all();
        if (refresh.type != RefreshSecurity::Type::login_rules) {
            return {};
        }
        return report_of(queue_manager_.refresh_login_rules(),
                         {.name = std::string{queue_manager_.definition().text(MQCA_CONN_AUTH)}});
    }

    Attempt<Shown> operator()(const AuthorityCommand&) const {
        invariant_broken("a command that may have to wait is started elsewhere");
    }

    Attempt<Shown> operator()(const Unsupported&) const {
        invariant_broken("an unsupported command fails validation");
    }

private:
    [[nodiscard]] std::optional<Definition> describe(Family family, std::string_view name) const {
        return family == Family::queue_manager ? queue_manager_.definition()
                                               : queue_manager_.describe(family, name);
    }

    [[nodiscard]] const Definition* stored(const Subject& subject) const {
        return subject.family == Family::queue_manager
                   ? &queue_manager_.definition()
                   : queue_manager_.stored(subject.family, subject.name);
    }

    [[nodiscard]] Attempt<Definition> find(const Subject& subject) const {
        if (subject.identifier) {
            return find_by_identifier(subject);
        }
        const Definition* found = stored(subject);
        if (found == nullptr) {
            const bool is_client =
                subject.family == Family::channel &&
                queue_manager_.stored(Family::client_channel, subject.name) != nullptr;
            return failure(Cause::not_found, subject.name,
                           is_client
                               ? "A CLNTCONN channel has that name: DELETE needs CHLTABLE(CLNTTBL)."
                               : "");
        }
        if (subject.kind && subject.kind != found->kind()) {
            return wrong_type(*found, *subject.kind);
        }
        return *found;
    }

    [[nodiscard]] Attempt<Definition> find_by_identifier(const Subject& subject) const {
        const std::vector<Definition> found = objects_named(context_, subject);
        if (found.empty()) {
            return failure(Cause::not_found, subject.identifier.value_or(""));
        }
        if (found.front().name().empty()) {
            return failure(Cause::in_use, {}, "It lasts only while its application has it open.");
        }
        return found.front();
    }

    /// If the template was deleted, the table's defaults stand in, so that it can be made again.
    [[nodiscard]] Attempt<Definition> pattern_for(const Define& define) const {
        const Kind kind = *define.subject.kind;
        auto pattern = find({define.subject.family, kind,
                             define.like.value_or(std::string{objects::template_of(kind)})});
        if (!pattern && !define.like) {
            return Definition{kind, {}};
        }
        return pattern;
    }

    [[nodiscard]] Attempt<Shown> store(const Subject& subject, Definition definition,
                                       std::span<const Assignment> assignments,
                                       engine::DefineOptions options) const {
        for (const auto& [selector, value] : assignments) {
            definition.set(selector, value);
        }
        const Definition* old = stored(subject);
        if (old != nullptr && old->kind() == Kind::local_queue) {
            // A dynamic queue stays one, even when it is replaced.
            definition.set(MQIA_DEFINITION_TYPE, old->integer(MQIA_DEFINITION_TYPE));
        }
        const auto checked = check_rivals(definition).and_then([&] {
            return clusters::check_definition(definition, old);
        });
        if (!checked) {
            return failure_of(checked);
        }
        return report_of(queue_manager_.define(std::move(definition), options), subject);
    }

    const Context& context_;
    engine::QueueManager& queue_manager_;
};

}  // namespace

void execute(const Context& context, const Command& command, Callback<Attempt<Shown>> done) {
    const Attempt<void> allowed =
        validate(command).and_then([&] { return authorize(context, command); });
    if (!allowed) {
        done(failure_of(allowed));
    } else if (const auto* check = std::get_if<CheckChannelRules>(&command)) {
        check_rules(context.queue_manager, *check, std::move(done));
    } else if (const auto* about_authority = std::get_if<AuthorityCommand>(&command)) {
        carry_out(context.queue_manager, *about_authority, std::move(done));
    } else if (const auto* route = std::get_if<ExplainRoute>(&command)) {
        clusters::explain_route(context, *route, std::move(done));
    } else if (const auto* control = std::get_if<Control>(&command)) {
        carry_out(context, *control, std::move(done));
    } else if (const auto* display = std::get_if<Display>(&command);
               display != nullptr && status::is_status(display->subject.family)) {
        status::display(context, *display, std::move(done));
    } else {
        done(std::visit(Executor{context}, command));
    }
}

}  // namespace quoin::admin
