// A file of flows. docs/flows.md describes it.
#pragma once

#include <string>
#include <vector>

#include "document/yaml.hpp"
#include "flow/flow.hpp"

namespace quoin::flow {

class FlowFile {
public:
    /// An error has a line for each mistake, in the form `orders.yaml:12:7: text`.
    static Result<FlowFile> read(const std::string& path);
    /// For the text of a file that lies, or might lie, at `path`.
    static Result<FlowFile> parse(std::string_view text, const std::string& path);

    /// Empty for the default one.
    [[nodiscard]] const std::string& queue_manager() const { return queue_manager_; }
    [[nodiscard]] const std::vector<Flow>& flows() const { return flows_; }

    /// The flow of that name. An empty name will do if there is only one.
    [[nodiscard]] Result<const Flow*> find(std::string_view name) const;

    /// One of `flows` again, for another thread.
    [[nodiscard]] Result<Flow> copy(const Flow& flow) const;

    /// MQSC that defines each local queue that the flows name.
    [[nodiscard]] std::string queue_definitions() const;

private:
    std::string path_;
    document::Yaml root_;
    std::string queue_manager_;
    std::vector<Flow> flows_;
};

}  // namespace quoin::flow
