// One reader for each group of PCF commands. Each gives nothing for an MQCMD_ constant that is not
// one of its own, and leaves any fault with the parameters. Pure.
#pragma once

#include <optional>

#include "admin/pcf/parameters.hpp"

namespace quoin::admin::pcf {

/// Create, copy, change, delete and inquire.
std::optional<Request> read_object_command(std::int32_t number, Parameters& parameters);

std::optional<Command> read_status_inquiry(std::int32_t number, Parameters& parameters);

/// Start, stop, clear, ping, refresh and the like.
std::optional<Command> read_control_command(std::int32_t number, Parameters& parameters);

/// Suspend, resume, refresh and reset, and the inquiry about members.
std::optional<Command> read_cluster_command(std::int32_t number, Parameters& parameters);

/// Authority records and channel authentication records.
std::optional<Command> read_security_command(std::int32_t number, Parameters& parameters);

/// The MQCMD_ constant that inquires about a family of statuses.
std::int32_t status_inquiry_for(objects::Family family);

std::int32_t number_of_control(const Control& control);
std::int32_t number_of_tending(const TendCluster& command);

// These are for objects and their statuses alike.

/// By name, or a subscription by its identifier.
Subject take_subject(objects::Kind kind, Selector name, Parameters& parameters);

/// Narrows the display to what has this value.
void keep_only(Display& display, Selector selector, std::int32_t number);

/// Narrows the display by the parameters that choose among subscriptions.
void take_subscription_filters(Display& display, Parameters& parameters);

}  // namespace quoin::admin::pcf
