// The commands that act on a cluster, and the one that explains a route through it.

#include "admin/mqsc/phrase.hpp"

namespace quoin::admin::mqsc {
namespace {

TendCluster read_suspension(Phrase& phrase) {
    Parameters& parameters = phrase.parameters;
    parameters.expect_bare(phrase.noun);
    if (parameters.peek("CLUSTER") == nullptr && parameters.peek("CLUSNL") == nullptr) {
        parameters.reject_as_incomplete(phrase.noun.span,
                                        phrase.verb + " QMGR needs CLUSTER or CLUSNL.");
    }
    const bool suspends = phrase.verb == "SUSPEND";
    return {
        .action = suspends ? TendCluster::Action::suspend : TendCluster::Action::resume,
        .cluster = parameters.take_name("CLUSTER").value_or(""),
        .namelist = parameters.take_name("CLUSNL").value_or(""),
        .is_forced = suspends && parameters.take_choice("MODE", {"QUIESCE", "FORCE"}) == "FORCE"};
}

TendCluster read_expulsion(Phrase& phrase) {
    Parameters& parameters = phrase.parameters;
    if (parameters.peek("ACTION") == nullptr) {
        parameters.reject_as_incomplete(phrase.noun.span,
                                        "RESET CLUSTER needs ACTION(FORCEREMOVE).");
    }
    parameters.take_choice("ACTION", {"FORCEREMOVE"});
    return {.action = TendCluster::Action::expel,
            .cluster = phrase.read_name(),
            .member_name = parameters.take_name("QMNAME").value_or(""),
            .member_identifier = parameters.take_name("QMID").value_or(""),
            .removes_queues = parameters.take_choice("QUEUES", {"NO", "YES"}) == "YES"};
}

}  // namespace

std::optional<Command> parse_cluster_command(Phrase& phrase) {
    const std::string command = phrase.verb + ' ' + phrase.noun.keyword;
    if (command == "SUSPEND QMGR" || command == "RESUME QMGR") {
        return read_suspension(phrase);
    }
    if (command == "RESET CLUSTER") {
        return read_expulsion(phrase);
    }
    if (command == "REFRESH CLUSTER") {
        return TendCluster{
            .action = TendCluster::Action::refresh,
            .cluster = phrase.read_name(),
            .forgets_repositories = phrase.parameters.take_choice("REPOS", {"NO", "YES"}) == "YES"};
    }
    if (command == "DISPLAY ROUTE") {
        return ExplainRoute{{objects::Family::queue, std::nullopt, phrase.read_name()},
                            phrase.parameters.take_name("QMNAME").value_or("")};
    }
    return std::nullopt;
}

}  // namespace quoin::admin::mqsc
