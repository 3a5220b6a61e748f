// The vocabulary of authority records: who may do what to which objects. Plain values, whose
// numbers are those of PCF and are stored.
#pragma once

#include <compare>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace quoin::security {

/// The MQAUTH_ constants. The first four stand for sets of the others.
enum class Authority : std::int8_t {
    all_mqi = -3,
    all_administration,
    all,
    none,
    alternate_user,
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
};

/// A set of single authorities.
class Authorities {
public:
    constexpr Authorities() = default;
    constexpr Authorities(std::initializer_list<Authority> members) {
        for (const Authority member : members) {
            bits_ |= 1U << static_cast<unsigned>(member);
        }
    }

    static constexpr Authorities from_bits(std::uint32_t bits) {
        Authorities made;
        made.bits_ = bits;
        return made;
    }

    [[nodiscard]] constexpr std::uint32_t bits() const { return bits_; }
    [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
    [[nodiscard]] constexpr bool has(Authority member) const {
        return !(*this & Authorities{member}).empty();
    }

    /// In the order of a display.
    [[nodiscard]] std::vector<Authority> members() const;

    friend constexpr Authorities operator|(Authorities left, Authorities right) {
        return from_bits(left.bits_ | right.bits_);
    }
    friend constexpr Authorities operator&(Authorities left, Authorities right) {
        return from_bits(left.bits_ & right.bits_);
    }
    friend constexpr Authorities operator-(Authorities left, Authorities right) {
        return from_bits(left.bits_ & ~right.bits_);
    }
    constexpr Authorities& operator|=(Authorities more) { return *this = *this | more; }
    friend constexpr bool operator==(Authorities, Authorities) = default;

private:
    std::uint32_t bits_ = 0;
};

/// The MQOT_ constants of the things that a record can be about.
enum class ObjectType : std::int16_t {
    queue = 1,
    namelist = 2,
    process = 3,
    queue_manager = 5,
    channel = 6,
    authentication = 7,
    topic = 8,
    communication = 9,
    listener = 11,
    service = 12,
    client_channel = 1014,
    remote_queue_manager = 1017,
};

/// A user or a group.
struct Entity {
    /// The MQZAET_ constants.
    enum class Type : std::uint8_t { principal = 1, group = 2 };

    Type type = Type::principal;
    std::string name;

    friend auto operator<=>(const Entity&, const Entity&) = default;
};

/// The objects of one type that have a name, or whose names fit a pattern.
struct Profile {
    ObjectType type = ObjectType::queue;
    std::string name;

    friend auto operator<=>(const Profile&, const Profile&) = default;
};

struct AuthorityRecord {
    Profile profile;
    Entity entity;
    Authorities authorities;
};

/// The queue manager's own profile.
inline constexpr std::string_view own_profile = "self";
/// Holds the authority to create objects of a type.
inline constexpr std::string_view class_profile = "@class";
/// The group that every user is in.
inline constexpr std::string_view everyone = "nobody";

/// Sets last.
std::span<const Authority> all_authorities();
std::vector<ObjectType> all_object_types();

// MQSC's words.
std::string_view word_of(Authority authority);
std::string_view word_of(ObjectType type);
std::optional<Authority> authority_named(std::string_view word);
std::optional<ObjectType> object_type_named(std::string_view word);

/// `GET,PUT`, or `NONE`.
std::string words_of(Authorities authorities);

/// Such as `client channel`.
std::string_view noun_of(ObjectType type);

/// The single authorities that a word stands for with this type. Empty if it does not apply.
Authorities meaning_of(Authority word, ObjectType type);

}  // namespace quoin::security
