#include "client/properties/calls.hpp"

#include <bit>
#include <cstring>

#include "client/properties/message_handle.hpp"
#include "client/properties/structures.hpp"
#include "message/rfh2.hpp"

namespace quoin::client {
namespace {

using message::Property;
using message::PropertySet;
using message::Representation;

Verdict verdict_of(const Outcome<void>& outcome) {
    return outcome ? Verdict{} : failure_of(outcome);
}

Verdict as_warning(Verdict verdict) {
    verdict.completion = MQCC_WARNING;
    return verdict;
}

/// The structure may have at most one of `alternatives`, and any of `independent`.
template <typename Structure>
Outcome<Versioned<Structure>> read_options(void* given, MQLONG alternatives,
                                           MQLONG independent = 0) {
    auto options = Versioned<Structure>::read(given);
    if (options && ((options->Options & ~(alternatives | independent)) != 0 ||
                    std::popcount(static_cast<MQULONG>(options->Options & alternatives)) > 1)) {
        return refuse(Reason::options_error, "the " + std::string{Traits<Structure>::name} +
                                                 " has options that are unknown, or that conflict");
    }
    return options;
}

Outcome<std::string> read_name(void* given) {
    MQCHARV name{};
    if (given != nullptr) {
        std::memcpy(&name, given, sizeof name);
    }
    if (name.VSPtr == nullptr && name.VSOffset == 0) {
        return refuse(Reason::property_name_error, "the name has no pointer or offset");
    }
    const char* start = name.VSPtr != nullptr ? static_cast<const char*>(name.VSPtr)
                                              : static_cast<const char*>(given) + name.VSOffset;
    const CharacterSet set{name.VSCCSID, MQENC_NATIVE};
    const std::size_t length = name.VSLength == MQVS_NULL_TERMINATED
                                   ? set.up_to_terminator(start).size()
                                   : static_cast<std::size_t>(name.VSLength);
    const auto fits = [](std::size_t size) {
        return size > 0 && size <= MQ_MAX_PROPERTY_NAME_LENGTH;
    };
    std::optional<std::string> text = fits(length) ? set.to_utf8({start, length}) : "";
    if (!text) {
        return refuse(Reason::source_ccsid_error,
                      "the name cannot be read in CCSID " + std::to_string(set.ccsid()));
    }
    if (!fits(text->size())) {
        return refuse(Reason::property_name_length_err, "a name has from 1 to 4095 bytes");
    }
    return std::move(*text);
}

Outcome<message::PropertyDescriptor> read_descriptor(void* given) {
    using message::PropertyDescriptor;
    return Versioned<MQPD>::read(given).and_then([](const MQPD& it) -> Outcome<PropertyDescriptor> {
        const bool is_support = it.Support == MQPD_SUPPORT_OPTIONAL ||
                                it.Support == MQPD_SUPPORT_REQUIRED ||
                                it.Support == MQPD_SUPPORT_REQUIRED_IF_LOCAL;
        if (it.Options != MQPD_NONE || !is_support || (it.Context & ~MQPD_USER_CONTEXT) != 0 ||
            (it.CopyOptions & ~(MQCOPY_DEFAULT | MQCOPY_REPLY | MQCOPY_ALL)) != 0) {
            return refuse(Reason::pd_error,
                          "the MQPD's Options, Support, Context or CopyOptions is not valid");
        }
        return PropertyDescriptor{it.Support, it.Context, it.CopyOptions};
    });
}

Outcome<MutableByteView> read_buffer(const Array<void>& buffer, const MQLONG* length) {
    if (buffer.size < 0) {
        return refuse(Reason::buffer_length_error, "the buffer's length is negative");
    }
    if (buffer.size > 0 && buffer.start == nullptr) {
        return refuse(Reason::buffer_error, "the buffer has a length, but is a null pointer");
    }
    if (length == nullptr) {
        return refuse(Reason::data_length_error, "the place for DataLength is a null pointer");
    }
    return MutableByteView{static_cast<std::byte*>(buffer.start),
                           static_cast<std::size_t>(buffer.size)};
}

/// Copies as much as fits, and reports the whole length.
Outcome<void> hand_over(ByteView bytes, MutableByteView buffer, MQLONG& length, Reason too_big) {
    length = static_cast<MQLONG>(bytes.size());
    copy_bytes(bytes.first(std::min(bytes.size(), buffer.size())), buffer);
    if (bytes.size() > buffer.size()) {
        return refuse(too_big, "the buffer has " + std::to_string(buffer.size()) +
                                   " bytes, and needs " + std::to_string(bytes.size()));
    }
    return {};
}

std::size_t room_in(const MQCHARV& string) {
    return static_cast<std::size_t>(std::max(string.VSBufSize, 0));
}

/// Gives one property to an MQINQMP. It fills in all that it can, so that one retry is enough.
class Answer {
public:
    Answer(Versioned<MQIMPO>& options, const ValuePlace& place, MutableByteView buffer)
        : options_(options), place_(place), buffer_(buffer) {}

