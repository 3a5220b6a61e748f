// A message handle, and an MQRFH2 made by hand, for scenarios with properties.
#pragma once

#include <algorithm>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {

template <typename Number>
std::string raw(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

inline MQCHARV named(std::string& name) {
    return {name.data(), 0, 0, static_cast<MQLONG>(name.size()), MQCCSI_APPL};
}

struct Found {
    MQLONG reason = -1;
    MQLONG type = MQTYPE_AS_SET;
    MQLONG length = -1;
    std::string name;
    std::string value;
    MQPD descriptor{};
};

/// A message handle. Its verbs return the reason code.
struct Handle {
    explicit Handle(MQHCONN owner, MQLONG validation = MQCMHO_VALIDATE) : connection(owner) {
        MQCMHO options{MQCMHO_DEFAULT};
        options.Options = validation;
        MQCRTMH(connection, &options, &number, &completion, &reason);
        EXPECT_EQ(reason, MQRC_NONE);
    }

    MQLONG set(std::string name, std::string value = "x", MQLONG type = MQTYPE_STRING) {
        MQCHARV string = named(name);
        MQSETMP(connection, number, &set_options, &string, &descriptor, type, value.size(),
                value.data(), &completion, &reason);
        return reason;
    }

    Found inquire(std::string name, MQLONG options = 0, MQLONG type = MQTYPE_AS_SET,
                  MQLONG room = 64, MQLONG name_room = 64) {
        Found found{.type = type, .name = std::string(name_room, 0), .value = std::string(room, 0)};
        MQCHARV string = named(name);
        MQIMPO how{MQIMPO_DEFAULT};
        how.Options = options;
        how.RequestedCCSID = wanted_ccsid;
        how.ReturnedName = {found.name.data(), 0, name_room, 0, MQCCSI_APPL};
        MQINQMP(connection, number, &how, &string, &found.descriptor, &found.type, room,
                found.value.data(), &found.length, &completion, &found.reason);
        found.name.resize(how.ReturnedName.VSLength);
        found.value.resize(std::clamp(found.length, 0, room));
        return found;
    }

    /// `name=value` for all that match.
    std::string list(const std::string& pattern = "%") {
        std::string all;
        MQLONG options = MQIMPO_CONVERT_TYPE;
        for (Found it; (it = inquire(pattern, options, MQTYPE_STRING)).reason == MQRC_NONE;) {
            all += (all.empty() ? "" : " ") + it.name + "=" + it.value;
            options |= MQIMPO_INQ_NEXT;
        }
        return all;
    }

    MQLONG erase(std::string name, MQLONG options = MQDMPO_DEL_FIRST) {
        MQCHARV string = named(name);
        MQDMPO how{MQDMPO_DEFAULT};
        how.Options = options;
        MQDLTMP(connection, number, &how, &string, &completion, &reason);
        return reason;
    }

    MQLONG destroy() {
        MQDMHO options{MQDMHO_DEFAULT};
        MQHMSG copy = number;
        MQDLTMH(connection, &copy, &options, &completion, &reason);
        EXPECT_EQ(copy, reason == MQRC_NONE ? MQHM_UNUSABLE_HMSG : number);
        return reason;
    }

    MQHCONN connection;
    MQHMSG number = MQHM_NONE;
    MQSMPO set_options{MQSMPO_DEFAULT};
    MQPD descriptor{MQPD_DEFAULT};
    MQLONG wanted_ccsid = MQCCSI_APPL;
    MQLONG completion = -1;
    MQLONG reason = -1;
};

inline MQMD in_format(const char* format, MQLONG ccsid = MQCCSI_Q_MGR, MQLONG flags = MQMF_NONE) {
    MQMD descriptor = new_descriptor();
    pad_into(descriptor.Format, format);
    descriptor.CodedCharSetId = ccsid;
    descriptor.MsgFlags = flags;
    return descriptor;
}

inline std::string rfh2(std::initializer_list<std::string> folders) {
    std::string rest;
    for (const std::string& folder : folders) {
        const std::string padded = folder + std::string(-folder.size() % 4, ' ');
        rest += raw<MQLONG>(padded.size()) + padded;
    }
    MQRFH2 header{MQRFH2_DEFAULT};
    header.StrucLength += rest.size();
    pad_into(header.Format, MQFMT_STRING);
    return raw(header) + rest;
}

}  // namespace quoin::mqi_test
