#include "passage/handover.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace quoin::passage {
namespace {

struct Envelope {
    Envelope() = default;
    Envelope(const Envelope&) = delete;
    Envelope& operator=(const Envelope&) = delete;
    ~Envelope() = default;

    char mark = 0;
    iovec vector{&mark, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{.msg_iov = &vector,
                   .msg_iovlen = 1,
                   .msg_control = control.data(),
                   .msg_controllen = control.size()};
};

constexpr char with_descriptor = 'Y';
constexpr char without_descriptor = 'N';

}  // namespace

Result<void> hand_over(int socket, int descriptor) {
    if (descriptor < 0) {
        if (send(socket, &without_descriptor, 1, MSG_NOSIGNAL) == 1) {
            return {};
        }
    } else {
        Envelope envelope;
        envelope.mark = with_descriptor;
        cmsghdr* const header = CMSG_FIRSTHDR(&envelope.message);
        *header = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
        std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
        if (sendmsg(socket, &envelope.message, MSG_NOSIGNAL) == 1) {
            return {};
        }
    }
    return fail("cannot send the shared memory: " + std::generic_category().message(errno));
}

Result<int> take_over(int socket) {
    Envelope envelope;
    const auto size = TEMP_FAILURE_RETRY(recvmsg(socket, &envelope.message, MSG_CMSG_CLOEXEC));
    if (size == 1 && envelope.mark == without_descriptor) {
        return -1;
    }
    if (size != 1 || envelope.mark != with_descriptor) {
        return fail("the queue manager did not answer the request for shared memory");
    }
    const cmsghdr* const header = CMSG_FIRSTHDR(&envelope.message);
    if (header == nullptr || header->cmsg_type != SCM_RIGHTS) {
        return fail("this process has too many open files to take the shared memory");
    }
    int descriptor = -1;
    std::memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
    return descriptor;
}

}  // namespace quoin::passage
