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

class Builder {
public:
    /// `folder` is where the file lies. All of these outlive it.
    Builder(Flow& flow, const Scope& scope, const std::string& folder,
            std::vector<document::Mistake>& mistakes)
        : flow_(flow), scope_(scope), folder_(folder), mistakes_(mistakes) {}

    /// Reads a list of steps, whose last leads to `next`, and gives the first. It notes the
    /// mistakes of each, and throws none.
    const Step* read_steps(const Yaml& list, const Step* next);

    /// The step that will follow the one that is being read.
    [[nodiscard]] const Step* next() const { return next_; }

    [[nodiscard]] Flow& flow() const { return flow_; }
    [[nodiscard]] const Scope& scope() const { return scope_; }
    [[nodiscard]] Template read_template(const Yaml& text) const { return {text, scope_}; }

    /// A path in the file is relative to the file's folder.
    [[nodiscard]] std::string read_path(const Yaml& path) const;

private:
    const Step* read_step(const Yaml& step, const Step* next);

    Flow& flow_;
    const Scope& scope_;
    const std::string& folder_;
    std::vector<document::Mistake>& mistakes_;
    const Step* next_ = nullptr;
};

/// Throws a Mistake unless a queue may have that name.
const std::string& read_queue_name(const Yaml& name);

}  // namespace quoin::flow
