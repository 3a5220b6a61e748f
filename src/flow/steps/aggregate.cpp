// The step `aggregate`: fans a request out, and combines the replies.

#include <algorithm>
#include <iterator>

#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include "base/escaping.hpp"
#include "flow/addressing.hpp"
#include "flow/junction.hpp"
#include "flow/splitter.hpp"
#include "flow/steps/destination.hpp"
#include "flow/steps/kinds.hpp"

namespace quoin::flow {
namespace {

bool is_complete(const std::vector<Return>& returns) {
    return std::ranges::all_of(returns, [](const Return& each) { return each.reply.has_value(); });
}

/// A reply that cannot be read is the back end's fault, and not the sender's.
auto reading_reply(const Return& leg, const auto& read) {
    try {
        return read(leg.reply->body);
    } catch (const Failure& failure) {
        throw Failure{Failure::Blame::back_end,
                      fmt::format("in the reply for {}, {}", leg.name, failure.what())};
    }
}

/// For a reply that would lose bytes as text.
std::string base64_of(const Body& body) {
    return absl::Base64Escape({body.bytes().data(), body.bytes().size()});
}

void embed(const Body& body, document::Element parent) {
    if (body.language() == Language::xml) {
        parent.add_copy(body.xml().root());
    } else if (document::fits_in_xml(body.text())) {
        parent.add_text(body.text());
    } else {
        parent.set_attribute("encoding", "base64");
        parent.add_text(base64_of(body));
    }
}

Body combine_as_xml(const std::vector<Return>& returns, const Body* request) {
    document::Xml combined{"replies"};
    const document::Element root = combined.root();
    root.set_attribute("complete", is_complete(returns) ? "true" : "false");
    if (request != nullptr) {
        embed(*request, root.add_element("request"));
    }
    for (const Return& each : returns) {
        const document::Element element = root.add_element("reply");
        element.set_attribute("name", each.name);
        if (each.reply) {
            reading_reply(each, [&](const Body& body) { embed(body, element); });
        } else {
            element.set_attribute("missing", "true");
        }
    }
    return Body{std::move(combined)};
}

document::Json as_json(const Body& body) {
    using document::Json;
    if (body.language() == Language::json) {
        return body.json();
    }
    if (is_text(body.text())) {
        return Json::string(std::string{body.text()});
    }
    Json bytes = Json::object();
    bytes.add("base64", Json::string(base64_of(body)));
    return bytes;
}

/// Each name in `repeated` has an array, even if `for_each` found nothing to send.
Body combine_as_json(const std::vector<Return>& returns, const Body* request,
                     const std::vector<std::string>& repeated) {
    using document::Json;
    Json combined = Json::object();
    combined.add("complete", Json::boolean(is_complete(returns)));
    if (request != nullptr) {
        combined.add("request", as_json(*request));
    }
    Json& replies = combined.add("replies", Json::object());
    for (const Return& each : returns) {
        Json value = each.reply ? reading_reply(each, as_json) : Json{};
        if (!each.is_repeated) {
            replies.add(each.name, std::move(value));
        } else if (Json* earlier = replies.find(each.name)) {
            earlier->items.push_back(std::move(value));
        } else {
            replies.add(each.name, Json::array()).items.push_back(std::move(value));
        }
    }
    for (const std::string& name : repeated) {
        if (replies.find(name) == nullptr) {
            replies.add(name, Json::array());
        }
    }
    return Body{std::move(combined)};
}

class Aggregating final : public Junction {
public:
    Aggregating(const Fields& fields, Builder& builder)
        : Junction(fields, builder),
          includes_request_(read_flag(fields, "with_request").value_or(false)) {
        if (const Yaml* language = fields.find("combine")) {
            language_ = language->choice({"xml", "json"}) == 0 ? Language::xml : Language::json;
        }
        const Yaml& list = fields.require("requests");
        for (const Yaml& each : list.list()) {
            read_spoke(each, builder);
        }
        if (spokes_.empty()) {
            list.reject("expected a list of requests, each with its queue");
        }
    }

