#include "flow/steps/destination.hpp"

#include "flow/addressing.hpp"

namespace quoin::flow {
namespace {

Template read_name_template(const Yaml& name, const Builder& builder) {
    Template text = builder.read_template(name);
    if (text.is_constant()) {
        read_queue_name(name);
    }
    return text;
}

std::string fill_name(const Template& text, const Job& job) {
    std::string name = text.fill(job);
    if (const Result<void> valid = text.is_constant() ? Result<void>{} : check_queue_name(name);
        !valid) {
        throw Failure{Failure::Blame::sender, valid.error().message};
    }
    return name;
}

}  // namespace

Destination::Destination(const Yaml& queue, const Fields& fields, QueueUse::Role role,
                         const Builder& builder)
    : queue_(read_name_template(queue, builder)),
      for_jms_(read_flag(fields, "jms")),
      keeps_context_(read_flag(fields, "keep_context").value_or(false)) {
    if (const Yaml* name = fields.find("queue_manager")) {
        queue_manager_ = read_name_template(*name, builder);
    }
    if (queue_.is_constant() && queue_manager_.is_constant()) {
        builder.use_queue({role, queue_.start(), queue_manager_.start()}, queue);
    }
    builder.flow().needs_queue_manager = true;
}

Put Destination::address(Message message, const Job& job) const {
    const bool is_fixed = queue_.is_constant() && queue_manager_.is_constant();
    Put put{fill_name(queue_, job), fill_name(queue_manager_, job),
            is_fixed ? Put::Choice::by_flow : Put::Choice::by_message, std::move(message),
            keeps_context_};
    drop_confirmations(put.message, job.original);
    address_to(put.message, jms_queue(put.queue, put.queue_manager), for_jms_);
    return put;
}

}  // namespace quoin::flow
