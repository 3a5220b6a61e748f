// What turns the steps of a flow's file into objects. Each kind of step has a function that reads
// its part of the file, and a row in the table of builder.cpp.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "document/yaml.hpp"
#include "flow/flow.hpp"
#include "flow/template.hpp"

namespace quoin::flow {

using document::Fields;
using document::Yaml;

using NamedTemplates = std::vector<std::pair<std::string, Template>>;

class Builder {
public:
    /// `folder` is where the file lies. All of these outlive it.
    Builder(Flow& flow, const Scope& scope, const std::string& folder,
            std::vector<document::Mistake>& mistakes)
        : flow_(flow), scope_(scope), folder_(folder), mistakes_(mistakes) {}

    /// Reads a list of steps, whose last leads to `next`, and gives the first. It notes the
    /// mistakes of each, and throws none.
    const Step* read_steps(const Yaml& list, const Step* next);

    /// The same for steps that are no part of the flow's main line, and so cannot wait for replies.
    const Step* read_side_steps(const Yaml& list);

    /// Makes a step that the file gives in a short form, such as the `put` of a branch.
    const Step* read_step(const Yaml& name, const Yaml& value, const Step* next);

    /// The step that will follow the one that is being read.
    [[nodiscard]] const Step* next() const { return next_; }

    [[nodiscard]] Flow& flow() const { return flow_; }
    [[nodiscard]] const Scope& scope() const { return scope_; }
    [[nodiscard]] Template read_template(const Yaml& text) const { return {text, scope_}; }

    /// From a map, which may be null. `check_name` throws a Mistake at a key that will not do.
    [[nodiscard]] NamedTemplates read_named_templates(
        const Yaml* map, const std::function<void(const Yaml&)>& check_name) const;

    /// Declares a queue that the file names at `place`.
    void use_queue(QueueUse use, const Yaml& place) const;

    /// A path in the file is relative to the file's folder.
    [[nodiscard]] std::string read_path(const Yaml& path) const;

    /// Whether any of the steps so far sends the message anywhere, or means not to.
    [[nodiscard]] bool has_outlet() const { return has_outlet_; }

private:
    Flow& flow_;
    const Scope& scope_;
    const std::string& folder_;
    std::vector<document::Mistake>& mistakes_;
    const Step* next_ = nullptr;
    bool may_wait_ = true;
    bool has_outlet_ = false;
};

// Many steps have a short form, `put: Q`, for a long one with just its main option,
// `put: {queue: Q}`.

/// It has no options if the value is in the short form.
Fields long_form(const Yaml& value, std::initializer_list<std::string_view> options);
const Yaml& main_option(const Yaml& value, const Fields& fields, std::string_view key);
const Yaml& main_option(Yaml&& value, const Fields& fields, std::string_view key) = delete;

std::optional<bool> read_flag(const Fields& fields, std::string_view key);

Result<void> check_queue_name(std::string_view name);

/// Throws a Mistake unless a queue may have that name.
const std::string& read_queue_name(const Yaml& name);

}  // namespace quoin::flow
