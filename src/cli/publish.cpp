// `quoin publish`: publishes messages on a topic.
#include "base/names.hpp"
#include "cli/messaging/sending.hpp"
#include "cli/messaging/topic.hpp"
#include "cli/subcommands.hpp"

namespace quoin::cli {
namespace {

class Publish final : public Sender {
public:
    Publish() : Sender("publish") {}

    Usage usage() override {
        std::vector<Option> options = declare({"TOPIC",
                                               &topic_.string,
                                               "The topic string, such as prices/tea",
                                               {},
                                               Presence::required});
        options.push_back(topic_.object_option());
        options.push_back({"-r,--retain", &retains_, "Keep it for those who subscribe later"});
        return {.name = "publish",
                .summary = "Publish messages on a topic",
                .options = std::move(options),
                .details = R"(With no TEXT, file or size, each line of standard input is a message.

Examples:
  quoin publish prices/tea 4.20 --retain
  quoin publish orders/new --file order.xml --property region=EU

Exit codes: 0 done, even with no subscriber; 1 failed; 2 bad command line.)"};
    }

private:
    [[nodiscard]] Result<void> check_target() const override { return topic_.check(); }

    [[nodiscard]] Result<OpenObject> open(const Session& session) const override {
        MQOD object = {MQOD_DEFAULT};
        object.Version = MQOD_VERSION_4;
        object.ObjectType = MQOT_TOPIC;
        object.ObjectString = variable_text(topic_.string);
        pad_into(object.ObjectName, topic_.object.value_or(""));
        const auto handle = session.open(object, MQOO_OUTPUT);
        if (!handle) {
            return cannot("open " + topic_.spelling(), handle.error());
        }
        return OpenObject{session.handle(), *handle, topic_.spelling()};
    }

    [[nodiscard]] MQLONG put_options() const override {
        return retains_ ? MQPMO_RETAIN : MQPMO_NONE;
    }

    TopicName topic_;
    bool retains_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> make_publish() {
    return std::make_unique<Publish>();
}

}  // namespace quoin::cli
