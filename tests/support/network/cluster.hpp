// A cluster in a world, set up by IBM's steps alone, and what its members know.
#pragma once

#include <string>
#include <vector>

#include "cluster/record.hpp"
#include "tests/support/network/world.hpp"

namespace quoin::simulation {

/// The channel that leads to a member is called `CLUSTER.HOST`, so keep both names short. Words for
/// a `receiver` are further attributes of its CLUSRCVR, such as `CLWLWGHT(20) SHORTTMR(5)`.
class Cluster {
public:
    explicit Cluster(World& world, std::string cluster_name = "C")
        : name(std::move(cluster_name)), world_(world) {}

    // These let the world settle.

    /// Makes a full repository. It and the others point at each other.
    Node& add_repository(const std::string& host, std::string_view receiver = {});
    /// Makes a partial repository, which points at the first full one.
    Node& add_member(const std::string& host, std::string_view receiver = {});

    // The steps, for a queue manager that there is already.

    void make_repository(Node& node, std::string_view receiver = {});
    void join(Node& node, std::string_view receiver = {}) const;
    void define_receiver(Node& node, std::string_view receiver = {}) const;
    void define_sender(Node& node, const Node& repository) const;

    /// Defines an object in the cluster, from words such as `QLOCAL(IN) DEFBIND(NOTFIXED)`.
    void share(Node& node, std::string_view words) const;
    void suspend(Node& node, bool is_suspended = true) const;
    void refresh(Node& node, bool forgets_repositories = false) const;

    [[nodiscard]] std::string channel_to(const Node& node) const { return name + '.' + node.host; }

    const std::string name;
    std::vector<Node*> repositories;

private:
    World& world_;
};

/// The records that it holds in any cluster, as `NAME@OWNER`, in order. It asks no repository.
std::vector<std::string> known(const Node& node, cluster::Subject subject);

/// The messages on all of its cluster transmission queues.
std::int32_t waiting_to_leave(const Node& node);

/// An output handle of a node's application. It must go before the node's process does.
class Output {
public:
    /// Throws if the open is refused. `options` are added to MQOO_OUTPUT.
    Output(Node& node, std::string_view queue, std::int32_t options = 0,
           std::string_view queue_manager = {});
    /// Takes over a handle that is open.
    Output(Node& node, engine::Opened handle) : opened(std::move(handle)), node_(node) {}
    ~Output();

    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;

    Outcome<engine::Accepted> try_put(std::string_view data,
                                      const message::Descriptor& descriptor = persistent,
                                      std::int32_t options = 0);
    /// Gives the queue manager that the put resolved to.
    std::string put(std::string_view data, const message::Descriptor& descriptor = persistent,
                    std::int32_t options = 0);

    engine::Opened opened;

private:
    Node& node_;
};

/// Why an open for output, with these further options, is refused. `none` if it is not.
Reason refusal_to_open(Node& node, std::string_view queue, std::int32_t options = 0,
                       std::string_view queue_manager = {});

}  // namespace quoin::simulation
