// The flow that carries an MQCSP's user and password, just before MQCONN.
#pragma once

#include <cstdint>
#include <string>

#include <cmqc.h>

#include "wire/codec.hpp"

namespace quoin::wire {

/// `CAUT`. Its answer is a bare status, whether or not the password is right.
struct Credentials {
    std::int32_t type = MQCSP_AUTH_USER_ID_AND_PWD;
    std::string user;
    std::string password;

    friend bool operator==(const Credentials&, const Credentials&) = default;

    static void layout(Reader& reader, Credentials& self) {
        reader.tag("CAUT");
        reader(self.type);
        const auto user_length = reader.read<std::uint32_t>();
        const auto password_length = reader.read<std::uint32_t>();
        reader.unused(8);  // The same lengths again.
        // Clients from before tokens lack these lengths. Padding is too short to pass for them.
        if (reader.rest().size() >= std::size_t{user_length} + password_length + token_lengths) {
            reader.unused(token_lengths);
        }
        self.user = text_of(reader.raw(user_length));
        self.password = text_of(reader.raw(password_length));
    }

    static void layout(Writer& writer, const Credentials& self) {
        const auto user_length = static_cast<std::uint32_t>(self.user.size());
        const auto password_length = static_cast<std::uint32_t>(self.password.size());
        writer.tag("CAUT");
        writer(self.type, user_length, password_length, user_length, password_length);
        writer.unused(token_lengths);
        writer.raw(bytes_of(self.user));
        writer.raw(bytes_of(self.password));
    }

private:
    static constexpr std::size_t token_lengths = 8;
};

}  // namespace quoin::wire
