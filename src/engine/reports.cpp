#include "engine/reports.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <memory>
#include <utility>

#include <fmt/core.h>

#include "engine/assembly.hpp"
#include "engine/authority/checks.hpp"
#include "engine/authority/service.hpp"
#include "engine/dead_letters.hpp"
#include "engine/descriptor_rules.hpp"
#include "engine/events/events.hpp"
#include "engine/topics/publication_header.hpp"
#include "engine/transit/envelope.hpp"
#include "message/headers.hpp"

namespace quoin::engine {
namespace {

using message::Descriptor;

/// The three options of one report. Each has the bits of the one before it, and one more.
struct ReportKind {
    std::string_view description;
    std::int32_t feedback;
    std::int32_t plain;
    std::int32_t with_data;
    std::int32_t with_full_data;
};

const ReportKind& kind_of(Report report) {
    static constexpr auto kinds = std::to_array<ReportKind>({
        {"a COA report", MQFB_COA, MQRO_COA, MQRO_COA_WITH_DATA, MQRO_COA_WITH_FULL_DATA},
        {"a COD report", MQFB_COD, MQRO_COD, MQRO_COD_WITH_DATA, MQRO_COD_WITH_FULL_DATA},
        {"an expiry report", MQFB_EXPIRATION, MQRO_EXPIRATION, MQRO_EXPIRATION_WITH_DATA,
         MQRO_EXPIRATION_WITH_FULL_DATA},
        {"an exception report", MQFB_NONE, MQRO_EXCEPTION, MQRO_EXCEPTION_WITH_DATA,
         MQRO_EXCEPTION_WITH_FULL_DATA},
    });
    return kinds.at(static_cast<std::size_t>(report));
}

bool has(const Descriptor& descriptor, std::int32_t option) {
    return (descriptor.report & option) == option;
}

bool has_format(const Descriptor& descriptor, std::string_view format) {
    return descriptor.format.view() == unpadded(format);
}

constexpr std::size_t excerpt_length = 100;

std::size_t excerpt_end(const Descriptor& original, ByteView body) {
    const auto payload = message::find_payload(message::Representation::of(original), body);
    return (payload ? payload->offset : 0) + excerpt_length;
}

SharedBytes data_for(const ReportKind& kind, const Descriptor& original, const SharedBytes& body) {
    if (has(original, kind.with_full_data)) {
        return body;
    }
    if (!has(original, kind.with_data)) {
        return {};
    }
    return SharedBytes::copy_of(
        body.view().first(std::min(body.size(), excerpt_end(original, body.view()))));
}

/// Whether a message's first segment has all the data for a report on the whole message.
bool serves_for_whole(const ReportKind& kind, const Descriptor& first, ByteView body) {
    return !has(first, kind.with_full_data) &&
           (!has(first, kind.with_data) || excerpt_end(first, body) <= body.size());
}

Descriptor descriptor_for(const Staging& staging, Report report, const Descriptor& original,
                          std::size_t length) {
    // What an expiry report inherits, since its original has no time left.
    constexpr std::int32_t one_minute = 600;
    Core& core = staging.core();
    Descriptor descriptor = original;
    descriptor.type = MQMT_REPORT;
    descriptor.feedback = kind_of(report).feedback;
    descriptor.report = MQRO_NONE;
    descriptor.expiry = MQEI_UNLIMITED;
    if (has(original, MQRO_PASS_DISCARD_AND_EXPIRY)) {
        descriptor.report = original.report & MQRO_DISCARD_MSG;
        descriptor.expiry = report == Report::expiry ? one_minute : original.expiry;
    }
    if (!has(original, MQRO_PASS_MSG_ID)) {
        descriptor.message_id = core.identifiers->next_message_id();
    }
    if (!has(original, MQRO_PASS_CORREL_ID)) {
        descriptor.correlation_id = {original.message_id.bytes};
    }
    descriptor.reply_queue = {};
    descriptor.reply_queue_manager = core.name;
    descriptor.origin = own_origin(core, staging.now());
    if (descriptor.group.original_length == MQOL_UNDEFINED) {
        descriptor.group.original_length = static_cast<std::int32_t>(length);
    }
    return descriptor;
}

/// Without this, ReplyToQ would be a way to put to any queue.
Outcome<void> authorize_report(const Staging& staging, const Descriptor& original) {
    const Core& core = staging.core();
    const Destination destination{original.reply_queue, original.reply_queue_manager};
    if (const security::Identity* sender = staging.sender()) {
        return authorize_own_put(core, *sender, destination);
    }
    return authorize_own_put(
        core, core.authority->users().identity_of(original.identity.user.view()), destination);
}

void add_report_on(Staging& staging, Report report, const Descriptor& original,
                   const SharedBytes& body, Reason cause) {
    const ReportKind& kind = kind_of(report);
    Descriptor descriptor = descriptor_for(staging, report, original, body.size());
    if (report == Report::exception) {
        descriptor.feedback = static_cast<std::int32_t>(cause);
    }
    const SharedBytes data = data_for(kind, original, body);
    if (data.empty()) {
        // A format such as MQHRF2 would promise a header that is not there.
        const auto own = message::Representation::of(original);
        message::find_payload(own, body.view())
            .value_or(message::Payload{0, own})
            .representation.apply_to(descriptor);
    }
    if (const Outcome<void> allowed = authorize_report(staging, original); !allowed) {
        const Outcome<void> kept = add_undeliverable(
            staging, {original.reply_queue, original.reply_queue_manager, Reason::not_authorized},
            descriptor, data);
        staging.core().authority->log(
            fmt::format("The put of {}{}", kind.description,
                        kept ? "" : ", which DEADQ cannot take either, is"),
            allowed.error());
        return;
    }
    add_own_message(staging, kind.description, original.reply_queue, original.reply_queue_manager,
                    descriptor, data);
}

/// A publication on its way to another member has a header that its publisher knows nothing of.
void add_report_as_put(Staging& staging, Report report, const Descriptor& original,
                       const SharedBytes& body, Reason cause) {
    if (original.format == PublicationHeader::format) {
        if (const Outcome<Forwarded> published = read_forwarded(original, body)) {
            add_report_on(staging, report, published->descriptor, published->body, cause);
            return;
        }
    }
    add_report_on(staging, report, original, body, cause);
}

/// Reads one message at a time, so that the reports on a long message's segments do not bring all
/// of it into memory.
class Removal {
public:
    Core& core;
    Report report;
    std::vector<const store::Message*> messages;
    UnitOfWork work;
    Callback<UnitOfWork&> done;
    std::size_t finished_count = 0;

