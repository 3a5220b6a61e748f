#include "flow/flow_file.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "document/text_file.hpp"
#include "flow/builder.hpp"
#include "flow/flow_reader.hpp"
#include "flow/web/paths.hpp"

namespace quoin::flow {
namespace {

using document::Mistake;
using Mistakes = std::vector<Mistake>;

/// What the top of a file may hold: several flows, or the keys of one.
Fields top_of(const Yaml& root) {
    if (root.is_nothing()) {
        root.reject("the file is empty. A flow needs from, steps and errors");
    }
    std::vector<std::string_view> keys{"queue_manager", "flows"};
    keys.insert(keys.end(), flow_keys().begin(), flow_keys().end());
    const Fields top{root, keys};
    return top.find("flows") == nullptr ? top : Fields{root, std::span{keys}.first(2)};
}

std::vector<Fields> flows_in(const Fields& top) {
    const Yaml* list = top.find("flows");
    if (list == nullptr) {
        return {top};
    }
    if (list->list().empty()) {
        list->reject("expected a list of flows");
    }
    std::vector<Fields> flows;
    std::set<std::string> names;
    for (const Yaml& each : list->list()) {
        const Yaml& name = flows.emplace_back(each, flow_keys()).require("name");
        if (!names.insert(name.text()).second) {
            name.reject("another flow is called " + name.text() + " too");
        }
    }
    return flows;
}

bool is_private(const QueueUse& use) {
    return use.role == QueueUse::Role::replies || use.role == QueueUse::Role::state;
}

/// Why two uses of one queue cannot go together, if they cannot.
std::string_view clash_between(const QueueUse& use, const QueueUse& other, bool is_same_flow) {
    using Role = QueueUse::Role;
    // A back end may put straight to a reply queue.
    if (is_private(use) && !(use.role == Role::replies && other.role == Role::output)) {
        return "replies and state each need a queue of their own";
    }
    if (is_same_flow && use.role == Role::errors && other.role == Role::input) {
        return "a message that failed would come back for ever";
    }
    return {};
}

void check_queues(const std::vector<Flow>& flows, Mistakes& mistakes) {
    std::multimap<std::string_view, std::pair<const Flow*, const QueueUse*>> uses;
    for (const Flow& flow : flows) {
        for (const QueueUse& use : flow.queues) {
            if (use.queue_manager.empty()) {
                uses.emplace(use.name, std::pair{&flow, &use});
            }
        }
    }
    for (const auto& [name, one] : uses) {
        const auto [flow, use] = one;
        if (!is_private(*use) && use->role != QueueUse::Role::errors) {
            continue;
        }
        for (auto [each, end] = uses.equal_range(name); each != end; ++each) {
            const auto [other_flow, other] = each->second;
            const std::string_view why = clash_between(*use, *other, flow == other_flow);
            if (other != use && !why.empty()) {
                mistakes.emplace_back(use->position,
                                      fmt::format("{} is used at line {} too, and {}", name,
                                                  other->position.line, why));
                break;
            }
        }
    }
}

/// Whether listening on the first address takes the second too.
bool covers(const std::string& wide, const std::string& narrow) {
    return wide != narrow && wide == (narrow.find(':') == std::string::npos ? "0.0.0.0" : "::");
}

/// Of the last flow, against those before it.
void check_entrance(const std::vector<Flow>& flows, const Fields& fields, Mistakes& mistakes) {
    const std::optional<WebEntrance>& own = flows.back().entrance;
    for (const Flow& flow : std::span{flows}.first(flows.size() - 1)) {
        const std::optional<WebEntrance>& other = flow.entrance;
        if (!own || !other || own->port != other->port) {
            continue;
        }
        const document::Position position = fields.require("from").position;
        if (own->address == other->address && web::are_rivals(*own, *other)) {
            mistakes.emplace_back(position, fmt::format("the flow {} serves {} on port {} too",
                                                        flow.name, own->path, own->port));
        } else if (covers(own->address, other->address) || covers(other->address, own->address)) {
            mistakes.emplace_back(
                position, fmt::format("to share port {} with the flow {}, give it the same address",
                                      own->port, flow.name));
        }
    }
}

tl::unexpected<Error> list_of(const Mistakes& mistakes, const std::string& path) {
    std::set<std::pair<document::Position, std::string>> in_order;
    for (const Mistake& mistake : mistakes) {
        in_order.emplace(mistake.position, mistake.describe(path));
    }
    std::string lines;
    for (const auto& [position, line] : in_order) {
        lines += lines.empty() ? line : '\n' + line;
    }
    return fail(lines);
}

}  // namespace

Result<FlowFile> FlowFile::read(const std::string& path) {
    return document::read_text_file(path, Yaml::longest_file)
        .and_then([&](const std::string& text) { return parse(text, path); });
}

Result<FlowFile> FlowFile::parse(std::string_view text, const std::string& path) {
    FlowFile file;
    file.path_ = path;
    Mistakes mistakes;
    try {
        file.root_ = Yaml::parse(text);
        const Fields top = top_of(file.root_);
        for (const Fields& fields : flows_in(top)) {
            file.flows_.push_back(read_flow(fields, path, mistakes));
            check_entrance(file.flows_, fields, mistakes);
        }
        check_queues(file.flows_, mistakes);
        if (const Yaml* name = top.find("queue_manager")) {
            file.queue_manager_ = name->text();
        }
    } catch (const Mistake& mistake) {
        mistakes.push_back(mistake);
    }
    return mistakes.empty() ? Result<FlowFile>{std::move(file)} : list_of(mistakes, path);
}

Result<const Flow*> FlowFile::find(std::string_view name) const {
    std::string names;
    for (const Flow& flow : flows_) {
        if (flow.name == name || (name.empty() && flows_.size() == 1)) {
            return &flow;
        }
        names += names.empty() ? flow.name : ", " + flow.name;
    }
    return fail(name.empty() ? fmt::format("choose one of the flows with --flow: {}", names)
                             : fmt::format("{} has no flow '{}', only {}", path_, name, names));
}

Result<Flow> FlowFile::copy(const Flow& flow) const {
    const auto index = static_cast<std::size_t>(&flow - flows_.data());
    Mistakes mistakes;
    Flow again = read_flow(flows_in(top_of(root_)).at(index), path_, mistakes);
    return mistakes.empty() ? Result<Flow>{std::move(again)} : list_of(mistakes, path_);
}

std::string FlowFile::queue_definitions() const {
    std::set<std::string> names;
    for (const Flow& flow : flows_) {
        for (const QueueUse& use : flow.queues) {
            if (use.queue_manager.empty()) {
                names.insert(use.name);
            }
        }
    }
    std::string script;
    for (const std::string& name : names) {
        script += fmt::format("DEFINE QLOCAL('{}') MAXDEPTH(100000) MAXMSGL({})\n", name,
                              Flow::largest_size_limit);
    }
    return script;
}

}  // namespace quoin::flow
