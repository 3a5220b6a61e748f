#include "message/rfh2.hpp"

#include <algorithm>
#include <array>

#include "base/codec.hpp"
#include "base/text_decoder.hpp"
#include "message/folders.hpp"

namespace quoin::message {
namespace {

constexpr Format rfh2_format = lone_rfh2.format;
constexpr std::int32_t utf8 = lone_rfh2.ccsid;
constexpr std::size_t length_size = sizeof(MQLONG);

/// These bound the work on a message that is nothing but tiny headers, or empty folders.
constexpr std::size_t most_headers = 64;
constexpr std::size_t most_folders = 1024;

struct Folder {
    /// With the length in front of it.
    ByteView stored;
    /// Set for UTF-16.
    std::optional<std::string> decoded;

    [[nodiscard]] std::string_view text() const {
        return decoded ? *decoded : text_of(stored.subspan(length_size));
    }

    [[nodiscard]] bool holds_properties() const { return property_folder_name(text()).has_value(); }
};

/// One header of the chain.
struct Link {
    Representation own;
    Header header;
    ByteView bytes;
    std::vector<Folder> folders;

    [[nodiscard]] bool is_rfh2() const { return own.format == rfh2_format; }

    [[nodiscard]] std::int32_t integer(std::size_t offset) const {
        return static_cast<std::int32_t>(integer_at(bytes, offset, own.encoding));
    }

    [[nodiscard]] std::int32_t folder_ccsid() const {
        return integer(offsetof(MQRFH2, NameValueCCSID));
    }
};

using Chain = std::vector<Link>;

tl::unexpected<Refusal> malformed(const std::string& fault) {
    return refuse(Reason::rfh_error, "the message's MQRFH2 " + fault);
}

std::string from_utf16(ByteView units, std::int32_t encoding) {
    TextDecoder decoder;
    std::string text = decoder.decode(is_big_endian(encoding) ? "\xFE\xFF" : "\xFF\xFE");
    const std::size_t mark = text.size();
    text += decoder.decode(text_of(units));
    return text.append(decoder.finish()).substr(mark);
}

Outcome<void> split_into_folders(Link& link) {
    if (link.bytes.size() < sizeof(MQRFH2)) {
        return malformed("has a StrucLength of less than 36");
    }
    if (header_text(link.bytes, 0, sizeof(MQCHAR4)) != MQRFH_STRUC_ID ||
        link.integer(offsetof(MQRFH2, Version)) != MQRFH_VERSION_2) {
        return malformed("has the wrong StrucId or Version for the encoding that describes it");
    }
    const std::int32_t ccsid = link.folder_ccsid();
    for (ByteView rest = link.bytes.subspan(sizeof(MQRFH2)); rest.size() >= length_size;) {
        const std::size_t length = integer_at(rest, 0, link.own.encoding);
        if (length > rest.size() - length_size) {
            return malformed("has a NameValueLength that runs past its StrucLength");
        }
        if (!is_utf16(ccsid) && ccsid != utf8) {
            return malformed("has a NameValueCCSID other than 1208, 1200, 13488 and 17584");
        }
        if (link.folders.size() == most_folders) {
            return malformed("has more than 1024 folders");
        }
        Folder& folder = link.folders.emplace_back(Folder{rest.first(length_size + length)});
        if (is_utf16(ccsid)) {
            folder.decoded = from_utf16(folder.stored.subspan(length_size), link.own.encoding);
        }
        rest = rest.subspan(folder.stored.size());
    }
    return {};
}

Outcome<Chain> read_chain(Representation own, ByteView data) {
    Chain chain;
    while (chain.size() < most_headers) {
        const Result<std::optional<Header>> header = read_header(own, data);
        if (!header && own.format == rfh2_format) {
            return malformed(
                "has a StrucLength that does not fit the message, when read in "
                "encoding " +
                std::to_string(own.encoding));
        }
        if (!header || !*header) {
            break;
        }
        Link& link = chain.emplace_back(Link{own, **header, data.first((*header)->size)});
        if (const auto split = link.is_rfh2() ? split_into_folders(link) : Outcome<void>{};
            !split) {
            return failure_of(split);
        }
        own = link.header.next;
        data = data.subspan(link.header.size);
    }
    return chain;
}

Outcome<void> read_folders(const Chain& chain, FolderReader& reader) {
    for (const Link& link : chain) {
        for (const Folder& folder : link.folders) {
            const Result<void> read =
                folder.holds_properties() ? reader.read(folder.text()) : Result<void>{};
            if (!read) {
                return refuse(Reason::rfh_format_error,
                              "in the message's MQRFH2, " + read.error().message);
            }
        }
    }
    return {};
}

Outcome<PropertySet> properties_in(const Chain& chain) {
    PropertySet properties;
    FolderReader reader{&properties};
    return read_folders(chain, reader).map([&] { return std::move(properties); });
}

/// Builds one MQRFH2.
class Rfh2Writer {
public:
    Rfh2Writer(const Representation& own, const Representation& next)
        : bytes_(sizeof(MQRFH2)), encoding_(own.encoding) {
        copy_bytes(bytes_of(MQRFH_STRUC_ID), bytes_);
        set_integer_at(bytes_, offsetof(MQRFH2, Version), encoding_, MQRFH_VERSION_2);
        set_integer_at(bytes_, offsetof(MQRFH2, NameValueCCSID), encoding_, utf8);
        describe_next(bytes_, offsetof(MQRFH2, Encoding), encoding_, next);
    }

