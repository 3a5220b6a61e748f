// When a local connection shares memory, and when it lets go of it.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

int passages_mapped() {
    std::ifstream maps{"/proc/self/maps"};
    int count = 0;
    for (std::string line; std::getline(maps, line);) {
        count += line.find("quoin-passage") != std::string::npos ? 1 : 0;
    }
    return count;
}

bool holds_in_a_child(const auto& check) {
    const pid_t child = fork();
    if (child == 0) {
        _exit(check() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

FOR_EACH_BINDING(SharedMemory);

TEST_P(SharedMemory, IsOnlyForALocalConnectionThatIsNotIsolated) {
    const int before = passages_mapped();
    const Application isolated{GetParam(), MQCNO_ISOLATED_BINDING | MQCNO_HANDLE_SHARE_BLOCK};
    EXPECT_EQ(passages_mapped(), before);
    Application usual{GetParam()};
    EXPECT_EQ(passages_mapped(), before + (GetParam() == Binding::local ? 1 : 0));
    usual.disconnect();
    EXPECT_EQ(passages_mapped(), before);
}

TEST_P(SharedMemory, IsNotLeftToAChildThatAConsumerForks) {
    static bool is_child_free = false;
    MQCBD callback{MQCBD_DEFAULT};
    callback.CallbackFunction =
        reinterpret_cast<MQPTR>(+[](MQHCONN connection, MQMD*, MQGMO*, MQBYTE*, MQCBC* context) {
            if (context->CallType == MQCBCT_MSG_REMOVED) {
                is_child_free = holds_in_a_child([] { return passages_mapped() == 0; });
                MQCTLO options{MQCTLO_DEFAULT};
                MQLONG ignored = 0;
                MQCTL(connection, MQOP_STOP, &options, &ignored, &ignored);
            }
        });
    is_child_free = false;
    app.put(queue, "fork");
    MQMD descriptor = new_descriptor();
    MQGMO get{MQGMO_DEFAULT};
    MQCB(app.connection, MQOP_REGISTER, &callback, queue, &descriptor, &get, &completion, &reason);
    MQCTLO control{MQCTLO_DEFAULT};
    MQCTL(app.connection, MQOP_START_WAIT, &control, &completion, &reason);
    EXPECT_TRUE(is_child_free);
}

TEST_P(SharedMemory, IsDoneWithoutByAProcessWithOneDescriptorLeft) {
#ifdef QUOIN_SANITIZED
    GTEST_SKIP() << "UBSan needs two descriptors of its own to check an object's type";
#endif
    EXPECT_TRUE(holds_in_a_child([&] {
        const rlimit few{64, 64};
        setrlimit(RLIMIT_NOFILE, &few);
        int last = -1;
        for (int next = dup(0); next >= 0; next = dup(0)) {
            last = next;
        }
        close(last);
        Application cramped{Binding::local};
        return cramped.put(cramped.open(queue_name), "squeezed") == MQRC_NONE;
    }));
    EXPECT_EQ(app.drain(queue), "squeezed");
}

TEST(SharedMemoryOfALostServer, TakesNoAsynchronousPut) {
    Server server{"LOST.SHARER"};
    Application app{Binding::local, MQCNO_HANDLE_SHARE_BLOCK, server};
    const MQHOBJ queue = app.open("DEV.QUEUE.1");
    server.kill();
    EXPECT_EQ(app.put(queue, "unheard", MQPMO_ASYNC_RESPONSE | MQPMO_NO_SYNCPOINT),
              MQRC_CONNECTION_BROKEN);
}

}  // namespace
}  // namespace quoin::mqi_test