    Verdict give(const Property& property) {
        const MQLONG wanted = has(MQIMPO_CONVERT_TYPE) ? *place_.type : MQTYPE_AS_SET;
        const Outcome<message::PropertyValue> value = convert_type(property.value, wanted);
        const Outcome<void> named = give_name(message::short_name(property.name));
        *place_.type = message::type_of(value ? *value : property.value);
        const Outcome<void> given = value.and_then([&](const auto& it) { return give_value(it); });
        options_.write_back();
        if (!named || !given) {
            return failure_of(named ? given : named);
        }
        return warning_ == Reason::none ? Verdict{} : as_warning(refuse(warning_));
    }

private:
    [[nodiscard]] bool has(MQLONG option) const { return (options_.Options & option) != 0; }

    /// Sets `ccsid` to that of the result, which is UTF-8 unless another is wanted and will do.
    std::string text_for(std::string_view text, MQLONG& ccsid, Reason not_converted) {
        const CharacterSet set{has(MQIMPO_CONVERT_VALUE) ? ccsid : utf8_ccsid,
                               options_.RequestedEncoding};
        std::optional<std::string> converted = set.from_utf8(text);
        ccsid = converted ? set.ccsid() : utf8_ccsid;
        warning_ = converted ? warning_ : not_converted;
        return converted ? std::move(*converted) : std::string{text};
    }

    Outcome<void> give_name(std::string_view name) {
        MQCHARV& returned = options_.ReturnedName;
        auto* start = static_cast<std::byte*>(options_.follow(returned));
        if (start == nullptr) {
            returned.VSLength = static_cast<MQLONG>(name.size());
            return {};
        }
        const std::string text = text_for(name, returned.VSCCSID, Reason::prop_name_not_converted);
        return hand_over(bytes_of(text), {start, room_in(returned)}, returned.VSLength,
                         Reason::property_name_too_big);
    }

    Outcome<void> give_value(const message::PropertyValue& value) {
        options_.ReturnedEncoding =
            has(MQIMPO_CONVERT_VALUE) ? options_.RequestedEncoding : MQENC_NATIVE;
        std::string bytes = bytes_of_value(value, options_.ReturnedEncoding);
        if (std::holds_alternative<std::string>(value)) {
            options_.ReturnedCCSID = options_.RequestedCCSID;
            bytes = text_for(bytes, options_.ReturnedCCSID, Reason::prop_value_not_converted);
        }
        if (has(MQIMPO_QUERY_LENGTH)) {
            *place_.length = static_cast<MQLONG>(bytes.size());
            return {};
        }
        return hand_over(bytes_of(bytes), buffer_, *place_.length, Reason::property_value_too_big);
    }