    /// Begins with all of an existing header but its properties.
    explicit Rfh2Writer(const Link& link) : encoding_(link.own.encoding) {
        Encoder output{bytes_};
        output.raw(link.bytes.first(sizeof(MQRFH2)));
        for (const Folder& folder : link.folders) {
            if (!folder.holds_properties()) {
                output.raw(folder.stored);
            }
        }
    }

    [[nodiscard]] bool has_folders() const { return bytes_.size() > sizeof(MQRFH2); }

    void add(std::string_view folder) {
        const std::size_t start = bytes_.size();
        const std::size_t padded = (folder.size() + 3) / 4 * 4;
        bytes_.resize(start + length_size + padded, std::byte{' '});
        set_integer_at(bytes_, start, encoding_, static_cast<std::int32_t>(padded));
        copy_bytes(bytes_of(folder), std::span{bytes_}.subspan(start + length_size));
    }

    void add(const PropertySet& properties) {
        for (const std::string& folder : write_folders(properties)) {
            add(folder);
        }
    }

    Bytes finish() {
        set_integer_at(bytes_, offsetof(MQRFH2, StrucLength), encoding_,
                       static_cast<std::int32_t>(bytes_.size()));
        return std::move(bytes_);
    }

private:
    Bytes bytes_;
    std::int32_t encoding_;
};

/// Builds a chain in which each header describes what now follows it.
class ChainWriter {
public:
    explicit ChainWriter(const Representation& first) : result_{.representation = first} {}

    /// What the chain so far says will follow it.
    [[nodiscard]] const Representation& next() const {
        return last_ ? last_->next : result_.representation;
    }

    void keep_without_properties(const Link& link) {
        if (std::ranges::none_of(link.folders, &Folder::holds_properties)) {
            replace(link, link.bytes);
        } else if (Rfh2Writer rest{link}; rest.has_folders()) {
            replace(link, rest.finish());
        } else {
            result_.rest_offset += link.bytes.size();
            announce(link.header.next);
        }
    }

    void replace(const Link& link, ByteView header) {
        result_.rest_offset += link.bytes.size();
        append(header, link.own.encoding, link.header.next_offset, link.header.next);
    }

    void insert(const PropertySet& properties) {
        const Representation following = next();
        // Only the queue manager can resolve MQCCSI_Q_MGR, and only in the descriptor.
        const bool inherits = following.ccsid <= 0;
        const Representation own{rfh2_format, inherits ? following.ccsid : utf8,
                                 following.encoding > 0 ? following.encoding : MQENC_NATIVE};
        Representation described = following;
        described.ccsid = inherits ? MQCCSI_INHERIT : following.ccsid;
        announce(own);
        append(write_rfh2(properties, own, described), own.encoding, offsetof(MQRFH2, Encoding),
               following);
    }

    Reheaded finish() { return std::move(result_); }

private:
    struct Last {
        std::size_t start;
        std::size_t next_offset;
        std::int32_t encoding;
        Representation next;
    };

    void append(ByteView header, std::int32_t encoding, std::size_t next_offset,
                const Representation& next) {
        last_ = Last{result_.front.size(), next_offset, encoding, next};
        Encoder{result_.front}.raw(header);
    }