    const Step* run(Job& job) const override {
        const std::vector<Parts> all_parts = split(job.message.body);
        Pause pause{this};
        for (std::size_t place = 0; const Spoke& spoke : spokes_) {
            const Parts& parts = all_parts[place++];
            Room room{spoke.size_limit};
            for (std::size_t index = 0; index < parts.count; ++index) {
                Message message = job.message;
                if (parts.make) {
                    message.replace_body(parts.make(index, room));
                }
                add_leg(spoke, std::move(message), job, pause);
            }
        }
        if (pause.legs.empty()) {
            job.message = job.original;
            return resume(job, {});
        }
        job.effects.emplace_back(std::move(pause));
        return nullptr;
    }

    const Step* resume(Job& job, const std::vector<Return>& returns) const override {
        const Body* request = includes_request_ ? &job.original.body : nullptr;
        const bool is_json =
            (language_ ? *language_ : job.original.body.language()) == Language::json;
        job.message.replace_body(is_json ? combine_as_json(returns, request, repeated_names_)
                                         : combine_as_xml(returns, request));
        return is_complete(returns) || on_timeout == nullptr ? next : on_timeout;
    }

private:
    /// One of the `requests`.
    struct Spoke {
        std::string name;
        Destination back_end;
        /// Empty without `for_each`.
        Splitter split;
        std::size_t size_limit = 0;
        const Step* first = nullptr;
    };

    void read_spoke(const Yaml& value, Builder& builder) {
        const Fields fields = long_form(
            value, {"name", "queue", "queue_manager", "jms", "keep_context", "for_each", "steps"});
        const Yaml& queue = main_option(value, fields, "queue");
        const Yaml& name = fields.find("name") != nullptr ? fields.require("name") : queue;
        if (std::ranges::count(spokes_, name.text(), &Spoke::name) > 0) {
            name.reject("another request is called " + name.text() + " too: give each a name");
        }
        Spoke spoke{name.text(), {queue, fields, QueueUse::Role::back_end, builder}};
        if (const Yaml* each = fields.find("for_each")) {
            spoke.split = read_splitter(*each, builder.scope());
            spoke.size_limit = builder.flow().size_limit;
            repeated_names_.push_back(spoke.name);
        }
        if (const Yaml* steps = fields.find("steps")) {
            spoke.first = builder.read_side_steps(*steps);
        }
        spokes_.push_back(std::move(spoke));
    }

    /// For each spoke. All are counted first, since their steps may make calls.
    [[nodiscard]] std::vector<Parts> split(const Body& body) const {
        std::vector<Parts> all_parts;
        std::size_t count = 0;
        for (const Spoke& spoke : spokes_) {
            count += all_parts.emplace_back(spoke.split ? spoke.split(body) : Parts{1}).count;
        }
        if (count > most_legs) {
            throw Failure{Failure::Blame::sender,
                          fmt::format("the message would need {} requests, and the limit is {}",
                                      count, most_legs)};
        }
        return all_parts;
    }

    void add_leg(const Spoke& spoke, Message message, Job& job, Pause& pause) const {
        Job side{job.original, std::move(message), job.variables, job.caller};
        run_steps(spoke.first, side);
        std::ranges::move(side.effects, std::back_inserter(job.effects));
        if (side.is_discarded) {
            return;
        }
        Leg leg{spoke.name, spoke.split != nullptr, spoke.back_end.address(side.message, side)};
        make_request(leg.request.message, reply_queue);
        pause.legs.push_back(std::move(leg));
    }

    std::vector<Spoke> spokes_;
    std::vector<std::string> repeated_names_;
    std::optional<Language> language_;
    bool includes_request_;
};

}  // namespace

std::unique_ptr<Step> read_aggregate(const Yaml& value, Builder& builder) {
    const Fields fields{
        value,
        {"requests", "replies", "state", "timeout", "on_timeout", "combine", "with_request"}};
    return std::make_unique<Aggregating>(fields, builder);
}

}  // namespace quoin::flow
