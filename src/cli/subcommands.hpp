// Every subcommand of `quoin`. Each has a file of its own name here, and a place in main.cpp.
#pragma once

#include <memory>

#include "cli/frame/subcommand.hpp"

namespace quoin::cli {

// The life of a queue manager.
std::unique_ptr<Subcommand> make_serve();
std::unique_ptr<Subcommand> make_cluster();
std::unique_ptr<Subcommand> make_replica();
std::unique_ptr<Subcommand> make_replica_handover();
std::unique_ptr<Subcommand> make_replica_detach();
std::unique_ptr<Subcommand> make_crtmqm();
std::unique_ptr<Subcommand> make_strmqm();
std::unique_ptr<Subcommand> make_endmqm();
std::unique_ptr<Subcommand> make_dltmqm();
std::unique_ptr<Subcommand> make_runmqlsr();
std::unique_ptr<Subcommand> make_endmqlsr();
std::unique_ptr<Subcommand> make_runmqchl();
std::unique_ptr<Subcommand> make_runmqchi();
std::unique_ptr<Subcommand> make_dspmq();
std::unique_ptr<Subcommand> make_chkmqstarted();
std::unique_ptr<Subcommand> make_chkmqready();
std::unique_ptr<Subcommand> make_chkmqhealthy();
std::unique_ptr<Subcommand> make_dspmqtrn();
std::unique_ptr<Subcommand> make_rsvmqtrn();
std::unique_ptr<Subcommand> make_user();
std::unique_ptr<Subcommand> make_backup();
std::unique_ptr<Subcommand> make_restore();
std::unique_ptr<Subcommand> make_verify();
std::unique_ptr<Subcommand> make_setmqaut();
std::unique_ptr<Subcommand> make_dspmqaut();
std::unique_ptr<Subcommand> make_dmpmqaut();
std::unique_ptr<Subcommand> make_explain();

// Messages and definitions.
std::unique_ptr<Subcommand> make_put();
std::unique_ptr<Subcommand> make_get();
std::unique_ptr<Subcommand> make_browse();
std::unique_ptr<Subcommand> make_publish();
std::unique_ptr<Subcommand> make_subscribe();
std::unique_ptr<Subcommand> make_move();
std::unique_ptr<Subcommand> make_dump();
std::unique_ptr<Subcommand> make_load();
std::unique_ptr<Subcommand> make_status();
std::unique_ptr<Subcommand> make_route();
std::unique_ptr<Subcommand> make_mqsc();
std::unique_ptr<Subcommand> make_reason();
std::unique_ptr<Subcommand> make_runmqsc();
std::unique_ptr<Subcommand> make_runmqdlq();
std::unique_ptr<Subcommand> make_check();
std::unique_ptr<Subcommand> make_dmpmqcfg();

// IBM's sample programs.
std::unique_ptr<Subcommand> make_amqsput();
std::unique_ptr<Subcommand> make_amqsputc();
std::unique_ptr<Subcommand> make_amqsget();
std::unique_ptr<Subcommand> make_amqsgetc();
std::unique_ptr<Subcommand> make_amqsbcg();
std::unique_ptr<Subcommand> make_amqsbcgc();

// Triggering.
std::unique_ptr<Subcommand> make_runmqtrm();
std::unique_ptr<Subcommand> make_runmqtmc();
std::unique_ptr<Subcommand> make_why_not_triggered();
std::unique_ptr<Subcommand> make_db_load();

// Measuring and sizing.
std::unique_ptr<Subcommand> make_bench();
std::unique_ptr<Subcommand> make_size();
std::unique_ptr<Subcommand> make_size_measure();

// Integration flows.
std::unique_ptr<Subcommand> make_flow();
std::unique_ptr<Subcommand> make_flow_run();
std::unique_ptr<Subcommand> make_flow_check();
std::unique_ptr<Subcommand> make_flow_test();
std::unique_ptr<Subcommand> make_flow_mqsc();

}  // namespace quoin::cli
