#include "convert/formats.hpp"

#include <algorithm>
#include <array>

#include "convert/pcf.hpp"

namespace quoin::convert {
namespace {

/// Some neighbouring fields of one type and size.
struct Run {
    enum class Type : std::uint8_t { integer, text, bytes };

    Type type;
    std::size_t size;
    std::size_t count;
};

constexpr Run integers(std::size_t count) {
    return {Run::Type::integer, sizeof(MQLONG), count};
}

constexpr Run text(std::size_t width, std::size_t count = 1) {
    return {Run::Type::text, width, count};
}

constexpr Run bytes(std::size_t size) {
    return {Run::Type::bytes, size, 1};
}

using Shape = std::span<const Run>;

constexpr std::size_t size_of(Shape shape) {
    std::size_t size = 0;
    for (const Run& run : shape) {
        size += run.size * run.count;
    }
    return size;
}

/// StrucId to Flags, with which every header begins that has a StrucLength.
constexpr std::array common{text(4), integers(4), text(8), integers(1)};
constexpr std::array extension{bytes(24), integers(4)};
constexpr std::array work{text(32), text(8), bytes(16), text(32)};
constexpr std::array ims{text(8, 4), bytes(16), text(1, 4)};
constexpr std::array cics{integers(11), bytes(8), text(4, 2), text(8, 3), text(4, 8), text(8, 2)};
constexpr std::array cics_version_2{integers(4)};
constexpr std::array dead_letter{text(4), integers(2), text(48, 2), integers(2),
                                 text(8), integers(1), text(28),    text(8, 2)};
constexpr std::array transmission{text(4), integers(1), text(48, 2)};
constexpr std::array descriptor{text(4),     integers(7), text(8),    integers(2), bytes(48),
                                integers(1), text(48, 2), text(12),   bytes(32),   text(32),
                                integers(1), text(28),    text(8, 2), text(4)};
constexpr std::array trigger{text(4),     integers(1), text(48, 2), text(64),
                             integers(1), text(256),   text(128, 2)};

static_assert(size_of(common) == sizeof(MQRFH));
static_assert(size_of(common) + size_of(extension) == sizeof(MQMDE));
static_assert(size_of(common) + size_of(work) == sizeof(MQWIH));
static_assert(size_of(common) + size_of(ims) == sizeof(MQIIH));
static_assert(size_of(common) + size_of(cics) + size_of(cics_version_2) == sizeof(MQCIH));
static_assert(size_of(dead_letter) == sizeof(MQDLH));
static_assert(size_of(transmission) + size_of(descriptor) == sizeof(MQXQH));
static_assert(size_of(trigger) == sizeof(MQTM));

void rewrite_shape(Rewriter& rewriter, Shape shape) {
    for (const Run& run : shape) {
        for (std::size_t done = 0; done < run.count; ++done) {
            switch (run.type) {
                case Run::Type::integer:
                    rewriter.integer();
                    break;
                case Run::Type::text:
                    rewriter.field(run.size);
                    break;
                case Run::Type::bytes:
                    rewriter.bytes(run.size);
                    break;
            }
        }
    }
}

template <const auto&... Shapes>
void rewrite_shapes(Rewriter& rewriter) {
    (rewrite_shape(rewriter, Shapes), ...);
}

void rewrite_text(Rewriter& rewriter) {
    rewriter.text(rewriter.unread());
}

void rewrite_cics(Rewriter& rewriter) {
    rewrite_shapes<common, cics>(rewriter);
    if (rewriter.unread() > 0) {
        rewrite_shape(rewriter, cics_version_2);
    }
}

/// A header whose length may change, because of what follows its common fields.
template <void (*RewriteRest)(Rewriter&)>
void rewrite_elastic(Rewriter& rewriter) {
    const std::size_t start = rewriter.position();
    rewrite_shape(rewriter, common);
    RewriteRest(rewriter);
    rewriter.bytes(rewriter.unread());
    rewriter.align(start);
    rewriter.set_length(start + offsetof(MQRFH, StrucLength), rewriter.position() - start);
}

/// The folders stay in their NameValueCCSID, but UTF-16 follows the header's byte order.
void rewrite_rfh2(Rewriter& rewriter) {
    rewrite_shape(rewriter, common);
    const Form folders{.ccsid = static_cast<std::int32_t>(rewriter.integer())};
    while (rewriter.unread() >= sizeof(MQLONG)) {
        const std::size_t length = rewriter.integer();
        const std::size_t units = folders.is_utf16() ? length / 2 : 0;
        rewriter.integers(units, 2);
        rewriter.bytes(length - 2 * units);
    }
}

/// Each segment is a length of two bytes that counts itself, two bytes of flags, and text.
void rewrite_ims_segments(Rewriter& rewriter) {
    constexpr std::size_t prefix = 4;
    while (rewriter.unread() > 0) {
        const std::size_t start = rewriter.position();
        const std::size_t length = rewriter.integer(2);
        rewriter.bytes(2);
        if (length < prefix) {
            rewriter.fail(Reason::format_error);
        } else {
            rewriter.text(length - prefix);
        }
        rewriter.set_length(start, rewriter.position() - start, 2);
    }
}

struct Rule {
    message::Format format;
    void (*rewrite)(Rewriter&);

    constexpr Rule(std::string_view name, void (*function)(Rewriter&))
        : format(name), rewrite(function) {}
};

constexpr auto rules = std::to_array<Rule>({
    {MQFMT_STRING, rewrite_text},
    {MQFMT_COMMAND_1, rewrite_text},
    {MQFMT_COMMAND_2, rewrite_text},
    {MQFMT_RF_HEADER_2, rewrite_rfh2},
    {MQFMT_RF_HEADER_1, rewrite_elastic<rewrite_text>},
    {MQFMT_EMBEDDED_PCF, rewrite_elastic<rewrite_pcf>},
    {MQFMT_DEAD_LETTER_HEADER, rewrite_shapes<dead_letter>},
    {MQFMT_XMIT_Q_HEADER, rewrite_shapes<transmission, descriptor>},
    {MQFMT_MD_EXTENSION, rewrite_shapes<common, extension>},
    {MQFMT_WORK_INFO_HEADER, rewrite_shapes<common, work>},
    {MQFMT_IMS, rewrite_shapes<common, ims>},
    {MQFMT_CICS, rewrite_cics},
    {MQFMT_IMS_VAR_STRING, rewrite_ims_segments},
    {MQFMT_TRIGGER, rewrite_shapes<trigger>},
    {MQFMT_ADMIN, rewrite_pcf},
    {MQFMT_EVENT, rewrite_pcf},
    {MQFMT_PCF, rewrite_pcf},
});

}  // namespace

bool is_text(const message::Format& format) {
    const auto* rule = std::ranges::find(rules, format, &Rule::format);
    return rule != rules.end() && rule->rewrite == rewrite_text;
}

void rewrite(const message::Format& format, Rewriter& rewriter) {
    const auto* rule = std::ranges::find(rules, format, &Rule::format);
    if (rule == rules.end()) {
        rewriter.fail(Reason::format_error);
        return;
    }
    rule->rewrite(rewriter);
    // Nothing says what lies past the end of a structure, so it is kept as it is.
    rewriter.bytes(rewriter.unread());
}

}  // namespace quoin::convert
