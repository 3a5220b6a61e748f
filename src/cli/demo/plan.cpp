#include "cli/demo/plan.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

namespace quoin::cli::demo {
namespace {

std::string channel_to(const Member& member, std::string_view type) {
    return fmt::format("DEFINE CHANNEL(TO.{}) CHLTYPE({}) CONNAME('127.0.0.1({})') CLUSTER(DEMO)",
                       member.name, type, member.port);
}

void join(Member& member, const Member& repository) {
    if (member.is_full) {
        member.commands.emplace_back("ALTER QMGR REPOS(DEMO)");
    }
    // By default, a member that had been stopped for long would not be called for minutes.
    member.commands.push_back(channel_to(member, "CLUSRCVR") + " SHORTTMR(1) SHORTRTY(999999)");
    member.commands.push_back(channel_to(repository, "CLUSSDR"));
}

Sign sign_of(const Member& member, std::string_view command) {
    return {command, fmt::format("CLUSQMGR({})", member.name)};
}

std::string for_shell(const std::filesystem::path& path) {
    return fmt::format("'{}'", absl::StrReplaceAll(path.native(), {{"'", R"('\'')"}}));
}

}  // namespace

std::vector<Member> plan_members(const std::array<std::uint16_t, member_count>& ports) {
    Member london{.name = "LONDON", .port = ports[0], .is_full = true};
    Member paris{.name = "PARIS", .port = ports[1], .is_full = true};
    Member rome{.name = "ROME", .port = ports[2]};
    Member oslo{.name = "OSLO", .port = ports[3]};
    join(london, paris);
    join(paris, london);
    join(rome, london);
    join(oslo, paris);

    for (Member* host : {&london, &paris, &rome}) {
        host->commands.emplace_back(
            "DEFINE QLOCAL(ORDERS) CLUSTER(DEMO) DEFBIND(NOTFIXED) DEFPSIST(YES)");
    }
    london.commands.emplace_back("DEFINE TOPIC(PRICES) TOPICSTR('prices') CLUSTER(DEMO)");
    rome.commands.emplace_back("DEFINE QLOCAL(TICKER)");
    rome.commands.emplace_back("DEFINE SUB(TICKER) TOPICSTR('prices/#') DEST(TICKER)");

    for (Member* repository : {&london, &paris}) {
        repository->signs.push_back(sign_of(oslo, "DISPLAY CLUSQMGR(*)"));
        for (const Member* host : {&london, &paris, &rome}) {
            repository->signs.push_back(sign_of(*host, "DISPLAY QCLUSTER(ORDERS) CLUSQMGR"));
        }
    }
    oslo.signs.push_back(sign_of(london, "DISPLAY TCLUSTER(PRICES) CLUSQMGR"));
    oslo.signs.push_back({"DISPLAY SUB(*) SUBTYPE(PROXY) ALL", "ROME"});
    return {london, paris, rome, oslo};
}

std::string describe_members(const std::vector<Member>& members) {
    std::string text = fmt::format(
        "The cluster DEMO is made by these commands.\n\n"
        "* Each member, so that other users of this machine cannot administer it\n{}\n",
        precaution);
    for (const Member& member : members) {
        text += fmt::format("\n* {}, a {} repository, on port {}\n", member.name,
                            member.is_full ? "full" : "partial", member.port);
        for (const std::string& command : member.commands) {
            text += command + '\n';
        }
    }
    return text;
}

std::string suggest_steps(const std::filesystem::path& root,
                          const std::filesystem::path& programs) {
    return fmt::format(R"(
Paste this into another terminal, which will then see these queue managers and no others:
    export QUOIN_DATA={} PATH={}:"$PATH"
    unset MQSERVER MQ_CONNECT_TYPE QUOIN_USER

OSLO has never heard of ORDERS. It asks the repositories, and sends one message to each instance:
    quoin put -m OSLO ORDERS one two three
    quoin get -m LONDON ORDERS --wait 60
    quoin get -m PARIS ORDERS --wait 60
    quoin get -m ROME ORDERS --wait 60

See where the next would go and why, and who is in the cluster:
    quoin route -m OSLO ORDERS
    quoin mqsc -m LONDON -q 'DISPLAY CLUSQMGR(*) QMTYPE CONNAME STATUS'

Publish at one member, and receive at another:
    quoin publish -m OSLO prices/tea 4.20
    quoin get -m ROME TICKER --wait 60

Stop a member, see the messages go to the others, and start it again:
    endmqm -i ROME
    quoin put -m OSLO ORDERS four five six seven
    quoin route -m OSLO ORDERS
    strmqm ROME

The cluster is running. Ctrl-C ends its members, and deletes them with their messages.
)",
                       for_shell(root), for_shell(programs));
}

}  // namespace quoin::cli::demo
