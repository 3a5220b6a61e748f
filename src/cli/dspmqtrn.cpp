// `dspmqtrn`: lists the branches of global transactions, above all those that are in doubt.
#include "base/xa.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal/output.hpp"
#include "cli/transactions.hpp"
#include "client/administration.hpp"

namespace quoin::cli {
namespace {

struct StateWords {
    std::string_view keyword;
    std::string_view sentence;
};

StateWords words_for(BranchState state) {
    switch (state) {
        case BranchState::active:
            return {"ACTIVE", "is active"};
        case BranchState::idle:
            return {"IDLE", "is idle"};
        case BranchState::heuristically_committed:
            return {"HEURCOM", "has been heuristically committed"};
        case BranchState::heuristically_rolled_back:
            return {"HEURRB", "has been heuristically backed out"};
        case BranchState::prepared:
            break;
    }
    return {"PREPARED", "is in-doubt"};
}

std::string brief_form(const BranchRecord& record) {
    const Xid& xid = record.xid;
    return fmt::format(
        "{}Transaction number {} {}.\n"
        "    XID: formatID {}, gtrid_length {}, bqual_length {}\n"
        "         gtrid [{}]\n"
        "         bqual [{}]",
        record.state == BranchState::prepared ? "AMQ7056: " : "", transaction_name(record.number),
        words_for(record.state).sentence, xid.format, xid.global.size(), xid.qualifier.size(),
        to_hex(xid.global), to_hex(xid.qualifier));
}

std::string full_form(const BranchSummary& branch, bool shows_queues) {
    const BranchRecord& record = branch.record;
    std::string text = fmt::format(
        "TranNum({})\n   TRANSTATE({})\n   UOWSTDA({})\n   UOWSTTI({})\n   UOWLOGDA({})\n"
        "   UOWLOGTI({})\n   EXTURID(XA_FORMATID[{:08X}] XA_GTRID[{}] XA_BQUAL[{}])\n"
        "   APPLTAG({})\n   USERID({})\n",
        transaction_name(record.number), words_for(record.state).keyword,
        attribute_date(record.started_at), attribute_time(record.started_at),
        record.is_stored() ? attribute_date(record.prepared_at) : " ",
        record.is_stored() ? attribute_time(record.prepared_at) : " ",
        static_cast<std::uint32_t>(record.xid.format), to_hex(record.xid.global),
        to_hex(record.xid.qualifier), escaped(record.application.view(), Layout::one_line),
        escaped(record.user.view(), Layout::one_line));
    if (shows_queues) {
        for (const QueueName& queue : branch.queues) {
            text += fmt::format("   OBJECT({})\n", queue.view());
        }
    }
    return text;
}

class Dspmqtrn final : public ControlCommand {
public:
    Usage usage() override {
        return {
            .name = "dspmqtrn",
            .summary = "List transactions that are in doubt",
            .options{
                {"-e", &external_, "Those that are prepared and await their outcome (the default)"},
                {"-h", &heuristic_, "Those that rsvmqtrn has resolved, until they are forgotten"},
                {"-i", &internal_, "Those that the queue manager coordinates: there are none"},
                {"-a", &all_, "Every XA transaction, in any state and in detail"},
                {"-q", &queues_, "As -a, with up to 100 queues that each has used"},
                {"-m", &name_, "The queue manager, if not the default one", "NAME"},
            },
            .details =
                "Exit codes: 0 listed, 36 bad parameter, 40 not running, 49 ending, 71 failed,\n"
                "72 bad or unknown name, 102 there are none.",
            .syntax = Syntax::ibm,
            .misuse_code = static_cast<int>(ExitCode::invalid_arguments),
        };
    }

private:
    ControlResult<void> act() override {
        const auto session = connect_for_transactions(name_);
        if (!session) {
            return failure_of(session);
        }
        const auto branches = client::list_transactions(session->handle());
        if (!branches) {
            return fail_to_ask(branches.error());
        }
        bool has_shown_any = false;
        for (const BranchSummary& branch : *branches) {
            if (is_wanted(branch.record.state)) {
                say("{}", all_ || queues_ ? full_form(branch, queues_) : brief_form(branch.record));
                has_shown_any = true;
            }
        }
        if (!has_shown_any) {
            return fail_with(
                ExitCode::no_transactions,
                "There are no matching prepared or heuristically completed transactions.");
        }
        return {};
    }

    [[nodiscard]] bool is_wanted(BranchState state) const {
        if (all_ || queues_) {
            return true;
        }
        return state == BranchState::prepared ? external_ || !(heuristic_ || internal_)
                                              : heuristic_ && is_heuristic(state);
    }

    std::optional<std::string> name_;
    bool external_ = false;
    bool heuristic_ = false;
    bool internal_ = false;
    bool all_ = false;
    bool queues_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_dspmqtrn() {
    return std::make_unique<Dspmqtrn>();
}

}  // namespace quoin::cli
