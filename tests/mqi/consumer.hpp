// A callback of MQCB that keeps what it is told, and runs whatever a test adds.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {

inline constexpr MQLONG control_calls =
    MQCBDO_REGISTER_CALL | MQCBDO_START_CALL | MQCBDO_STOP_CALL | MQCBDO_DEREGISTER_CALL;

inline MQLONG control(const Application& app, MQLONG operation, MQLONG options = MQCTLO_NONE,
                      void* area = nullptr) {
    MQCTLO how{MQCTLO_DEFAULT};
    how.Options = options;
    how.ConnectionArea = area;
    MQLONG completion = -1;
    MQLONG reason = -1;
    MQCTL(app.connection, operation, &how, &completion, &reason);
    return reason;
}

struct Heard {
    MQCBC context;
    MQMD descriptor;
    MQGMO options;
    std::string data;
    std::thread::id thread;

    [[nodiscard]] bool is_message() const {
        return context.CallType == MQCBCT_MSG_REMOVED || context.CallType == MQCBCT_MSG_NOT_REMOVED;
    }
};

class Consumer {
public:
    /// With MQHO_NONE it is the event handler.
    Consumer(Application& app, MQHOBJ handle, MQLONG get_options = MQGMO_NONE, MQLONG wait = 0)
        : app_(app), handle_(handle) {
        description.CallbackType =
            handle == MQHO_NONE ? MQCBT_EVENT_HANDLER : MQCBT_MESSAGE_CONSUMER;
        description.CallbackFunction = reinterpret_cast<MQPTR>(&Consumer::receive);
        description.CallbackArea = this;
        options.Version = MQGMO_VERSION_4;
        options.Options = get_options;
        options.WaitInterval = wait;
    }

    ~Consumer() {
        control(app_, MQOP_STOP);
        manage(MQOP_DEREGISTER);
    }

    Consumer(const Consumer&) = delete;
    Consumer& operator=(const Consumer&) = delete;

    MQLONG manage(MQLONG operation = MQOP_REGISTER) {
        MQLONG completion = -1;
        MQLONG reason = -1;
        MQCB(app_.connection, operation, &description, handle_, &descriptor, &options, &completion,
             &reason);
        return reason;
    }

    /// Registers it, to stop the connection when it has had so many messages and events.
    void stop_after(int count) {
        then = [this, count](const Heard&) mutable {
            if (--count == 0) {
                EXPECT_EQ(control(app_, MQOP_STOP), MQRC_NONE);
            }
        };
        EXPECT_EQ(manage(), MQRC_NONE);
    }

    /// A word for each call: a message's data, the name of a control call, and any reason.
    [[nodiscard]] std::string story() const {
        static constexpr std::array names{"", "start", "stop", "register", "deregister"};
        const std::scoped_lock lock{mutex_};
        std::string words;
        for (const Heard& call : heard) {
            const MQCBC& context = call.context;
            words += words.empty() ? "" : " ";
            words += context.CallType < std::ssize(names) ? names.at(context.CallType) : call.data;
            words += context.Reason == MQRC_NONE ? "" : "#" + std::to_string(context.Reason);
        }
        return words;
    }

    void await(const std::string& part) const {
        wait_until([&] { return story().find(part) != std::string::npos; });
    }

    MQCBD description{MQCBD_DEFAULT};
    MQMD descriptor = new_descriptor();
    MQGMO options{MQGMO_DEFAULT};
    /// Runs for each message and event.
    std::function<void(const Heard&)> then;
    /// Its answer to MQRC_RECONNECTING.
    std::optional<MQLONG> reconnect_delay;
    /// To be read only while the connection is not started.
    std::vector<Heard> heard;

private:
    static void receive(MQHCONN /*connection*/, MQMD* descriptor, MQGMO* options, char* buffer,
                        MQCBC* context) {
        auto& self = *static_cast<Consumer*>(context->CallbackArea);
        std::unique_lock lock{self.mutex_};
        const Heard& call = self.heard.emplace_back(
            *context, descriptor != nullptr ? *descriptor : MQMD{},
            options != nullptr ? *options : MQGMO{},
            buffer != nullptr ? std::string(buffer, options->ReturnedLength) : "",
            std::this_thread::get_id());
        lock.unlock();
        context->ReconnectDelay = self.reconnect_delay.value_or(context->ReconnectDelay);
        if (self.then && context->CallType >= MQCBCT_EVENT_CALL) {
            self.then(call);
        }
    }

    Application& app_;
    MQHOBJ handle_;
    mutable std::mutex mutex_;
};

}  // namespace quoin::mqi_test
