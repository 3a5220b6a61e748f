#include "tests/support/network/node.hpp"

#include <algorithm>
#include <sstream>

#include "engine/channel_rule_store.hpp"
#include "engine/transit/ledger.hpp"
#include "tests/support/simulation/application.hpp"

namespace quoin::simulation {
namespace {

using objects::Definition;
using objects::Kind;

const QueueName ballast{"SYSTEM.DEFAULT.LOCAL.QUEUE"};

class NoAdministration final : public channel::Administration {
public:
    void run_command(std::string_view /*command*/, std::string_view /*requester*/,
                     const security::Identity& /*identity*/,
                     Callback<wire::CommandResponse> done) override {
        done({});
    }
    void stop(wire::StopMode /*mode*/, std::string_view /*requester*/) override {}
    std::string status() override { return {}; }
};

/// Splits `KEY(value)`.
std::pair<std::string, std::string> split(const std::string& word) {
    const std::size_t open = std::min(word.find('('), word.size());
    return {word.substr(0, open),
            open == word.size() ? "" : word.substr(open + 1, word.size() - open - 2)};
}

Kind kind_of(const std::string& keyword) {
    return *std::ranges::find(objects::all_kinds(), keyword, objects::keyword_of);
}

void set(Definition& definition, const std::string& keyword, const std::string& text) {
    const objects::Attribute* attribute = objects::find_attribute(definition.kind(), keyword);
    if (attribute == nullptr) {
        throw std::logic_error{"there is no attribute " + keyword};
    }
    objects::Literal literal{.text = text};
    if (attribute->type == objects::Type::flag) {
        literal.number = attribute->number_of(keyword).value();
    } else if (const auto number = attribute->number_of(text)) {
        literal.number = *number;
    } else if (attribute->type == objects::Type::integer) {
        literal.number = std::stoi(text);
    } else if (!attribute->words.empty()) {
        throw std::logic_error{keyword + " cannot be " + text};
    }
    objects::Value value = objects::value_of(*attribute, literal);
    must(objects::check_value(*attribute, value));
    definition.set(attribute->selector, std::move(value));
}

/// To make a queue manager takes longer than most trials do, so each is made once and then copied.
void install(const QueueManagerName& name, SimulatedDisk& disk) {
    static std::map<QueueManagerName, Rig> originals;
    const auto [place, is_new] = originals.try_emplace(name);
    Rig& original = place->second;
    if (is_new) {
        original.manager_name = name;
        must(original.start());
        original.runtime.run_until_idle();
        original.kill();
    }
    const std::vector<std::string> files = original.disk.list().value();
    for (const std::string& file_name : files) {
        const auto file = disk.open(file_name, store::Access::create).value();
        disk.bytes_of_file(file_name) = original.disk.bytes_of_file(file_name);
        must(file->sync());
    }
    must(disk.sync_folder());
}

}  // namespace

struct Node::Process {
    Process(Rig& rig, mover::Dialer& dialer)
        : clients(*rig.queue_manager, rig.runtime, rig.diagnostics, administration),
          channels(*rig.queue_manager, rig.runtime, rig.diagnostics, dialer, clients),
          application(rig) {}

