// The `quoin` program: picks a subcommand by the program's own name or by its first argument.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <span>
#include <string_view>
#include <vector>

#include "cli/command_server.hpp"
#include "cli/frame/syntax.hpp"
#include "cli/subcommands.hpp"

namespace quoin::cli {
namespace {

/// In the order of the help.
std::vector<Entry> all_subcommands() {
    using Factory = std::unique_ptr<Subcommand> (*)();
    const std::vector<Factory> factories{
        // The life of a queue manager.
        make_serve,
        make_cluster,
        make_replica,
        make_replica_handover,
        make_replica_detach,
        make_crtmqm,
        make_strmqm,
        make_endmqm,
        make_dltmqm,
        make_runmqlsr,
        make_endmqlsr,
        make_runmqchl,
        make_runmqchi,
        make_dspmq,
        make_chkmqstarted,
        make_chkmqready,
        make_chkmqhealthy,
        make_strmqcsv,
        make_endmqcsv,
        make_dspmqcsv,
        make_dspmqtrn,
        make_rsvmqtrn,
        make_user,
        make_backup,
        make_restore,
        make_verify,
        make_setmqaut,
        make_dspmqaut,
        make_dmpmqaut,
        make_explain,

        // Messages and definitions.
        make_put,
        make_get,
        make_browse,
        make_publish,
        make_subscribe,
        make_move,
        make_dump,
        make_load,
        make_status,
        make_route,
        make_mqsc,
        make_reason,
        make_runmqsc,
        make_runmqdlq,
        make_check,
        make_dmpmqcfg,

        // IBM's sample programs.
        make_amqsput,
        make_amqsputc,
        make_amqsget,
        make_amqsgetc,
        make_amqsbcg,
        make_amqsbcgc,

        // Triggering.
        make_runmqtrm,
        make_runmqtmc,
        make_why_not_triggered,
        make_db_load,

        // Measuring and sizing.
        make_bench,
        make_size,
        make_size_measure,

        // Integration flows.
        make_flow,
        make_flow_run,
        make_flow_check,
        make_flow_test,
        make_flow_mqsc,
    };
    std::vector<Entry> entries;
    for (const Factory make : factories) {
        auto subcommand = make();
        Usage usage = subcommand->usage();
        entries.push_back({std::move(subcommand), std::move(usage)});
    }
    return entries;
}

const Entry* find_control_command(std::span<const Entry> entries, std::string_view name) {
    for (const Entry& entry : entries) {
        if (entry.usage.syntax == Syntax::ibm && entry.usage.name == name) {
            return &entry;
        }
    }
    return nullptr;
}

/// A socket or a file of the store would take the number of a closed standard stream, and get what
/// is printed. The stand-in is open the wrong way round, so using the stream still fails.
void fill_closed_standard_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) == -1) {
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

int dispatch(std::span<char*> arguments) {
    fill_closed_standard_streams();
    const std::vector<Entry> entries = all_subcommands();
    const std::string_view path = arguments.front();
    if (const Entry* entry = find_control_command(entries, path.substr(path.rfind('/') + 1))) {
        return run_with_ibm_syntax(*entry, arguments);
    }
    if (arguments.size() > 1) {
        if (const Entry* entry = find_control_command(entries, arguments[1])) {
            return run_with_ibm_syntax(*entry, arguments.subspan(1));
        }
    }
    return run_with_quoin_syntax(entries, arguments);
}

}  // namespace
}  // namespace quoin::cli

int main(int count, char** arguments) {
    try {
        return count > 0 ? quoin::cli::dispatch({arguments, static_cast<std::size_t>(count)}) : 1;
    } catch (const std::exception& error) {  // Such as no memory, or no room for the output.
        static_cast<void>(std::fprintf(stderr, "quoin: %s\n", error.what()));
        return 1;
    }
}