    static void read_next(std::unique_ptr<Removal> self) {
        if (self->finished_count == self->messages.size()) {
            self->done(self->work);
            return;
        }
        store::Store& store = self->core.store;
        const store::Message& message = self->current();
        if (const store::Content* cached = store.content_of(message)) {
            stage(std::move(self), *cached);
            return;
        }
        store.load(message, {},
                   [self = std::move(self)](const Outcome<store::Content>& content) mutable {
                       stage(std::move(self), content);
                   });
    }

private:
    [[nodiscard]] const store::Message& current() const { return *messages[finished_count]; }

    /// Whether they are several segments, and none between them asks for no report.
    [[nodiscard]] bool are_contiguous() const {
        const std::int32_t distance =
            messages.back()->summary.place().offset - messages.front()->summary.place().offset;
        return distance > 0 &&
               std::cmp_equal(distance, span_of(std::span{messages}.first(messages.size() - 1)));
    }

    /// Unset if the message is damaged.
    static std::optional<UserName> sender_of(const Outcome<store::Content>& content) {
        if (content) {
            if (const auto original = message::decode_descriptor(content->header.view())) {
                return original->identity.user;
            }
        }
        return std::nullopt;
    }

    static void stage(std::unique_ptr<Removal> self, const Outcome<store::Content>& content) {
        KnownUsers& users = self->core.authority->users();
        if (const auto sender = sender_of(content); sender && !users.knows(sender->view())) {
            users.learn(sender->view(), [self = std::move(self), content]() mutable {
                stage(std::move(self), content);
            });
            return;
        }
        auto staging = std::make_unique<Staging>(self->core);
        const Outcome<void> added =
            content.and_then([&](const auto& found) { return self->add_to(*staging, found); });
        if (!added) {
            self->log_loss(added.error());
        }
        Staging::stage(std::move(staging),
                       [self = std::move(self)](Outcome<UnitOfWork> staged) mutable {
                           if (staged) {
                               self->work.absorb(*staged);
                           } else {
                               // Gets must work on a full disk, since only they can empty it.
                               self->log_loss(staged.error());
                           }
                           go_on(std::move(self));
                       });
    }

