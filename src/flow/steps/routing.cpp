// The steps that decide where a job goes next: route, fail and discard.

#include "flow/condition.hpp"
#include "flow/steps/kinds.hpp"

namespace quoin::flow {
namespace {

class Route final : public Step {
public:
    Route(const Yaml& list, Builder& builder) {
        const Step* after = builder.next();
        for (const Yaml& branch : list.list()) {
            if (!branches_.empty() && !branches_.back().condition) {
                branch.reject("this branch can never be taken, since the one before has no `when`");
            }
            branches_.push_back(read_branch(branch, after, builder));
        }
        if (branches_.empty()) {
            list.reject("route needs a list of branches, each with `when` and `steps`");
        }
    }

    const Step* run(Job& job) const override {
        for (const Branch& branch : branches_) {
            if (!branch.condition || branch.condition(job)) {
                return branch.first;
            }
        }
        throw Failure{Failure::Blame::sender, "no branch of the route takes this message"};
    }

private:
    struct Branch {
        Condition condition;
        const Step* first;
    };

    static Branch read_branch(const Yaml& value, const Step* after, Builder& builder) {
        const Fields fields{value, {"when", "steps", "put", "publish"}};
        const Yaml* when = fields.find("when");
        Condition condition = when != nullptr ? read_condition(*when, builder.scope()) : nullptr;
        const std::size_t form = fields.one_of({"steps", "put", "publish"});
        if (form == 0) {
            return {std::move(condition), builder.read_steps(fields.require("steps"), after)};
        }
        const std::string key = form == 1 ? "put" : "publish";
        const Yaml& operand = fields.require(key);
        const Yaml name{Yaml::Kind::scalar, operand.position, key};
        return {std::move(condition), builder.read_step(name, operand, after)};
    }

    std::vector<Branch> branches_;
};

class Fail final : public Step {
public:
    Fail(const Yaml& value, const Builder& builder) {
        const Fields fields = long_form(value, {"cause", "status"});
        cause_ = builder.read_template(main_option(value, fields, "cause"));
        if (const Yaml* status = fields.find("status")) {
            status_ = static_cast<int>(status->number(400, 599));
        }
    }

    const Step* run(Job& job) const override {
        constexpr int first_server_error = 500;
        Failure failure{
            status_ < first_server_error ? Failure::Blame::sender : Failure::Blame::flow,
            cause_.fill(job)};
        failure.status = status_;
        throw Failure{failure};
    }

private:
    Template cause_;
    int status_ = 0;
};

class Discard final : public Step {
public:
    const Step* run(Job& job) const override {
        job.is_discarded = true;
        return nullptr;
    }
};

}  // namespace

std::unique_ptr<Step> read_route(const Yaml& value, Builder& builder) {
    return std::make_unique<Route>(value, builder);
}

std::unique_ptr<Step> read_fail(const Yaml& value, Builder& builder) {
    return std::make_unique<Fail>(value, builder);
}

std::unique_ptr<Step> read_discard(const Yaml& value, Builder& /*builder*/) {
    if (!value.is_nothing()) {
        value.reject("discard takes no value");
    }
    return std::make_unique<Discard>();
}

}  // namespace quoin::flow
