// A working copy of an application's MQI structure. The application's own may be of an old version,
// and so shorter than the type, and need not be aligned: this is the only code that touches it.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

#include <cmqc.h>
#include <cmqxc.h>

#include "base/names.hpp"
#include "base/result.hpp"

namespace quoin::client {

/// For each structure: its name, the reason for a bad one, its defaults and its lengths by version.
template <typename Structure>
struct Traits;

template <>
struct Traits<MQMD> {
    static constexpr std::string_view name = "MQMD";
    static constexpr Reason error = Reason::md_error;
    static constexpr MQMD defaults{MQMD_DEFAULT};
    static constexpr std::array lengths{MQMD_LENGTH_1, MQMD_LENGTH_2};
};

template <>
struct Traits<MQOD> {
    static constexpr std::string_view name = "MQOD";
    static constexpr Reason error = Reason::od_error;
    static constexpr MQOD defaults{MQOD_DEFAULT};
    static constexpr std::array lengths{MQOD_LENGTH_1, MQOD_LENGTH_2, MQOD_LENGTH_3, MQOD_LENGTH_4};
};

template <>
struct Traits<MQPMO> {
    static constexpr std::string_view name = "MQPMO";
    static constexpr Reason error = Reason::pmo_error;
    static constexpr MQPMO defaults{MQPMO_DEFAULT};
    static constexpr std::array lengths{MQPMO_LENGTH_1, MQPMO_LENGTH_2, MQPMO_LENGTH_3};
};

template <>
struct Traits<MQGMO> {
    static constexpr std::string_view name = "MQGMO";
    static constexpr Reason error = Reason::gmo_error;
    static constexpr MQGMO defaults{MQGMO_DEFAULT};
    static constexpr std::array lengths{MQGMO_LENGTH_1, MQGMO_LENGTH_2, MQGMO_LENGTH_3,
                                        MQGMO_LENGTH_4};
};

template <>
struct Traits<MQCNO> {
    static constexpr std::string_view name = "MQCNO";
    static constexpr Reason error = Reason::cno_error;
    static constexpr MQCNO defaults{MQCNO_DEFAULT};
    static constexpr std::array lengths{MQCNO_LENGTH_1, MQCNO_LENGTH_2, MQCNO_LENGTH_3,
                                        MQCNO_LENGTH_4, MQCNO_LENGTH_5, MQCNO_LENGTH_6,
                                        MQCNO_LENGTH_7, MQCNO_LENGTH_8};
};

template <>
struct Traits<MQCD> {
    static constexpr std::string_view name = "MQCD";
    static constexpr Reason error = Reason::cd_error;
    static constexpr MQCD defaults{MQCD_CLIENT_CONN_DEFAULT};
    static constexpr std::array lengths{
        MQCD_LENGTH_1,  MQCD_LENGTH_2,  MQCD_LENGTH_3, MQCD_LENGTH_4, MQCD_LENGTH_5,
        MQCD_LENGTH_6,  MQCD_LENGTH_7,  MQCD_LENGTH_8, MQCD_LENGTH_9, MQCD_LENGTH_10,
        MQCD_LENGTH_11, MQCD_LENGTH_12, MQCD_LENGTH_13};
};

template <>
struct Traits<MQSCO> {
    static constexpr std::string_view name = "MQSCO";
    static constexpr Reason error = Reason::sco_error;
    static constexpr MQSCO defaults{MQSCO_DEFAULT};
    static constexpr std::array lengths{MQSCO_LENGTH_1, MQSCO_LENGTH_2, MQSCO_LENGTH_3,
                                        MQSCO_LENGTH_4, MQSCO_LENGTH_5, MQSCO_LENGTH_6,
                                        MQSCO_LENGTH_7};
};

template <>
struct Traits<MQCSP> {
    static constexpr std::string_view name = "MQCSP";
    static constexpr Reason error = Reason::csp_error;
    static constexpr MQCSP defaults{MQCSP_DEFAULT};
    static constexpr std::array lengths{MQCSP_LENGTH_1, MQCSP_LENGTH_2, MQCSP_LENGTH_3};
};

/// Fields that the application's version lacks have their defaults.
template <typename Structure>
class Versioned : public Structure {
public:
    static Outcome<Versioned> read(void* original) {
        if (original == nullptr) {
            return bad("is a null pointer");
        }
        const auto* bytes = static_cast<const char*>(original);
        if constexpr (requires { Known::defaults.StrucId; }) {
            if (std::memcmp(bytes, Known::defaults.StrucId, sizeof(MQCHAR4)) != 0) {
                return bad("has the wrong StrucId");
            }
        }
        MQLONG version = 0;
        std::memcpy(&version, bytes + offsetof(Structure, Version), sizeof version);
        if (version < 1 || version > std::ssize(Known::lengths)) {
            return bad("has Version " + std::to_string(version) + ", outside the range 1 to " +
                       std::to_string(Known::lengths.size()));
        }
        return Versioned{original, Known::lengths.at(static_cast<std::size_t>(version - 1))};
    }

    /// The defaults, for a structure that the application may leave out and has.
    static Versioned omitted() { return Versioned{}; }

    [[nodiscard]] bool is_omitted() const { return original_ == nullptr; }

    /// Gives the application as much of this copy as its version has.
    void write_back() const {
        if (!is_omitted()) {
            std::memcpy(original_, static_cast<const Structure*>(this), size_);
        }
    }

    /// Where a pointer and an offset, of which the pointer counts first, lead. Null for neither.
    [[nodiscard]] void* follow(void* pointer, MQLONG offset) const {
        return pointer != nullptr || offset == 0 ? pointer : static_cast<char*>(original_) + offset;
    }

    /// As `follow`, for the offset of an MQCHARV.
    [[nodiscard]] void* follow(const MQCHARV& string) const {
        return follow(string.VSPtr, string.VSOffset);
    }

private:
    using Known = Traits<Structure>;

    Versioned() : Structure(Known::defaults) { this->Version = std::ssize(Known::lengths); }

    Versioned(void* original, int size)
        : Structure(Known::defaults), original_(original), size_(static_cast<std::size_t>(size)) {
        std::memcpy(static_cast<Structure*>(this), original_, size_);
    }

    static tl::unexpected<Refusal> bad(const std::string& fault) {
        return refuse(Known::error, "the " + std::string{Known::name} + " " + fault);
    }

    void* original_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace quoin::client