    /// A message may have thousands of segments, and their reports must not deepen the stack.
    static void go_on(std::unique_ptr<Removal> self) {
        if (++self->finished_count == self->messages.size()) {
            read_next(std::move(self));
            return;
        }
        Runtime& runtime = self->core.runtime;
        runtime.soon([self = std::move(self)]() mutable { read_next(std::move(self)); });
    }

    Outcome<void> add_to(Staging& staging, const store::Content& content) {
        Result<Descriptor> original = message::decode_descriptor(content.header.view());
        if (!original) {
            return refuse(Reason::object_damaged, original.error().message);
        }
        original->expiry = remaining_expiry(current().summary.expires_at, staging.now());
        if (finished_count == 0 && are_contiguous() &&
            serves_for_whole(kind_of(report), *original, content.body.view())) {
            original->group.flags |= messages.back()->summary.place().flags;
            original->group.original_length = static_cast<std::int32_t>(span_of(messages));
            messages.resize(1);
        }
        add_report(staging, report, *original, content.body);
        return {};
    }

    void log_loss(const Refusal& cause) const {
        core.diagnostics.warning(
            fmt::format("Could not make {} on message {}: {}", kind_of(report).description,
                        to_hex(current().summary.message_id.bytes), cause.explanation));
    }
};

}  // namespace

bool asks_for(Report report, const Descriptor& original) {
    if (!has(original, kind_of(report).plain)) {
        return false;
    }
    // A dead letter, or a message on a transmission queue, has not reached the queue that it was
    // for.
    const bool is_astray =
        has_format(original, MQFMT_DEAD_LETTER_HEADER) || has_format(original, MQFMT_XMIT_Q_HEADER);
    return !is_astray || report == Report::expiry || report == Report::exception;
}

void add_report(Staging& staging, Report report, const Descriptor& original,
                const SharedBytes& body, Reason cause) {
    if (const auto inside = enclosed_in(staging.core(), original, body)) {
        add_report_as_put(staging, report, inside->descriptor, inside->data, cause);
    } else {
        add_report_as_put(staging, report, original, body, cause);
    }
}

void report_removal(Core& core, Report report, std::vector<const store::Message*> messages,
                    UnitOfWork work, Callback<UnitOfWork&> done) {
    Removal::read_next(std::make_unique<Removal>(core, report, std::move(messages), std::move(work),
                                                 std::move(done)));
}

void conclude_get(Call<Delivery> call, UnitOfWork& work,
                  std::span<const store::Message* const> messages, bool is_in_syncpoint,
                  Delivery delivery) {
    if (!work.empty() && work.steps().front().queue->reports_low_depth) {
        call.core().events->note_get(*work.steps().front().queue);
    }
    std::vector<const store::Message*> reported;
    std::ranges::copy_if(messages, std::back_inserter(reported),
                         [](const auto* message) { return message->summary.reports_delivery; });
    if (reported.empty()) {
        conclude(std::move(call), work, is_in_syncpoint, std::move(delivery));
        return;
    }
    Core& core = call.core();
    report_removal(core, Report::delivery, std::move(reported), std::move(work),
                   [call = std::move(call), delivery = std::move(delivery),
                    is_in_syncpoint](UnitOfWork& whole) mutable {
                       conclude(std::move(call), whole, is_in_syncpoint, std::move(delivery));
                   });
}

}  // namespace quoin::engine
