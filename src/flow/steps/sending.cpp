// The steps put, publish and reply.

#include "base/names.hpp"
#include "flow/addressing.hpp"
#include "flow/steps/destination.hpp"
#include "flow/steps/kinds.hpp"
#include "flow/web/content.hpp"

namespace quoin::flow {
namespace {

class Putting final : public Step {
public:
    explicit Putting(Destination destination) : destination_(std::move(destination)) {}

    const Step* run(Job& job) const override {
        job.effects.emplace_back(destination_.address(job.message, job));
        return next;
    }

private:
    Destination destination_;
};

class Publishing final : public Step {
public:
    Publishing(const Yaml& value, const Builder& builder) {
        const Fields fields = long_form(value, {"topic", "retain", "jms"});
        const Yaml& topic = main_option(value, fields, "topic");
        if (topic.text().empty()) {
            topic.reject("the topic is empty");
        }
        topic_ = builder.read_template(topic);
        is_retained_ = read_flag(fields, "retain").value_or(false);
        for_jms_ = read_flag(fields, "jms");
        builder.flow().needs_queue_manager = true;
    }

    const Step* run(Job& job) const override {
        Publication publication{topic_.fill(job), job.message, is_retained_, topic_.is_constant()};
        drop_confirmations(publication.message, job.original);
        address_to(publication.message, "topic://" + publication.topic, for_jms_);
        job.effects.emplace_back(std::move(publication));
        return next;
    }

private:
    Template topic_;
    bool is_retained_ = false;
    std::optional<bool> for_jms_;
};

/// To a caller who has put a message.
class Replying final : public Step {
public:
    explicit Replying(const Fields& fields) : for_jms_(read_flag(fields, "jms")) {
        const Yaml* how = fields.find("correlate");
        if (how != nullptr && how->choice({"as_requested", "correlation_id"}) == 1) {
            correlation_ = Correlation::correlation_id;
        }
    }

    const Step* run(Job& job) const override {
        const MQMD& request = job.original.descriptor;
        Put put{std::string{unpadded({request.ReplyToQ, sizeof request.ReplyToQ})},
                std::string{unpadded({request.ReplyToQMgr, sizeof request.ReplyToQMgr})},
                Put::Choice::reply, job.message};
        if (put.queue.empty()) {
            throw Failure{Failure::Blame::sender, "the message has no ReplyToQ"};
        }
        make_reply(put.message, job.original, correlation_);
        address_to(put.message, jms_queue(put.queue, put.queue_manager), for_jms_);
        job.effects.emplace_back(std::move(put));
        return next;
    }

private:
    std::optional<bool> for_jms_;
    Correlation correlation_ = Correlation::as_requested;
};

/// To a caller who waits at the flow's entrance.
class Answering final : public Step {
public:
    Answering(const Fields& fields, const Builder& builder)
        : headers_(builder.read_named_templates(fields.find("headers"), web::check_header_name)) {
        if (const Yaml* status = fields.find("status")) {
            status_ = static_cast<int>(status->number(200, 599));
        }
    }

    const Step* run(Job& job) const override {
        Answer answer{.status = status_.value_or(job.http_status), .body = job.message.body};
        for (const auto& [name, value] : headers_) {
            answer.headers.push_back({name, value.fill(job)});
        }
        job.effects.emplace_back(std::move(answer));
        return next;
    }

private:
    std::optional<int> status_;
    NamedTemplates headers_;
};

}  // namespace

std::unique_ptr<Step> read_put(const Yaml& value, Builder& builder) {
    const Fields fields = long_form(value, {"queue", "queue_manager", "jms", "keep_context"});
    return std::make_unique<Putting>(
        Destination{main_option(value, fields, "queue"), fields, QueueUse::Role::output, builder});
}

std::unique_ptr<Step> read_publish(const Yaml& value, Builder& builder) {
    return std::make_unique<Publishing>(value, builder);
}

std::unique_ptr<Step> read_reply(const Yaml& value, Builder& builder) {
    if (builder.flow().entrance) {
        return std::make_unique<Answering>(Fields{value, {"status", "headers"}}, builder);
    }
    return std::make_unique<Replying>(Fields{value, {"correlate", "jms"}});
}

}  // namespace quoin::flow
