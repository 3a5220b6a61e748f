#include "kit/calls.hpp"

#include <algorithm>
#include <limits>
#include <new>

#include "base/names.hpp"
#include "base/result.hpp"

namespace quoin::kit {
namespace {

constexpr MQLONG largest = std::numeric_limits<MQLONG>::max();

std::string describe(const std::string& action, MQLONG reason) {
    return "cannot " + action + ": " + std::to_string(reason) + ' ' +
           std::string{name_of(static_cast<Reason>(reason))};
}

/// Room for a get. Text that outgrows its buffer arrives unconverted, and by then it is too late to
/// ask again. So the buffer is vast, which costs only addresses until a message fills it.
class Buffer {
public:
    /// The most by which conversion to UTF-8 lengthens text.
    static constexpr std::size_t growth = 3;
    static constexpr std::size_t usual_size = growth * 100 * 1024 * 1024;

    char* reserve(std::size_t size) {
        if (size > size_) {
            try {
                bytes_ = std::make_unique_for_overwrite<char[]>(size);
            } catch (const std::bad_alloc&) {
                throw Error{"reserve " + std::to_string(size) + " bytes of address space for a get",
                            MQRC_STORAGE_NOT_AVAILABLE};
            }
            size_ = size;
        }
        return bytes_.get();
    }