    void announce(const Representation& next) {
        if (last_) {
            last_->next = next;
            describe_next(std::span{result_.front}.subspan(last_->start), last_->next_offset,
                          last_->encoding, next);
        } else {
            result_.representation = next;
        }
    }

    Reheaded result_;
    std::optional<Last> last_;
};

/// The headers that the queue manager and its channels look for at the very front.
bool must_lead(const Link& link) {
    static constexpr std::array leaders{Format{MQFMT_MD_EXTENSION}, Format{MQFMT_XMIT_Q_HEADER},
                                        Format{MQFMT_DEAD_LETTER_HEADER}};
    return std::ranges::count(leaders, link.own.format) > 0;
}

Reheaded with_only(const PropertySet& properties, const Representation& first, const Chain& chain) {
    ChainWriter writer{first};
    auto link = chain.begin();
    for (; link != chain.end() && must_lead(*link); ++link) {
        writer.keep_without_properties(*link);
    }
    if (link != chain.end() && link->is_rfh2() && link->folder_ccsid() == utf8) {
        Rfh2Writer header{*link};
        header.add(properties);
        writer.replace(*link++, header.finish());
    } else {
        writer.insert(properties);
    }
    for (; link != chain.end(); ++link) {
        writer.keep_without_properties(*link);
    }
    return writer.finish();
}

}  // namespace

bool may_have_properties(const Descriptor& descriptor) {
    return descriptor.group.offset == 0 && is_header(descriptor.format);
}

Outcome<PropertySet> read_properties(const Representation& first, ByteView data) {
    return read_chain(first, data).and_then(properties_in);
}

Outcome<PropertySet> read_properties(const Descriptor& descriptor, ByteView data) {
    return may_have_properties(descriptor) ? read_properties(Representation::of(descriptor), data)
                                           : PropertySet{};
}

Outcome<void> check_properties(const Representation& first, ByteView data) {
    FolderReader reader{nullptr};
    return read_chain(first, data).and_then([&](const Chain& chain) {
        return read_folders(chain, reader);
    });
}

Outcome<PropertySurvey> survey_properties(const Representation& first, ByteView data) {
    return read_chain(first, data).map([](const Chain& chain) {
        PropertySurvey survey;
        for (const Link& link : chain) {
            for (const Folder& folder : link.folders) {
                if (const auto name = property_folder_name(folder.text())) {
                    survey.folders.emplace_back(*name);
                    survey.length += folder.stored.size();
                }
            }
        }
        return survey;
    });
}

Bytes Reheaded::applied_to(ByteView data) const {
    Bytes joined;
    joined.reserve(front.size() + data.size() - rest_offset);
    Encoder output{joined};
    output.raw(front);
    output.raw(data.subspan(rest_offset));
    return joined;
}

SharedBytes Reheaded::applied_to(const SharedBytes& data) const {
    return front.empty() ? data.slice(rest_offset, data.size() - rest_offset)
                         : SharedBytes{applied_to(data.view())};
}

Outcome<Reheaded> add_properties(const Representation& first, ByteView data,
                                 const PropertySet& properties) {
    if (properties.empty()) {
        return Reheaded{.representation = first};
    }
    return read_chain(first, data).and_then([&](const Chain& chain) {
        return properties_in(chain).map([&](PropertySet all) {
            all.merge(properties);
            return with_only(all, first, chain);
        });
    });
}

Reheaded prepend_rfh2(const Representation& next, const PropertySet& properties) {
    return with_only(properties, next, {});
}

Outcome<Separated> remove_properties(const Representation& first, ByteView data) {
    return read_chain(first, data).map([&](const Chain& chain) {
        ChainWriter message{first};
        Rfh2Writer removed{lone_rfh2, {.ccsid = utf8, .encoding = MQENC_NATIVE}};
        for (const Link& link : chain) {
            message.keep_without_properties(link);
            for (const Folder& folder : link.folders) {
                if (folder.holds_properties()) {
                    removed.add(folder.text());
                }
            }
        }
        return removed.has_folders() ? Separated{message.finish(), removed.finish()}
                                     : Separated{{.representation = first}};
    });
}

Bytes write_rfh2(const PropertySet& properties, const Representation& own,
                 const Representation& next) {
    Rfh2Writer writer{own, next};
    writer.add(properties);
    return writer.finish();
}

}  // namespace quoin::message