    Versioned<MQIMPO>& options_;
    const ValuePlace& place_;
    MutableByteView buffer_;
    Reason warning_ = Reason::none;
};

Representation representation_in(const MQMD& descriptor) {
    return {message::Format{text_in(descriptor.Format)}, descriptor.CodedCharSetId,
            descriptor.Encoding};
}

void describe(Versioned<MQMD>& descriptor, const Representation& representation) {
    pad_into(descriptor.Format, representation.format.view());
    descriptor.CodedCharSetId = representation.ccsid;
    descriptor.Encoding = representation.encoding;
    descriptor.write_back();
}

}  // namespace

Verdict create_message_handle(MessageHandleTable& table, void* options, MQHMSG* number) {
    if (number == nullptr) {
        return refuse(Reason::hmsg_error, "the place for the handle is a null pointer");
    }
    *number = MQHM_UNUSABLE_HMSG;
    return verdict_of(read_options<MQCMHO>(options, MQCMHO_VALIDATE | MQCMHO_NO_VALIDATION)
                          .map([&](const MQCMHO& given) {
                              *number = table.create(given.Options != MQCMHO_NO_VALIDATION);
                          }));
}

Verdict delete_message_handle(MessageHandleTable& table, MQHMSG* number, void* options) {
    if (number == nullptr) {
        return refuse(Reason::hmsg_error, "the handle is a null pointer");
    }
    return verdict_of(read_options<MQDMHO>(options, 0)
                          .and_then([&](const MQDMHO&) { return table.erase(*number); })
                          .map([&] { *number = MQHM_UNUSABLE_HMSG; }));
}

Verdict set_property(MessageHandle& handle, const PropertyArguments& property,
                     const GivenValue& value) {
    const auto options = read_options<MQSMPO>(
        property.options, MQSMPO_SET_PROP_UNDER_CURSOR | MQSMPO_SET_PROP_BEFORE_CURSOR |
                              MQSMPO_SET_PROP_AFTER_CURSOR | MQSMPO_APPEND_PROPERTY);
    const auto name = options.and_then([&](auto&) { return read_name(property.name); });
    const auto descriptor =
        name.and_then([&](auto&) { return read_descriptor(property.descriptor); });
    auto read = descriptor.and_then(
        [&](auto&) { return read_value(value, options->ValueCCSID, options->ValueEncoding); });
    return read ? verdict_of(handle.set(*name, std::move(*read), *descriptor, options->Options))
                : failure_of(read);
}

Verdict inquire_property(MessageHandle& handle, const PropertyArguments& property,
                         const ValuePlace& place) {
    constexpr MQLONG movements = MQIMPO_INQ_NEXT | MQIMPO_INQ_PROP_UNDER_CURSOR;
    if (place.type == nullptr) {
        return refuse(Reason::property_type_error, "the place for Type is a null pointer");
    }
    auto options =
        read_options<MQIMPO>(property.options, movements,
                             MQIMPO_CONVERT_TYPE | MQIMPO_CONVERT_VALUE | MQIMPO_QUERY_LENGTH);
    const auto buffer =
        options.and_then([&](auto&) { return read_buffer(place.buffer, place.length); });
    if (!buffer) {
        return failure_of(buffer);
    }
    const std::size_t room = buffer->size() + room_in(options->ReturnedName);
    const auto found = read_name(property.name)
                           .and_then(NamePattern::parse)
                           .and_then([&](const NamePattern& pattern) {
                               return handle.inquire(pattern, options->Options & movements, room);
                           });
    if (!found) {
        return failure_of(found);
    }
    // It is only output, and so need not have been initialised.
    if (property.descriptor != nullptr) {
        MQPD descriptor{MQPD_DEFAULT};
        descriptor.Support = found->descriptor.support;
        descriptor.Context = found->descriptor.context;
        descriptor.CopyOptions = found->descriptor.copy_options;
        std::memcpy(property.descriptor, &descriptor, sizeof descriptor);
    }
    Verdict verdict = Answer{*options, place, *buffer}.give(*found);
    if (handle.cursor && (verdict.reason == Reason::property_value_too_big ||
                          verdict.reason == Reason::property_name_too_big)) {
        handle.cursor->refused_room = room;
    }
    return verdict;
}

Verdict delete_property(MessageHandle& handle, void* options, void* name) {
    const auto given = read_options<MQDMPO>(options, MQDMPO_DEL_PROP_UNDER_CURSOR);
    const Verdict verdict = verdict_of(
        given.and_then([&](auto&) { return read_name(name); }).and_then([&](const auto& text) {
            return handle.erase(text, given->Options == MQDMPO_DEL_PROP_UNDER_CURSOR);
        }));
    return verdict.reason == Reason::property_not_available ? as_warning(verdict) : verdict;
}

Verdict handle_to_buffer(MessageHandle& handle, void* name, const MessageArguments& message,
                         MQLONG* length) {
    const auto options = read_options<MQMHBO>(
        message.options, 0, MQMHBO_PROPERTIES_IN_MQRFH2 | MQMHBO_DELETE_PROPERTIES);
    auto descriptor =
        options.and_then([&](auto&) { return Versioned<MQMD>::read(message.descriptor); });
    const auto buffer =
        descriptor.and_then([&](auto&) { return read_buffer(message.buffer, length); });
    const auto pattern =
        buffer.and_then([&](auto&) { return read_name(name); }).and_then(NamePattern::parse);
    if (!pattern) {
        return failure_of(pattern);
    }
    PropertySet chosen = handle.properties;
    std::erase_if(chosen.items(), [&](const Property& it) { return !pattern->matches(it.name); });
    *length = 0;
    if (chosen.empty()) {
        return refuse(Reason::property_not_available);
    }
    const message::Reheaded header = message::prepend_rfh2(representation_in(*descriptor), chosen);
    return verdict_of(
        hand_over(header.front, *buffer, *length, Reason::property_value_too_big).map([&] {
            describe(*descriptor, header.representation);
            if ((options->Options & MQMHBO_DELETE_PROPERTIES) != 0) {
                handle.erase(*pattern);
            }
        }));
}

Verdict buffer_to_handle(MessageHandle& handle, const MessageArguments& message, MQLONG* length) {
    const auto options = read_options<MQBMHO>(message.options, MQBMHO_DELETE_PROPERTIES);
    auto descriptor =
        options.and_then([&](auto&) { return Versioned<MQMD>::read(message.descriptor); });
    const auto buffer =
        descriptor.and_then([&](auto&) { return read_buffer(message.buffer, length); });
    const auto properties = buffer.and_then([&](ByteView data) {
        return message::read_properties(representation_in(*descriptor), data);
    });
    if (!properties) {
        return failure_of(properties);
    }
    handle.properties.merge(*properties);
    handle.cursor.reset();
    *length = message.buffer.size;
    if (options->Options != MQBMHO_DELETE_PROPERTIES) {
        return {};
    }
    return verdict_of(message::remove_properties(representation_in(*descriptor), *buffer)
                          .map([&](const message::Separated& parts) {
                              const Bytes rest = parts.message.applied_to(*buffer);
                              copy_bytes(rest, *buffer);
                              *length = static_cast<MQLONG>(rest.size());
                              describe(*descriptor, parts.message.representation);
                          }));
}

}  // namespace quoin::client
