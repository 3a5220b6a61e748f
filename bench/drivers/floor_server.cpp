// The floor: a server that only moves and syncs bytes, to show what the machine allows. It has one
// thread and its lists in memory, and no checksums, indexes or recovery. It trusts its clients.
#include <array>
#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "bench/drivers/floor.hpp"
#include "bench/drivers/loopback.hpp"
#include "bench/drivers/workload.hpp"

namespace quoin::bench {
namespace {

/// A file that is written whole at the start, so that no later sync has to touch its metadata.
class Log {
public:
    explicit Log(const char* path) : file_(checked(open_direct(path), "opening the log")) {
        for (std::size_t written = 0; written < file_size; written += sizeof(Buffer)) {
            used_ = sizeof(Buffer);
            sync();
        }
    }

    void append(std::string_view bytes) {
        if (used_ + bytes.size() > sizeof(Buffer)) {
            sync();
        }
        used_ += bytes.copy(&buffer_->bytes[used_], bytes.size());
    }

    void sync() {
        const std::size_t length = (used_ + block_size - 1) / block_size * block_size;
        if (offset_ + length > file_size) {
            offset_ = 0;
        }
        const auto written = ::pwrite(file_, buffer_.get(), length, static_cast<off_t>(offset_));
        if (checked(static_cast<int>(written), "writing the log") != static_cast<int>(length)) {
            fail("the log's disk is full");
        }
        offset_ += length;
        used_ = 0;
    }

private:
    static constexpr std::size_t block_size = 4096;
    static constexpr std::size_t file_size = 64 << 20;

    struct alignas(block_size) Buffer {
        std::array<char, 4 << 20> bytes;
    };

    /// Some file systems have no O_DIRECT.
    static int open_direct(const char* path) {
        constexpr int flags = O_WRONLY | O_CREAT | O_DSYNC;
        const int file = ::open(path, flags | O_DIRECT, 0600);
        return file >= 0 ? file : ::open(path, flags, 0600);
    }

    int file_;
    std::unique_ptr<Buffer> buffer_ = std::make_unique<Buffer>();
    std::size_t used_ = 0;
    std::size_t offset_ = 0;
};

struct Client {
    int socket = -1;
    std::string input;
    std::string output;
    std::vector<std::string> uncommitted;
    /// For a message or a sync. Its later verbs wait too.
    bool waiting = false;
};

/// A message is kept as the frame that put it, and that frame answers a get.
struct List {
    std::deque<std::string> messages;
    std::deque<Client*> getters;
};

class Server {
public:
    Server(std::size_t port, const char* log)
        : log_(log), listener_(loopback_socket(port, ::bind)) {
        checked(::listen(listener_, SOMAXCONN), "listen");
        watch(listener_);
    }

    [[noreturn]] void run() {
        std::array<epoll_event, 256> events{};
        for (;;) {
            // A group of commits is as large as it can be without waiting for anybody.
            const int count =
                ::epoll_wait(poller_, events.data(), events.size(), committing_.empty() ? -1 : 0);
            for (int index = 0; index < count; ++index) {
                attend(events[static_cast<std::size_t>(index)].data.fd);
            }
            if (count == 0) {
                commit_group();
            }
        }
    }

private:
    void watch(int socket) const {
        epoll_event event{.events = EPOLLIN, .data = {.fd = socket}};
        checked(::epoll_ctl(poller_, EPOLL_CTL_ADD, socket, &event), "epoll_ctl");
    }

    void attend(int socket) {
        if (socket == listener_) {
            const int accepted = checked(::accept(listener_, nullptr, nullptr), "accept");
            clients_[accepted].socket = accepted;
            watch(accepted);
            return;
        }
        Client& client = clients_.at(socket);
        const ssize_t length = ::recv(socket, received_.data(), received_.size(), 0);
        if (length <= 0) {
            forget(client);
            return;
        }
        client.input.append(received_.data(), static_cast<std::size_t>(length));
        advance(client);
    }

    void forget(Client& client) {
        for (auto& [number, list] : lists_) {
            std::erase(list.getters, &client);
        }
        std::erase(committing_, &client);
        const int socket = client.socket;
        clients_.erase(socket);
        ::close(socket);
    }

    /// Verbs that came together are answered together.
    void advance(Client& client) {
        while (!client.waiting) {
            const auto header = whole_frame(client.input);
            if (!header) {
                send_all(client.socket, client.output);
                return;
            }
            perform(client, *header,
                    std::string_view(client.input).substr(0, header->frame_size()));
            client.input.erase(0, header->frame_size());
        }
    }

    void perform(Client& client, const Header& header, std::string_view frame) {
        if (header.verb == Verb::get) {
            get(client, lists_[header.list]);
            return;
        }
        client.output += Header{}.bytes();
        if (header.verb == Verb::put) {
            deliver(std::string(frame));
            return;
        }
        log_.append(frame);
        if (header.verb == Verb::persistent_put) {
            client.uncommitted.emplace_back(frame);
        } else {
            client.waiting = true;
            committing_.push_back(&client);
        }
    }

    static void get(Client& client, List& list) {
        if (list.messages.empty()) {
            client.waiting = true;
            list.getters.push_back(&client);
        } else {
            client.output += list.messages.front();
            list.messages.pop_front();
        }
    }

    void deliver(std::string frame) {
        List& list = lists_[whole_frame(frame)->list];
        if (list.getters.empty()) {
            list.messages.push_back(std::move(frame));
            return;
        }
        Client& getter = *list.getters.front();
        list.getters.pop_front();
        getter.output += frame;
        resume(getter);
    }

    void resume(Client& client) {
        client.waiting = false;
        advance(client);
    }

    void commit_group() {
        log_.sync();
        for (Client* client : std::exchange(committing_, {})) {
            for (std::string& frame : client->uncommitted) {
                deliver(std::move(frame));
            }
            client->uncommitted.clear();
            resume(*client);
        }
    }

    Log log_;
    int listener_;
    int poller_ = checked(::epoll_create1(0), "epoll_create1");
    std::unordered_map<int, Client> clients_;
    std::unordered_map<std::uint32_t, List> lists_;
    std::vector<Client*> committing_;
    std::array<char, 8 * message_size> received_{};
};

}  // namespace
}  // namespace quoin::bench

int main(int argc, char** argv) {
    using namespace quoin::bench;
    if (argc != 3) {
        fail("arguments: PORT LOG_FILE");
    }
    Server(parse_count(argv[1]), argv[2]).run();
}
