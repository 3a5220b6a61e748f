// `quoin subscribe`: prints what is published on a topic.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/names.hpp"
#include "cli/messaging/receiving.hpp"
#include "cli/messaging/topic.hpp"
#include "cli/subcommands.hpp"

namespace quoin::cli {
namespace {

struct Subscription {
    OpenObject itself;
    /// Where its publications arrive.
    OpenObject queue;
    /// With any topic object's part.
    std::string topic_string;
};

/// A string that goes to the queue manager, which may send another back.
class ExchangedText {
public:
    ExchangedText(MQCHARV& field, std::string text) : field_(field), buffer_(std::move(text)) {
        const auto length = static_cast<MQLONG>(buffer_.size());
        buffer_.resize(std::max<std::size_t>(buffer_.size(), MQ_TOPIC_STR_LENGTH));
        field = variable_text(buffer_);
        field.VSBufSize = std::exchange(field.VSLength, length);
    }
    ExchangedText(const ExchangedText&) = delete;
    ExchangedText& operator=(const ExchangedText&) = delete;

    [[nodiscard]] std::string text() const { return buffer_.substr(0, field_.VSLength); }

private:
    const MQCHARV& field_;
    std::string buffer_;
};

class Subscribe final : public Subcommand {
public:
    Usage usage() override {
        std::vector<Option> options{
            {"TOPIC", &topic_.string, "The topic string; + stands for one level and # for any"},
            manager_option(destination_),
            topic_.object_option(),
            selector_option(selector_),
            {"--new-only", &new_only_, "Leave out the retained publications"},
            {"--durable", &name_, "Make or resume the subscription of this name", "NAME"},
            {"--register", &registers_only_, "Only make the durable subscription"},
            {"--unsubscribe", &unsubscribes_, "Remove it, and what it has not received"},
            {"-n,--count", Number{&count_, 1, INT64_MAX}, "End after this many messages", "N"},
            wait_option(wait_seconds_),
            {"-t,--topics", &printing_.show_topic, "Print its topic and a tab before each body"},
            {"-q,--quiet", &quiet_, "Do not say when the subscription is in place"},
        };
        printing_.declare(options);
        return {.name = "subscribe",
                .summary = "Print what is published on a topic",
                .options = std::move(options),
                .details = R"(Without --count or --wait it runs until it is interrupted.
A durable subscription collects publications meanwhile, and is resumed by its name alone.

Examples:
  quoin subscribe 'prices/#' --topics
  quoin subscribe 'orders/+' --durable audit --selector 'total > 1000' --register
  quoin subscribe --durable audit --wait 0

Exit codes: 0 done, 1 failed, 2 bad command line, 3 fewer messages than --count.)"};
    }

    int run() override {
        if (const auto checked = check(); !checked) {
            return complain("subscribe", checked.error(), exit_misused);
        }
        const auto exit_code =
            MessagePrinter::open(printing_).and_then([&](MessagePrinter printer) {
                return connect(destination_).and_then([&](const Session& session) {
                    return subscribe(session).and_then([&](Subscription subscription) {
                        return use(session, subscription, printer);
                    });
                });
            });
        return exit_code ? *exit_code : complain("subscribe", exit_code.error());
    }

private:
    [[nodiscard]] bool names_topic() const { return !topic_.string.empty() || topic_.object; }

    [[nodiscard]] Result<void> check() const {
        if ((registers_only_ || unsubscribes_) && (!name_ || registers_only_ == unsubscribes_)) {
            return fail("--register and --unsubscribe need --durable, and exclude each other");
        }
        if (name_ && name_->empty()) {
            return fail("--durable needs a name");
        }
        return (name_ && !names_topic() ? Result<void>{} : topic_.check())
            .and_then([&] { return check_selector(selector_); })
            .and_then([&] { return printing_.check(count_.value_or(1) > 1); });
    }

    Result<Subscription> subscribe(const Session& session) const {
        MQSD wanted = {MQSD_DEFAULT};
        wanted.Options = MQSO_MANAGED | MQSO_FAIL_IF_QUIESCING |
                         (names_topic() && !unsubscribes_ ? MQSO_CREATE : 0) |
                         (name_ ? MQSO_DURABLE | MQSO_RESUME : 0) |
                         (new_only_ ? MQSO_NEW_PUBLICATIONS_ONLY : 0);
        pad_into(wanted.ObjectName, topic_.object.value_or(""));
        const ExchangedText name{wanted.SubName, name_.value_or("")};
        const ExchangedText string{wanted.ObjectString, topic_.string};
        const ExchangedText selector{wanted.SelectionString, selector_.value_or("")};
        const ExchangedText resolved{wanted.ResObjectString, ""};
        const std::string source = name_ ? "subscription " + *name_ : topic_.spelling();
        OpenObject queue{session.handle(), MQHO_NONE, source};
        OpenObject itself = queue;
        if (const auto made = call(MQSUB, session.handle(), &wanted, &queue.handle, &itself.handle);
            !made) {
            return cannot("open " + source, made.error());
        }
        // One that is resumed keeps what it was made with, whatever is asked for now.
        const bool is_other_topic =
            string.text() != topic_.string ||
            (topic_.object && *topic_.object != unpadded({wanted.ObjectName, sizeof(MQCHAR48)}));
        if ((names_topic() && is_other_topic) || (selector_ && selector.text() != *selector_)) {
            return fail(
                fmt::format("{} exists, for topic '{}' and selector '{}'; resume it by its "
                            "name alone, or remove it with --unsubscribe",
                            source, resolved.text(), selector.text()));
        }
        return Subscription{itself, queue, resolved.text()};
    }

    Result<int> use(const Session& session, Subscription& subscription,
                    MessagePrinter& printer) const {
        if (unsubscribes_) {
            const auto removed = subscription.itself.close(MQCO_REMOVE_SUB);
            return removed ? Result<int>{0} : cannot("remove " + *name_, removed.error());
        }
        if (!quiet_) {  // For a script that must not publish too early.
            fmt::print(stderr, "Subscribed to '{}'.\n", escaped(subscription.topic_string));
        }
        if (registers_only_) {
            return 0;
        }
        MessageReader reader{subscription.queue, MQGMO_SYNCPOINT | MQGMO_PROPERTIES_FORCE_MQRFH2,
                             wait_interval(wait_seconds_, MQWI_UNLIMITED)};
        const std::optional<std::int64_t> wanted = printing_.file ? 1 : count_;
        return receive(session, reader, Reading::get_under_syncpoint, printer,
                       wanted.value_or(INT64_MAX))
            .map([&](std::int64_t received) {
                return received < wanted.value_or(0)
                           ? complain_of_too_few("subscribe", received, subscription.topic_string)
                           : 0;
            });
    }

    Destination destination_;
    TopicName topic_;
    std::optional<std::string> selector_;
    bool new_only_ = false;
    std::optional<std::string> name_;
    bool registers_only_ = false;
    bool unsubscribes_ = false;
    std::optional<std::int64_t> count_;
    std::optional<std::int64_t> wait_seconds_;
    bool quiet_ = false;
    PrintOptions printing_;
};

}  // namespace

std::unique_ptr<Subcommand> make_subscribe() {
    return std::make_unique<Subscribe>();
}

}  // namespace quoin::cli
