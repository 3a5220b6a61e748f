// The messages of a queue, each known by its token: listing, showing, deleting and moving them.
#include <fmt/core.h>

#include "engine/connection.hpp"
#include "message/headers.hpp"
#include "rest/console/decoding.hpp"
#include "rest/console/fields.hpp"
#include "rest/messaging/headers.hpp"
#include "rest/messaging/queue_name.hpp"
#include "rest/resources.hpp"

namespace quoin::rest {
namespace {

using engine::Delivery;
using http::Json;

constexpr std::int32_t longest_page = 200;
constexpr std::uint32_t listed_bytes = 64 * 1024;
constexpr std::uint32_t shown_bytes = 1024 * 1024;

/// The open queue, and any message that the request names.
struct Spot {
    engine::Opened queue;
    MessageToken token;
};

void refuse_on_queue(const Call& call, std::string_view verb, const Refusal& refusal) {
    if (refusal.reason == Reason::no_msg_available) {
        call.fail({http::Status::not_found, "MQWB0116E", "That message is no longer there.",
                   "Another program has got it, or it has expired.", refusal.reason});
    } else {
        call.refuse(fmt::format("{} '{}'", verb, call.place.name.value_or("")), refusal);
    }
}

/// `done` runs only if the queue opens.
void open_spot(Call& call, std::int32_t options, Callback<Spot> done) {
    const http::Request& request = call.request();
    Fields fields{{{"The token", call.place.token.value_or(
                                     std::string{request.parameter("after").value_or("")})}}};
    MessageToken token;
    fields.take("The token", token);
    const Checked<QueueName> queue =
        fields.verdict().and_then([&] { return queue_named_by(call); });
    if (!queue) {
        call.fail(queue.error());
    } else if (call.place.token && token.is_none()) {
        // It would match any message.
        refuse_on_queue(call, "find", {Reason::no_msg_available, {}});
    } else {
        call.connection->open(
            {.name = *queue, .selection = std::string{request.parameter("selector").value_or("")}},
            {options | MQOO_FAIL_IF_QUIESCING},
            [&call, token, done = std::move(done)](const Outcome<engine::Opened>& opened) mutable {
                opened ? done({*opened, token}) : refuse_on_queue(call, "open", opened.error());
            });
    }
}

void fetch(Call& call, const Spot& spot, std::int32_t options, std::uint32_t room,
           engine::Completion<Delivery> done) {
    call.connection->get(
        spot.queue.handle,
        {.options = {options | MQGMO_PROPERTIES_FORCE_MQRFH2 | MQGMO_ACCEPT_TRUNCATED_MSG},
         .match = {.options = {spot.token.is_none() ? MQMO_NONE : MQMO_MATCH_MSG_TOKEN},
                   .token = spot.token},
         .buffer_length = room,
         .options_version = MQGMO_VERSION_3},
        std::move(done));
}

struct Page {
    Spot spot;
    std::size_t limit;
    std::vector<Json> messages = {};
    bool has_restarted = false;
};

/// One message in each turn, so that a long page holds nobody up.
void fill_page(Call& call, const std::shared_ptr<Page>& page) {
    fetch(call, page->spot, MQGMO_BROWSE_NEXT, listed_bytes,
          [&call, page](const Outcome<Delivery>& next) {
              if (!next && next.error().reason != Reason::no_msg_available) {
                  refuse_on_queue(call, "browse", next.error());
              } else if (next && page->messages.size() < page->limit) {
                  page->messages.push_back(
                      decoded(*next, {.text_bytes = 160, .hexadecimal_bytes = 24}));
                  call.surroundings.runtime.soon(
                      call.if_alive([&call, page] { fill_page(call, page); }));
              } else {
                  call.exchange.respond(response_of(
                      Json::object({{"messages", Json::array(page->messages)},
                                    {"hasMore", Json::boolean(next.has_value())},
                                    {"hasRestarted", Json::boolean(page->has_restarted)}})));
              }
          });
}

/// `deed` completes "has", in the log.
void commit_and_answer(Call& call, std::string deed) {
    call.connection->commit([&call, deed = std::move(deed)](const Outcome<void>& committed) {
        if (!committed) {
            refuse_on_queue(call, "commit a get from", committed.error());
            return;
        }
        call.surroundings.log.information(fmt::format("{} has {}", call.requester(), deed));
        call.exchange.respond({http::Status::no_content});
    });
}

std::string title_of(const Call& call, const message::Descriptor& descriptor) {
    return fmt::format("message {} from {}", to_hex(descriptor.message_id.bytes),
                       call.place.name.value_or(""));
}

/// The get and the put are one unit of work, so a refusal leaves the message where it was.
void put_again(Call& call, const Spot& spot, const engine::ObjectReference& target,
               Delivery delivery) {
    const auto done = [&call, spot, target](Outcome<engine::Accepted> accepted) {
        if (accepted && accepted->resolved.queue == spot.queue.resolved.queue) {
            accepted = refuse(Reason::q_type_error, "that is the queue that it is on");
        } else if (accepted && accepted->warning == Reason::no_subs_matched) {
            accepted = refuse(Reason::no_subs_matched,
                              "it leads to a topic with no subscriber, where it would vanish");
        }
        if (accepted) {
            commit_and_answer(call,
                              fmt::format("moved {} to {}", title_of(call, accepted->descriptor),
                                          target.name.view()));
            return;
        }
        call.connection->back_out(
            [&call, target, refusal = accepted.error()](const Outcome<void>&) {
                call.refuse(fmt::format("put to '{}'", target.name.view()), refusal);
            });
    };
    call.connection->put_one(target,
                             {.descriptor = delivery.descriptor,
                              .options = {MQPMO_SYNCPOINT | MQPMO_PASS_ALL_CONTEXT |
                                          MQPMO_RESOLVE_LOCAL_Q | MQPMO_WARN_IF_NO_SUBS_MATCHED},
                              .context = spot.queue.handle,
                              .body = std::move(delivery.data)},
                             done);
}

/// Takes the header off, and gives the destination that it names.
Outcome<engine::ObjectReference> unwrap_dead_letter(Delivery& delivery) {
    const ByteView data = delivery.data.view();
    const auto header =
        message::read_header(message::Representation::of(delivery.descriptor), data);
    if (delivery.descriptor.format != message::Format{MQFMT_DEAD_LETTER_HEADER} || !header ||
        !*header) {
        return refuse(Reason::dlh_error, "the message does not begin with a dead-letter header");
    }
    const auto name_at = [&](std::size_t offset) {
        return message::header_text(data, offset, MQ_Q_NAME_LENGTH);
    };
    engine::ObjectReference target{
        .name = QueueName{name_at(offsetof(MQDLH, DestQName))},
        .queue_manager = QueueManagerName{name_at(offsetof(MQDLH, DestQMgrName))}};
    (*header)->next.apply_to(delivery.descriptor);
    delivery.data = delivery.data.slice(sizeof(MQDLH), data.size() - sizeof(MQDLH));
    return target;
}

/// Without a target, to where its dead-letter header says.
void transfer(Call& call, std::optional<engine::ObjectReference> target) {
    open_spot(call, MQOO_INPUT_SHARED | MQOO_SAVE_ALL_CONTEXT,
              [&call, target = std::move(target)](const Spot& spot) {
                  fetch(call, spot, MQGMO_SYNCPOINT, INT32_MAX,
                        [&call, spot, target](Outcome<Delivery> got) {
                            const auto destination = got.and_then([&](Delivery& delivery) {
                                return target ? Outcome<engine::ObjectReference>{*target}
                                              : unwrap_dead_letter(delivery);
                            });
                            destination
                                ? put_again(call, spot, *destination, std::move(*got))
                                : refuse_on_queue(call, "move a message from", destination.error());
                        });
              });
}

}  // namespace

void page_through_messages(Call& call) {
    const auto limit =
        read_number(call.request().parameter("limit").value_or("50"), "limit", longest_page);
    if (!limit) {
        call.fail(limit.error());
        return;
    }
    open_spot(
        call, MQOO_BROWSE, [&call, limit = static_cast<std::size_t>(*limit)](const Spot& spot) {
            const auto page = std::make_shared<Page>(Page{{spot.queue, {}}, limit});
            if (spot.token.is_none()) {
                fill_page(call, page);
                return;
            }
            fetch(call, spot, MQGMO_BROWSE_FIRST, 0, [&call, page](const Outcome<Delivery>& last) {
                page->has_restarted = !last;
                fill_page(call, page);
            });
        });
}

void show_message(Call& call) {
    Detail detail{.text_bytes = shown_bytes / 2, .hexadecimal_bytes = 4096, .has_properties = true};
    if (const auto text = call.request().parameter("ccsid")) {
        const auto ccsid = read_number(*text, "ccsid", UINT16_MAX);
        if (!ccsid) {
            call.fail(ccsid.error());
            return;
        }
        detail.ccsid = *ccsid;
    }
    open_spot(call, MQOO_BROWSE, [&call, detail](const Spot& spot) {
        fetch(call, spot, MQGMO_BROWSE_FIRST, shown_bytes,
              [&call, detail](const Outcome<Delivery>& found) {
                  found ? call.exchange.respond(response_of(decoded(*found, detail)))
                        : refuse_on_queue(call, "browse", found.error());
              });
    });
}

void delete_message(Call& call) {
    open_spot(call, MQOO_INPUT_SHARED, [&call](const Spot& spot) {
        fetch(call, spot, MQGMO_SYNCPOINT, 0, [&call](const Outcome<Delivery>& got) {
            got ? commit_and_answer(call, "deleted " + title_of(call, got->descriptor))
                : refuse_on_queue(call, "get from", got.error());
        });
    });
}

void move_message(Call& call) {
    const Checked<QueueName> target = queue_named(call.request().parameter("to").value_or(""));
    target ? transfer(call, engine::ObjectReference{.name = *target}) : call.fail(target.error());
}

void retry_message(Call& call) {
    transfer(call, std::nullopt);
}

}  // namespace quoin::rest
