// The structures that only the verbs of message handles take.
#pragma once

#include "client/versioned.hpp"

namespace quoin::client {

template <>
struct Traits<MQCMHO> {
    static constexpr std::string_view name = "MQCMHO";
    static constexpr Reason error = Reason::cmho_error;
    static constexpr MQCMHO defaults{MQCMHO_DEFAULT};
    static constexpr std::array lengths{MQCMHO_LENGTH_1};
};

template <>
struct Traits<MQDMHO> {
    static constexpr std::string_view name = "MQDMHO";
    static constexpr Reason error = Reason::dmho_error;
    static constexpr MQDMHO defaults{MQDMHO_DEFAULT};
    static constexpr std::array lengths{MQDMHO_LENGTH_1};
};

template <>
struct Traits<MQSMPO> {
    static constexpr std::string_view name = "MQSMPO";
    static constexpr Reason error = Reason::smpo_error;
    static constexpr MQSMPO defaults{MQSMPO_DEFAULT};
    static constexpr std::array lengths{MQSMPO_LENGTH_1};
};

template <>
struct Traits<MQIMPO> {
    static constexpr std::string_view name = "MQIMPO";
    static constexpr Reason error = Reason::impo_error;
    static constexpr MQIMPO defaults{MQIMPO_DEFAULT};
    static constexpr std::array lengths{MQIMPO_LENGTH_1};
};

template <>
struct Traits<MQDMPO> {
    static constexpr std::string_view name = "MQDMPO";
    static constexpr Reason error = Reason::dmpo_error;
    static constexpr MQDMPO defaults{MQDMPO_DEFAULT};
    static constexpr std::array lengths{MQDMPO_LENGTH_1};
};

template <>
struct Traits<MQMHBO> {
    static constexpr std::string_view name = "MQMHBO";
    static constexpr Reason error = Reason::mhbo_error;
    static constexpr MQMHBO defaults{MQMHBO_DEFAULT};
    static constexpr std::array lengths{MQMHBO_LENGTH_1};
};

template <>
struct Traits<MQBMHO> {
    static constexpr std::string_view name = "MQBMHO";
    static constexpr Reason error = Reason::bmho_error;
    static constexpr MQBMHO defaults{MQBMHO_DEFAULT};
    static constexpr std::array lengths{MQBMHO_LENGTH_1};
};

template <>
struct Traits<MQPD> {
    static constexpr std::string_view name = "MQPD";
    static constexpr Reason error = Reason::pd_error;
    static constexpr MQPD defaults{MQPD_DEFAULT};
    static constexpr std::array lengths{MQPD_LENGTH_1};
};

}  // namespace quoin::client
