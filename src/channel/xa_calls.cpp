// A conversation's part in global transactions: XA's calls, and an administrator's.

#include "wire/xa_calls.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "channel/conversation.hpp"
#include "engine/xa/requests.hpp"

namespace quoin::channel {
namespace {

using engine::XaAnswer;
using engine::XaRequest;
using wire::SegmentType;

XaRequest::Verb verb_of(SegmentType type) {
    switch (type) {
        case SegmentType::xa_open:
            return XaRequest::Verb::open;
        case SegmentType::xa_close:
            return XaRequest::Verb::close;
        case SegmentType::xa_start:
            return XaRequest::Verb::start;
        case SegmentType::xa_end:
            return XaRequest::Verb::end;
        case SegmentType::xa_prepare:
            return XaRequest::Verb::prepare;
        case SegmentType::xa_commit:
            return XaRequest::Verb::commit;
        case SegmentType::xa_rollback:
            return XaRequest::Verb::roll_back;
        case SegmentType::xa_forget:
            return XaRequest::Verb::forget;
        case SegmentType::xa_recover:
            return XaRequest::Verb::recover;
        default:
            return XaRequest::Verb::complete;
    }
}

/// The text of an open or a close only names the queue manager again, so it is not read.
XaRequest read_request(SegmentType type, Reason flags, wire::Reader& fields) {
    XaRequest request{.verb = verb_of(type), .flags = static_cast<std::uint32_t>(flags)};
    if (type == SegmentType::xa_recover) {
        fields(request.count);
    } else if (type != SegmentType::xa_open && type != SegmentType::xa_close) {
        request.xid = fields.read<wire::XidField>().xid;
    }
    return request;
}

}  // namespace

void Conversation::xa(Call& call) {
    XaRequest request = read_request(verb_->type, call.header.reason, call.fields);
    if (!call.fields.ok()) {
        return;
    }
    request.is_spoiled = unanswered_.is_spoiled();
    connection_->xa(
        request, [this, flags = call.header.reason, xid = request.xid,
                  was_in_branch = connection_->is_in_branch()](const Outcome<XaAnswer>& outcome) {
            const XaAnswer result =
                outcome ? *outcome : XaAnswer{XaCode::out_of_turn, outcome.error().explanation};
            if (connection_->is_in_branch() != was_in_branch) {
                // A branch answers for its own puts, and for no others.
                unanswered_.end_unit_of_work();
            }
            if (!result.explanation.empty()) {
                outlet_.warn(fmt::format(
                    "{}{} by {} got {}: {}", verb_->name,
                    xid.is_valid() ? fmt::format(" of ({})", quoin::describe(xid)) : std::string{},
                    describe(), name_of(result.code), result.explanation));
            }
            const wire::CallHeader reply{0, static_cast<std::int32_t>(result.code), flags, handle_};
            if (verb_->type == SegmentType::xa_recover) {
                start_answer().add_call(header_, reply, wire::RecoveredXids{result.recovered});
            } else {
                start_answer().add_call(header_, reply, wire::Nothing{});
            }
            outlet_.send();
        });
}

void Conversation::administer_transactions(const wire::AdministrationCall& fields, ByteView data) {
    if (!outlet_.is_local()) {
        answer(fields, {Reason::not_authorized,
                        "only a local connection may list or resolve transactions"});
        return;
    }
    if (fields.verb == wire::AdministrationCall::Verb::list_transactions) {
        connection_->list_branches([this, fields](const Outcome<XaAnswer>& all) {
            if (all) {
                answer_with_text(fields, text_of(encode(all->branches)));
            } else {
                answer(fields, all.error());
            }
        });
        return;
    }
    const engine::ResolveRequest request{Decoder{data}.read<std::uint64_t>(),
                                         static_cast<Resolution>(fields.value),
                                         printable(describe())};
    if (request.resolution < Resolution::commit || request.resolution > Resolution::forget) {
        answer(fields, {Reason::function_not_supported, "the tool is newer than this server"});
        return;
    }
    connection_->resolve(request, [this, fields](const Outcome<XaAnswer>& result) {
        if (result) {
            answer_with_text({fields.verb, static_cast<std::int32_t>(result->code)},
                             result->explanation);
        } else {
            answer(fields, result.error());
        }
    });
}

}  // namespace quoin::channel
