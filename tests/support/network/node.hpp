// A queue manager on a simulated network: the shipping store, engine and channels, and a test's
// application and administrator. Their calls run this queue manager alone until they are answered,
// and the whole world only if it cannot answer by itself.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/requests.hpp"
#include "mover/service.hpp"
#include "tests/support/network/network.hpp"

namespace quoin::simulation {

class Application;
class Rig;

inline constexpr message::Descriptor persistent{.persistence = message::Persistence::persistent};
inline constexpr message::Descriptor fleeting{.persistence = message::Persistence::not_persistent};

class Node final : private mover::Dialer {
public:
    /// It is started, and has the name of its host.
    Node(Network& network, std::string host, std::uint64_t seed);
    ~Node() override;

    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;

    void start();
    void kill();
    void cut_power();
    void restart();
    /// Deletes it and makes it again. Its identifier is new if any time has passed since the last.
    void make_again();
    [[nodiscard]] bool is_up() const { return process_ != nullptr; }

    /// While its log cannot be written, the calls below may never be answered.
    void stall_disk(bool is_stalled);
    [[nodiscard]] bool is_ready() const { return is_up() && !is_stalled_; }

    /// Lets the disk grow no more, and puts messages until it refuses them.
    void fill_disk();
    void free_disk();

    /// Makes or alters an object, from words such as `QLOCAL(IN) MAXDEPTH(3)`, `SDR(A.B) XMITQ(B)`,
    /// `QMGR() DEADQ(DEAD)` or `CHLAUTH(A.*) TYPE(QMGRMAP) QMNAME(A)`.
    void define(std::string_view words);
    Outcome<void> try_define(std::string_view words);
    /// Deletes an object such as `QLOCAL(IN)`, unless it is in use or has messages.
    Outcome<void> try_remove(std::string_view object);
    void remove(std::string_view object);

    Outcome<void> try_put(const engine::ObjectReference& object, std::string_view data,
                          const message::Descriptor& descriptor, std::int32_t options = 0);
    void put(std::string_view queue, std::string_view data,
             const message::Descriptor& descriptor = persistent);
    std::optional<engine::Delivery> get(std::string_view queue);
    /// Gets every message, and gives their data.
    std::vector<std::string> drain(std::string_view queue);
    [[nodiscard]] std::int32_t depth(std::string_view queue) const;

    /// That of the first instance, or a blank one, which is inactive.
    [[nodiscard]] mover::Status status(std::string_view channel) const;
    [[nodiscard]] engine::SavedChannel saved_sender(std::string_view channel) const;
    [[nodiscard]] std::string log() const;

    [[nodiscard]] Rig& rig() const { return *rig_; }
    [[nodiscard]] engine::QueueManager& queue_manager() const;
    [[nodiscard]] mover::Service& channels() const;
    [[nodiscard]] Application& application() const;

    const std::string host;

private:
    struct Process;

    Attempt dial(const mover::Dialing& dialing, Caller& caller) override;
    void end_process(bool says_so);

    Network& network_;
    std::unique_ptr<Rig> rig_;
    std::unique_ptr<Process> process_;
    bool is_stalled_ = false;
};

}  // namespace quoin::simulation
