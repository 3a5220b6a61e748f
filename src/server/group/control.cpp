#include "server/group/control.hpp"

#include <sys/socket.h>
#include <sys/stat.h>

#include <array>

#include "installation/local_socket.hpp"
#include "replica/fields.hpp"
#include "server/files.hpp"

namespace quoin::server::group {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view report_word = "report";
constexpr std::string_view handover_word = "handover ";
constexpr std::size_t longest_request = 256;

struct Answer {
    /// Empty if the request has succeeded.
    std::string refusal;
    replica::Report report;

    static auto fields(auto& self) { return std::tie(self.refusal, self.report); }
};

fs::path control_folder(const fs::path& folder) {
    return folder / "control";
}

Result<Bytes> exchange(const net::Descriptor& socket, std::string_view request) {
    constexpr timeval patience{.tv_sec = 5};
    setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (send(socket.get(), request.data(), request.size(), MSG_NOSIGNAL) < 0) {
        return net::cannot("ask", "the replica");
    }
    Bytes answer;
    for (std::array<std::byte, 4096> buffer{};;) {
        const ssize_t size =
            TEMP_FAILURE_RETRY(recv(socket.get(), buffer.data(), buffer.size(), 0));
        if (size <= 0) {
            return answer;
        }
        answer.insert(answer.end(), buffer.begin(), buffer.begin() + size);
    }
}

Result<replica::Report> ask(const fs::path& folder, const std::string& request) {
    const auto connected = installation::connect_locally(control_folder(folder));
    if (!connected) {
        return fail("it is not running as a replica of a group");
    }
    return exchange(net::Descriptor{*connected}, request + '\n')
        .and_then([](const Bytes& bytes) -> Result<replica::Report> {
            Decoder decoder{bytes};
            Answer answer;
            replica::get_fields(decoder, answer);
            if (!decoder.ok() || !answer.refusal.empty()) {
                return fail(decoder.ok() ? answer.refusal : "the replica has not answered");
            }
            return answer.report;
        });
}

}  // namespace

bool may_be_replica(const fs::path& folder) {
    return may_exist(installation::socket_path(control_folder(folder)));
}

Result<replica::Report> ask_for_report(const fs::path& folder) {
    return ask(folder, std::string{report_word});
}

Result<replica::Report> ask_for_handover(const fs::path& folder, const std::string& successor) {
    return ask(folder, std::string{handover_word} + successor);
}

Result<net::Descriptor> open_control_socket(const fs::path& folder) {
    const fs::path own = control_folder(folder);
    mkdir(own.c_str(), S_IRWXU);
    const auto socket = installation::listen_locally(own);
    if (!socket) {
        return net::cannot("listen on", installation::socket_path(own).native(),
                           socket.error().value());
    }
    return net::Descriptor{*socket};
}

void remove_control_socket(const fs::path& folder) {
    unlink(installation::socket_path(control_folder(folder)).c_str());
    rmdir(control_folder(folder).c_str());
}

Control::Control(net::EventLoop& loop, Diagnostics& log, net::Descriptor listening_socket,
                 Handler& handler)
    : loop_(loop),
      handler_(handler),
      listener_(loop, log, std::move(listening_socket), [this](net::Descriptor socket) {
          if (!visitors_.emplace_back(*this, std::move(socket)).stream.start()) {
              visitors_.pop_back();
          }
      }) {}

Bytes Control::answer(std::string_view request) {
    Result<void> done;
    if (request.starts_with(handover_word)) {
        done = handler_.hand_over(std::string{request.substr(handover_word.size())});
    } else if (request != report_word) {
        done = fail("the replica does not know that request");
    }
    return replica::bytes_of_fields(Answer{done ? "" : done.error().message, handler_.report()});
}

void Control::Visitor::on_bytes(ByteView bytes) {
    request += quoin::text_of(bytes);
    const std::size_t end = request.find('\n');
    if (end != std::string::npos || request.size() > longest_request) {
        // The socket takes so short an answer at once.
        stream.send_copy(control.answer(request.substr(0, std::min(end, longest_request))));
        stream.close();
    }
}

void Control::Visitor::on_closed() {
    std::erase_if(control.visitors_, [this](const Visitor& each) { return &each == this; });
}

}  // namespace quoin::server::group