    NoAdministration administration;
    channel::Service clients;
    mover::Service channels;
    Application application;
};

Node::Node(Network& network, std::string name, std::uint64_t seed)
    : host(std::move(name)), network_(network), rig_(std::make_unique<Rig>(seed)) {
    rig_->manager_name = QueueManagerName{host};
    install(rig_->manager_name, rig_->disk);
    rig_->runtime.pass(std::chrono::duration_cast<std::chrono::microseconds>(
        network.medium.now.time_since_epoch()));
    start();
}

Node::~Node() {
    kill();
}

void Node::start() {
    must(rig_->start());
    process_ = std::make_unique<Process>(*rig_, static_cast<mover::Dialer&>(*this));
    network_.listeners[host] = [this](channel::Transport& transport, channel::Peer peer) {
        return channels().accept(transport, std::move(peer));
    };
    channels().resume();
    static_cast<void>(channels().start_initiator(QueueName{"SYSTEM.CHANNEL.INITQ"}));
}

void Node::end_process(bool says_so) {
    if (is_up()) {
        network_.lose(host, says_so);
        rig_->runtime.drop_everything();
        process_.reset();
        rig_->kill();
        is_stalled_ = false;
    }
}

void Node::kill() {
    end_process(true);
}

void Node::cut_power() {
    end_process(false);
    rig_->disk.cut_power();
}

void Node::restart() {
    kill();
    start();
}

void Node::make_again() {
    kill();
    rig_->disk.capacity.reset();
    const std::vector<std::string> files = rig_->disk.list().value();
    for (const std::string& file : files) {
        must(rig_->disk.remove(file));
    }
    must(rig_->disk.sync_folder());
    start();
}

void Node::stall_disk(bool is_stalled) {
    is_stalled_ = is_stalled && is_up();
    rig_->runtime.hold(Lane::log, is_stalled_);
}

void Node::fill_disk() {
    if (!is_ready() || rig_->disk.capacity) {
        return;
    }
    // The promise about a full disk holds once the store has had room for its reserve.
    rig_->runtime.run_until_idle();
    if (rig_->store->is_full()) {
        return;
    }
    rig_->disk.capacity = rig_->disk.used_bytes();
    for (const std::size_t size : {8'000, 300}) {
        while (try_put({.name = ballast}, std::string(size, 'x'), persistent)) {
        }
    }
}

void Node::free_disk() {
    if (std::exchange(rig_->disk.capacity, std::nullopt)) {
        must(queue_manager().clear(ballast));
    }
}

mover::Dialer::Attempt Node::dial(const mover::Dialing& dialing, Caller& caller) {
    return network_.dial(host, dialing, caller);
}

void Node::define(std::string_view words) {
    must(try_define(words));
}

Outcome<void> Node::try_define(std::string_view words) {
    std::istringstream input{std::string{words}};
    std::string word;
    input >> word;
    const auto [keyword, given_name] = split(word);
    const Kind kind = kind_of(keyword);
    const std::string name = kind == Kind::queue_manager ? host : given_name;
    const bool is_rule = kind == Kind::channel_rule;
    const Definition* old = is_rule ? nullptr : queue_manager().stored(family_of(kind), name);
    Definition definition = old != nullptr ? *old : Definition{kind, name};
    while (input >> word) {
        const auto [attribute, value] = split(word);
        set(definition, attribute, value);
    }
    Outcome<void> outcome;
    if (is_rule) {
        must(queue_manager().channel_rules().save(security::ChannelRule::from(definition).value()));
    } else {
        const auto mode = old != nullptr ? engine::DefineMode::alter : engine::DefineMode::create;
        outcome = queue_manager().define(std::move(definition), {mode, true});
    }
    rig_->await_durable();
    return outcome;
}

Outcome<void> Node::try_remove(std::string_view object) {
    const auto [keyword, name] = split(std::string{object});
    Outcome<void> outcome =
        queue_manager().remove(family_of(kind_of(keyword)), name, engine::Purge::no);
    rig_->await_durable();
    return outcome;
}

void Node::remove(std::string_view object) {
    must(try_remove(object));
}

Outcome<void> Node::try_put(const engine::ObjectReference& object, std::string_view data,
                            const message::Descriptor& descriptor, std::int32_t options) {
    const engine::PutRequest request{.descriptor = descriptor,
                                     .options = {options},
                                     .body = SharedBytes::copy_of(bytes_of(data))};
    return rig_
        ->await<engine::Accepted>(
            [&](auto done) { application().connection->put_one(object, request, std::move(done)); })
        .map([](const engine::Accepted&) {});
}

void Node::put(std::string_view queue, std::string_view data,
               const message::Descriptor& descriptor) {
    must(try_put({.name = QueueName{queue}}, data, descriptor));
}

std::optional<engine::Delivery> Node::get(std::string_view queue) {
    const auto opened = application().open(queue, MQOO_INPUT_SHARED);
    must(opened);
    auto got = application().get(opened->handle, {.buffer_length = wire::largest_message});
    must(application().close(opened->handle));
    if (!got && got.error().reason == Reason::no_msg_available) {
        return std::nullopt;
    }
    must(got);
    return std::move(*got);
}

std::vector<std::string> Node::drain(std::string_view queue) {
    std::vector<std::string> texts;
    while (const auto got = get(queue)) {
        texts.emplace_back(text_of(got->data.view()));
    }
    return texts;
}

std::int32_t Node::depth(std::string_view queue) const {
    return queue_manager().describe(objects::Family::queue, queue)->integer(MQIA_CURRENT_Q_DEPTH);
}

mover::Status Node::status(std::string_view channel) const {
    for (mover::Status& status : channels().statuses()) {
        if (status.channel.view() == channel) {
            return std::move(status);
        }
    }
    return {};
}

engine::SavedChannel Node::saved_sender(std::string_view channel) const {
    return queue_manager().ledger().sender(ChannelName{channel});
}

std::string Node::log() const {
    std::string all;
    for (const std::string& line : rig_->diagnostics.lines) {
        all += host + ": " + line + '\n';
    }
    return all;
}

engine::QueueManager& Node::queue_manager() const {
    return *rig_->queue_manager;
}

mover::Service& Node::channels() const {
    return process_->channels;
}

Application& Node::application() const {
    return process_->application;
}

}  // namespace quoin::simulation