    std::string take(std::size_t length) {
        constexpr std::size_t most_kept = 4 * 1024 * 1024;
        std::string text{bytes_.get(), length};
        if (length > most_kept) {
            *this = {};
        }
        return text;
    }

private:
    std::unique_ptr<char[]> bytes_;
    std::size_t size_ = 0;
};

}  // namespace

MQLONG length_of(const Message& message) {
    if (message.body.size() > std::size_t{largest}) {
        throw Error{"put a message of 2 GiB or more", MQRC_DATA_LENGTH_ERROR};
    }
    return static_cast<MQLONG>(message.body.size());
}

void* buffer_of(const Message& message) {
    return const_cast<char*>(message.body.data());
}

Error::Error(const std::string& action, MQLONG reason)
    : std::runtime_error(describe(action, reason)), reason_(reason) {}

MQMD text_descriptor() noexcept {
    constexpr MQLONG utf8 = 1208;
    MQMD descriptor = {MQMD_DEFAULT};
    descriptor.Version = MQMD_VERSION_2;
    descriptor.CodedCharSetId = utf8;
    pad_into(descriptor.Format, MQFMT_STRING);
    return descriptor;
}

std::string text_in(std::span<const char> field) {
    return std::string{unpadded({field.data(), field.size()})};
}

MQOD queue_object(const std::string& name) {
    if (name.size() > MQ_Q_NAME_LENGTH) {
        throw Error{"use a queue name of more than 48 characters", MQRC_UNKNOWN_OBJECT_NAME};
    }
    MQOD object = {MQOD_DEFAULT};
    object.Version = MQOD_VERSION_3;
    pad_into(object.ObjectName, name);
    return object;
}

MQPMO put_options(MQLONG options) {
    MQPMO structure = {MQPMO_DEFAULT};
    structure.Options = options | MQPMO_SYNC_RESPONSE | MQPMO_FAIL_IF_QUIESCING;
    return structure;
}

MQGMO get_options(MQLONG syncpoint, Wait wait) {
    MQGMO options = {MQGMO_DEFAULT};
    options.Version = MQGMO_VERSION_4;
    options.Options = syncpoint | (wait > Wait::zero() ? MQGMO_WAIT : MQGMO_NO_WAIT) |
                      MQGMO_COMPLETE_MSG | MQGMO_CONVERT | MQGMO_FAIL_IF_QUIESCING;
    options.MatchOptions = MQMO_NONE;
    options.WaitInterval = wait.count() > largest
                               ? MQWI_UNLIMITED
                               : static_cast<MQLONG>(std::max(wait, Wait::zero()).count());
    return options;
}

void put_one(MQHCONN connection, MQOD object, const Message& message, MQPMO options) {
    MQMD descriptor = message.descriptor;
    Status status;
    MQPUT1(connection, &object, &descriptor, &options, length_of(message), buffer_of(message),
           &status.completion, &status.reason);
    status.check("put to", text_in(object.ObjectName));
}

namespace detail {

Link::Link(const std::string& queue_manager, MQLONG binding) {
    MQCHAR48 name{};
    if (queue_manager.size() > sizeof name) {
        throw Error{"use a queue manager name of more than 48 characters", MQRC_Q_MGR_NAME_ERROR};
    }
    pad_into(name, queue_manager);
    // Without sharing, a thread's second connect would return its first, unit of work and all.
    // And a caller must see that its connection was lost, whatever a configuration file says: it
    // has work of its own to undo, and may need to find out whether a commit took effect.
    MQCNO options = {MQCNO_DEFAULT};
    options.Options = binding | MQCNO_HANDLE_SHARE_BLOCK | MQCNO_RECONNECT_DISABLED;
    Status status;
    MQCONNX(name, &options, &handle, &status.completion, &status.reason);
    status.check("connect to", queue_manager.empty() ? "the default queue manager" : queue_manager);
}

Link::~Link() {
    Status ignored;
    MQBACK(handle, &ignored.completion, &ignored.reason);  // MQDISC alone would commit.
    MQDISC(&handle, &ignored.completion, &ignored.reason);
}

Object::Object(MQHCONN connection, MQOD object, MQLONG options) : connection_(connection) {
    const std::string queue = text_in(object.ObjectName);
    Status status;
    MQOPEN(connection, &object, options | MQOO_FAIL_IF_QUIESCING, &handle_, &status.completion,
           &status.reason);
    status.check("open", queue);
    name_ = text_in(object.ObjectName);
    resolved_name_ = text_in(object.ResolvedQName);
}

Object::~Object() {
    close(MQCO_NONE);
}

void Object::close(MQLONG options) {
    if (handle_ != MQHO_UNUSABLE_HOBJ) {
        Status ignored;
        MQCLOSE(connection_, &handle_, options, &ignored.completion, &ignored.reason);
    }
}

MessageId Object::put(const Message& message, MQPMO options) const {
    MQMD descriptor = message.descriptor;
    Status status;
    MQPUT(connection_, handle_, &descriptor, &options, length_of(message), buffer_of(message),
          &status.completion, &status.reason);
    status.check("put to", name_);
    return array_of(descriptor.MsgId);
}

std::optional<Message> Object::get(const MQGMO& options, const MQMD& pattern) const {
    return get_by(options, pattern, [this](QUOIN_CALL& call) {
        MQGET(connection_, handle_, call.MsgDesc, call.Options, call.BufferLength, call.Buffer,
              &call.DataLength, &call.CompCode, &call.Reason);
    });
}

std::optional<Message> Object::get_by(const MQGMO& options, const MQMD& pattern,
                                      const std::function<void(QUOIN_CALL&)>& make) const {
    thread_local Buffer buffer;
    for (std::size_t room = Buffer::usual_size;;) {
        char* const bytes = buffer.reserve(room);
        Message message{{}, pattern};
        MQGMO answered = options;
        QUOIN_CALL call{QUOIN_GET,
                        handle_,
                        nullptr,
                        &message.descriptor,
                        &answered,
                        bytes,
                        static_cast<MQLONG>(room)};
        make(call);
        const Status status{call.CompCode, call.Reason};
        const MQLONG length = call.DataLength;
        if (status.reason == MQRC_NO_MSG_AVAILABLE) {
            return std::nullopt;
        }
        if (status.reason != MQRC_TRUNCATED_MSG_FAILED) {
            status.check("get from", name_);
            message.body = buffer.take(static_cast<std::size_t>(length));
            message.token = array_of(answered.MsgToken);
            return message;
        }
        room = std::min(Buffer::growth * static_cast<std::size_t>(length), std::size_t{largest});
    }
}

MQLONG Object::inquire(MQLONG selector) const {
    MQLONG value = 0;
    Status status;
    MQINQ(connection_, handle_, 1, &selector, 1, &value, 0, nullptr, &status.completion,
          &status.reason);
    status.check("inquire about", name_);
    return value;
}

std::string Object::inquire_name(MQLONG selector) const {
    MQCHAR48 value{};
    Status status;
    MQINQ(connection_, handle_, 1, &selector, 0, nullptr, sizeof value, value, &status.completion,
          &status.reason);
    status.check("inquire about", name_);
    return text_in(value);
}

void Object::set(MQLONG selector, MQLONG value) const {
    Status status;
    MQSET(connection_, handle_, 1, &selector, 1, &value, 0, nullptr, &status.completion,
          &status.reason);
    status.check("set an attribute of", name_);
}

}  // namespace detail
}  // namespace quoin::kit
