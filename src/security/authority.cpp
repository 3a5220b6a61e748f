#include "security/authority.hpp"

#include <algorithm>
#include <array>

#include <cmqc.h>
#include <cmqcfc.h>

#include "base/invariant.hpp"

namespace quoin::security {
namespace {

using enum Authority;

static_assert(static_cast<int>(all_mqi) == MQAUTH_ALL_MQI &&
              static_cast<int>(Authority::system) == MQAUTH_SYSTEM);

constexpr std::array in_order{alternate_user,
                              browse,
                              change,
                              clear,
                              connect,
                              create,
                              remove,
                              display,
                              get,
                              inquire,
                              put,
                              pass_all,
                              pass_identity,
                              set,
                              set_all,
                              set_identity,
                              control,
                              control_extended,
                              publish,
                              subscribe,
                              resume,
                              system,
                              none,
                              all,
                              all_administration,
                              all_mqi};

constexpr std::array<std::string_view, in_order.size()> authority_words{
    "ALTUSR", "BROWSE", "CHG",     "CLR",    "CONNECT", "CRT",    "DLT",    "DSP",   "GET",
    "INQ",    "PUT",    "PASSALL", "PASSID", "SET",     "SETALL", "SETID",  "CTRL",  "CTRLX",
    "PUB",    "SUB",    "RESUME",  "SYSTEM", "NONE",    "ALL",    "ALLADM", "ALLMQI"};

constexpr Authorities of_every_object{change, remove, display};
constexpr Authorities of_context{pass_all, pass_identity, set_all, set_identity};
constexpr Authorities of_queues = of_context | Authorities{browse, clear, get, inquire, put, set};
constexpr Authorities of_administration =
    of_every_object | Authorities{clear, control, control_extended};

struct TypeRow {
    ObjectType type;
    std::string_view word;
    std::string_view noun;
    /// Besides those of every object.
    Authorities own;
};

constexpr TypeRow types[] = {
    {ObjectType::authentication, "AUTHINFO", "authentication information", {inquire}},
    {ObjectType::channel, "CHANNEL", "channel", {control, control_extended}},
    {ObjectType::client_channel, "CLNTCONN", "client channel", {}},
    {ObjectType::communication, "COMMINFO", "communication information", {}},
    {ObjectType::listener, "LISTENER", "listener", {control}},
    {ObjectType::namelist, "NAMELIST", "namelist", {inquire}},
    {ObjectType::process, "PROCESS", "process", {inquire, set}},
    {ObjectType::queue, "QUEUE", "queue", of_queues},
    {ObjectType::queue_manager,
     "QMGR",
     "queue manager",
     {alternate_user, connect, inquire, set, set_all, set_identity, control, system}},
    {ObjectType::remote_queue_manager, "RQMNAME", "remote queue manager", of_queues},
    {ObjectType::service, "SERVICE", "service", {control}},
    {ObjectType::topic, "TOPIC", "topic",
     of_context | Authorities{clear, control, publish, subscribe, resume}},
};

const TypeRow& row_of(ObjectType type) {
    const auto* row = std::ranges::find(types, type, &TypeRow::type);
    invariant(row != std::end(types), "an object type is one of those named");
    return *row;
}

}  // namespace

std::vector<Authority> Authorities::members() const {
    std::vector<Authority> found;
    for (const Authority each : in_order) {
        if (each > none && has(each)) {
            found.push_back(each);
        }
    }
    return found;
}

std::span<const Authority> all_authorities() {
    return in_order;
}

std::vector<ObjectType> all_object_types() {
    std::vector<ObjectType> found(std::size(types));
    std::ranges::transform(types, found.begin(), &TypeRow::type);
    return found;
}

std::string_view word_of(Authority authority) {
    const auto* found = std::ranges::find(in_order, authority);
    return authority_words.at(static_cast<std::size_t>(found - in_order.begin()));
}

std::string_view word_of(ObjectType type) {
    return row_of(type).word;
}

std::optional<Authority> authority_named(std::string_view word) {
    const auto* found = std::ranges::find(authority_words, word);
    if (found == authority_words.end()) {
        return std::nullopt;
    }
    return in_order.at(static_cast<std::size_t>(found - authority_words.begin()));
}

std::optional<ObjectType> object_type_named(std::string_view word) {
    const auto* row = std::ranges::find(types, word, &TypeRow::word);
    return row == std::end(types) ? std::nullopt : std::optional{row->type};
}

std::string words_of(Authorities authorities) {
    std::string text;
    for (const Authority each : authorities.members()) {
        text += text.empty() ? "" : ",";
        text += word_of(each);
    }
    return text.empty() ? "NONE" : text;
}

std::string_view noun_of(ObjectType type) {
    return row_of(type).noun;
}

Authorities meaning_of(Authority word, ObjectType type) {
    const Authorities applicable = row_of(type).own | of_every_object;
    switch (word) {
        case none:
            return {};
        case all:
            return applicable;
        case all_administration:
            return applicable & of_administration;
        case all_mqi:
            return applicable - of_administration - Authorities{system};
        case create:
            return {create};
        default:
            return applicable & Authorities{word};
    }
}

}  // namespace quoin::security
