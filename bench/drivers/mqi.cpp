#include "bench/drivers/mqi.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "bench/drivers/workload.hpp"
#include "spec/reason.hpp"

namespace quoin::bench {
namespace {

struct Status {
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;

    void check(std::string_view verb) const {
        if (completion != MQCC_OK) {
            fail(fmt::format("{} gave reason {} ({})", verb, reason, name_of(Reason{reason})));
        }
    }
};

MQCHARV text_argument(std::string_view text) {
    return {.VSPtr = const_cast<char*>(text.data()),
            .VSLength = static_cast<MQLONG>(text.size()),
            .VSCCSID = MQCCSI_APPL};
}

}  // namespace

MqiConnection::MqiConnection(std::string_view queue_manager, bool persistent)
    : persistent_(persistent) {
    MQCHAR48 name;
    set_name(name, queue_manager);
    Status status;
    MQCNO options = {MQCNO_DEFAULT};
    options.Options = MQCNO_HANDLE_SHARE_BLOCK;
    MQCONNX(name, &options, &handle_, &status.completion, &status.reason);
    status.check("MQCONNX");
}

MqiConnection::~MqiConnection() {
    Status status;
    MQDISC(&handle_, &status.completion, &status.reason);
    status.check("MQDISC");
}

MQHOBJ MqiConnection::open(std::string_view queue, MQLONG options) const {
    MQOD object = {MQOD_DEFAULT};
    set_name(object.ObjectName, queue);
    return open(object, options);
}

MQHOBJ MqiConnection::open_topic(std::string_view topic) const {
    MQOD object = {MQOD_DEFAULT};
    object.Version = MQOD_VERSION_4;
    object.ObjectType = MQOT_TOPIC;
    object.ObjectString = text_argument(topic);
    return open(object, MQOO_OUTPUT);
}

MQHOBJ MqiConnection::subscribe(std::string_view topic) const {
    MQSD wanted = {MQSD_DEFAULT};
    wanted.Options = MQSO_CREATE | MQSO_MANAGED | MQSO_NON_DURABLE;
    wanted.ObjectString = text_argument(topic);
    MQHOBJ queue = MQHO_NONE;
    MQHOBJ subscription = MQHO_NONE;
    Status status;
    MQSUB(handle_, &wanted, &queue, &subscription, &status.completion, &status.reason);
    status.check("MQSUB");
    return queue;
}

void MqiConnection::close(MQHOBJ queue) const {
    Status status;
    MQCLOSE(handle_, &queue, MQCO_NONE, &status.completion, &status.reason);
    status.check("MQCLOSE");
}

MQHOBJ MqiConnection::open(MQOD& object, MQLONG options) const {
    MQHOBJ opened = MQHO_UNUSABLE_HOBJ;
    Status status;
    MQOPEN(handle_, &object, options, &opened, &status.completion, &status.reason);
    status.check("MQOPEN");
    return opened;
}

void MqiConnection::put(MQHOBJ queue, MQMD& descriptor, std::string_view body) const {
    descriptor.Persistence = persistent_ ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
    MQPMO options = {MQPMO_DEFAULT};
    options.Options = MQPMO_NEW_MSG_ID | (persistent_ ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT);
    Status status;
    MQPUT(handle_, queue, &descriptor, &options, static_cast<MQLONG>(body.size()),
          const_cast<char*>(body.data()), &status.completion, &status.reason);
    status.check("MQPUT");
}

std::optional<std::string_view> MqiConnection::get(MQHOBJ queue, MQMD& descriptor,
                                                   std::span<char> buffer,
                                                   std::chrono::milliseconds wait) const {
    MQGMO options = {MQGMO_DEFAULT};
    options.Options = MQGMO_WAIT | (persistent_ ? MQGMO_SYNCPOINT : MQGMO_NO_SYNCPOINT);
    options.WaitInterval = static_cast<MQLONG>(wait.count());
    MQLONG length = 0;
    Status status;
    MQGET(handle_, queue, &descriptor, &options, static_cast<MQLONG>(buffer.size()), buffer.data(),
          &length, &status.completion, &status.reason);
    if (status.reason == MQRC_NO_MSG_AVAILABLE) {
        return std::nullopt;
    }
    status.check("MQGET");
    if ((descriptor.Persistence == MQPER_PERSISTENT) != persistent_) {
        fail("a message's persistence changed");
    }
    return std::string_view(buffer.data(), static_cast<std::size_t>(length));
}

void MqiConnection::commit() const {
    if (persistent_) {
        Status status;
        MQCMIT(handle_, &status.completion, &status.reason);
        status.check("MQCMIT");
    }
}

void set_name(std::span<char> field, std::string_view name) {
    std::ranges::fill(field, ' ');
    name.copy(field.data(), field.size());
}

}  // namespace quoin::bench
