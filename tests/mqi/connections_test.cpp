// Where a connect goes, which thread may use the handle, and how a connection ends.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <future>
#include <set>
#include <vector>

#include "tests/mqi/application.hpp"

namespace quoin::mqi_test {
namespace {

using namespace std::chrono_literals;

FOR_EACH_BINDING(Threads);
FOR_EACH_BINDING(Endings);

template <typename Work>
auto on_another_thread(Work work) {
    return std::async(std::launch::async, std::move(work));
}

/// Sets an environment variable until it is destroyed.
class Variable {
public:
    Variable(const char* name, const std::string& value) : name_(name) {
        setenv(name, value.c_str(), 1);
    }
    ~Variable() { unsetenv(name_); }

private:
    const char* name_;
};

/// The reason that a connect gives. A connection that it makes is ended at once.
MQLONG try_connect(std::string name, MQLONG options = MQCNO_NONE, MQCD* channel = nullptr,
                   MQSCO* tls = nullptr) {
    MQCNO how{MQCNO_DEFAULT};
    how.Version = MQCNO_VERSION_4;
    how.Options = options;
    how.ClientConnPtr = channel;
    how.SSLConfigPtr = tls;
    MQHCONN connection = 0;
    MQLONG completion = 0;
    MQLONG reason = 0;
    MQCONNX(name.data(), &how, &connection, &completion, &reason);
    EXPECT_EQ(connection == MQHC_UNUSABLE_HCONN, completion == MQCC_FAILED);
    MQDISC(&connection, nullptr, nullptr);
    return reason;
}

MQLONG try_channel(MQCD channel, const std::string& name = "QM1") {
    return try_connect(name, MQCNO_NONE, &channel);
}

TEST(Connecting, LocalComesFirstAndThenMqserver) {
    const Server& server = Server::shared();
    EXPECT_EQ(try_connect("ABSENT"), MQRC_Q_MGR_NAME_ERROR);
    EXPECT_EQ(try_connect("QM1", MQCNO_CLIENT_BINDING), MQRC_Q_MGR_NAME_ERROR);
    EXPECT_EQ(try_connect("QM1", MQCNO_CLIENT_BINDING | MQCNO_LOCAL_BINDING), MQRC_OPTIONS_ERROR);

    // An unknown channel shows which way a connect went.
    const Variable address{"MQSERVER", "ABSENT/TCP/" + server.address()};
    EXPECT_EQ(try_connect("QM1"), MQRC_NONE);
    EXPECT_EQ(try_connect("ABSENT"), MQRC_UNKNOWN_CHANNEL_NAME);
    EXPECT_EQ(try_connect("ABSENT", MQCNO_LOCAL_BINDING), MQRC_Q_MGR_NAME_ERROR);
    EXPECT_EQ(try_connect("QM1", MQCNO_CLIENT_BINDING), MQRC_UNKNOWN_CHANNEL_NAME);
    const Variable type{"MQ_CONNECT_TYPE", "client"};
    EXPECT_EQ(try_connect("QM1"), MQRC_UNKNOWN_CHANNEL_NAME);
}

TEST(Connecting, AClientMustNameThisQueueManagerOrNone) {
    const MQCD channel = channel_to(Server::shared());
    for (const char* name : {"QM1", "", "*", "*GROUP"}) {
        EXPECT_EQ(try_channel(channel, name), MQRC_NONE) << name;
    }
    EXPECT_EQ(try_channel(channel, "qm1"), MQRC_Q_MGR_NAME_ERROR);
}

TEST(Connecting, AStoppedQueueManagerIsNotAvailableAndTheNextAddressIsTried) {
    Server stopped{"STOPPED"};
    stopped.kill();
    EXPECT_EQ(try_connect("STOPPED"), MQRC_Q_MGR_NOT_AVAILABLE);
    MQCD channel = channel_to(stopped);
    EXPECT_EQ(try_channel(channel), MQRC_HOST_NOT_AVAILABLE);
    pad_into(channel.ConnectionName, stopped.address() + "," + Server::shared().address());
    EXPECT_EQ(try_channel(channel), MQRC_NONE);
}

TEST(Connecting, ATableInTheOptionsComesAfterAnMqcdAndBeforeMqserver) {
    const std::string address = Server::shared().address();
    const std::string port = std::to_string(std::stoi(address.substr(address.find('(') + 1)));
    std::string path = std::getenv("QUOIN_DATA") + std::string{"/table.json"};
    const std::string rest = R"(", "type": "clientConnection", "clientConnection": {"connection":
        [{"host": "127.0.0.1", "port": )" +
                             port + R"(}], "queueManager": "ANY"}})";
    std::ofstream{path} << R"({"channel": [{"name": "DEV.APP.SVRCONN)" << rest
                        << R"(, {"name": "ABSENT)" << rest << "]}";
    const Variable server{"MQSERVER", "malformed"};
    MQCD channel{MQCD_CLIENT_CONN_DEFAULT};
    const auto connect = [&](MQLONG options, MQCD* definition) {
        MQCNO how{MQCNO_DEFAULT};
        how.Version = MQCNO_VERSION_6;
        how.Options = options;
        how.ClientConnPtr = definition;
        how.CCDTUrlPtr = path.data();
        how.CCDTUrlLength = static_cast<MQLONG>(path.size());
        MQHCONN connection = 0;
        MQLONG reason = -1;
        MQCONNX(std::string{"*ANY"}.data(), &how, &connection, nullptr, &reason);
        MQDISC(&connection, nullptr, nullptr);
        return reason;
    };
    EXPECT_EQ(connect(MQCNO_NONE, nullptr), MQRC_NONE);
    EXPECT_EQ(connect(MQCNO_NONE, &channel), MQRC_CD_ERROR);
    EXPECT_EQ(connect(MQCNO_CD_FOR_OUTPUT_ONLY, &channel), MQRC_NONE);
    EXPECT_EQ(text(channel.ChannelName) + text(channel.ConnectionName),
              "DEV.APP.SVRCONN" + address);
    EXPECT_EQ(connect(MQCNO_USE_CD_SELECTION, &channel), MQRC_NONE);
    pad_into(channel.ChannelName, "ABSENT");
    EXPECT_EQ(connect(MQCNO_USE_CD_SELECTION, &channel), MQRC_UNKNOWN_CHANNEL_NAME);
}

TEST(Connecting, ProtectionThatIsAskedForIsNeverSilentlyDropped) {
    const Server& server = Server::shared();
    MQCD channel = channel_to(server);
    MQSCO tls{MQSCO_DEFAULT};
    pad_into(tls.KeyRepository, "keys");
    EXPECT_EQ(try_connect("QM1", MQCNO_NONE, &channel, &tls), MQRC_NONE) << "only a cipher asks";
    channel.Version = MQCD_VERSION_7;
    pad_into(channel.SSLCipherSpec, "ANY_TLS12");
    EXPECT_EQ(try_channel(channel), MQRC_KEY_REPOSITORY_ERROR);
    channel = channel_to(server);
    pad_into(channel.SecurityExit, "guard(check)");
    EXPECT_EQ(try_channel(channel), MQRC_CLIENT_EXIT_LOAD_ERROR);

    server.mqsc("DEFINE CHANNEL(SSLCIPH) CHLTYPE(SVRCONN) SSLCIPH(ANY_TLS12)");
    EXPECT_EQ(try_channel(channel_to(server, "SSLCIPH")), MQRC_SSL_INITIALIZATION_ERROR);
    for (const std::string exit : {"SCYEXIT", "SENDEXIT", "RCVEXIT"}) {
        server.mqsc("DEFINE CHANNEL(" + exit + ") CHLTYPE(SVRCONN) " + exit + "('guard(check)')");
        EXPECT_EQ(try_channel(channel_to(server, exit)), MQRC_CHANNEL_NOT_AVAILABLE);
        EXPECT_NE(server.log().find("the channel has " + exit + " set"), std::string::npos);
        server.mqsc("ALTER CHANNEL(" + exit + ") CHLTYPE(SVRCONN) " + exit + "(' ')");
        EXPECT_EQ(try_channel(channel_to(server, exit)), MQRC_NONE) << "as the log advises";
    }
}

TEST(Connecting, AChannelLimitsItsInstancesAndTheLengthOfItsMessages) {
    const Server& server = Server::shared();
    server.mqsc("DEFINE CHANNEL(NARROW) CHLTYPE(SVRCONN) MAXMSGL(10) MAXINST(1)\nDEFINE QL(WIDE)");
    Application client{channel_to(server, "NARROW")};
    EXPECT_EQ(try_channel(channel_to(server, "NARROW")), MQRC_CHANNEL_NOT_AVAILABLE);

    const MQHOBJ queue = client.open("WIDE");
    EXPECT_EQ(client.put(queue, "eleven long"), MQRC_DATA_LENGTH_ERROR);
    EXPECT_NE(server.log().find("ALTER CHANNEL('NARROW') CHLTYPE(SVRCONN) MAXMSGL(11)"),
              std::string::npos);
    Application local{Binding::local};
    local.put(local.open("WIDE"), "eleven long");
    EXPECT_EQ(client.get(queue).reason, MQRC_DATA_LENGTH_ERROR);
    EXPECT_EQ(client.get(queue, {.options = MQGMO_ACCEPT_TRUNCATED_MSG, .room = 10}).data,
              "eleven lon");
}

TEST(Heartbeats, KeepAWaitingOrIdleClientAndExposeASilentServer) {
    Server server{"BEATING"};
    server.mqsc("DEFINE CHANNEL(QUICK) CHLTYPE(SVRCONN) HBINT(2)");
    MQCD channel = channel_to(server, "QUICK");
    channel.HeartbeatInterval = 1;
    Application idle{channel};
    Application waiting{channel};
    EXPECT_EQ(waiting.get(waiting.open("DEV.QUEUE.1"), {MQGMO_WAIT, 4500}).reason,
              MQRC_NO_MSG_AVAILABLE);
    EXPECT_EQ(idle.commit(), MQRC_NONE);

    server.signal(SIGSTOP);
    EXPECT_EQ(idle.commit(), MQRC_CONNECTION_BROKEN);
    server.signal(SIGCONT);
}

TEST_P(Threads, AnUnsharedHandleBelongsToItsThreadAndEndsWithIt) {
    app.put(queue, "taken");
    on_another_thread([&] {
        Application own{GetParam(), MQCNO_HANDLE_SHARE_NONE};
        EXPECT_EQ(on_another_thread([&] { return own.commit(); }).get(), MQRC_HCONN_ERROR);
        EXPECT_EQ(own.get(own.open(queue_name), {MQGMO_SYNCPOINT}).data, "taken");
        own.connection = MQHC_UNUSABLE_HCONN;
    }).get();
    EXPECT_EQ(app.get(queue, {MQGMO_WAIT, 60'000}).descriptor.BackoutCount, 1);
}

TEST_P(Threads, ConnectingAgainGivesTheSameHandleWithAWarning) {
    const Variable address{"MQSERVER", "DEV.APP.SVRCONN/TCP/" + Server::shared().address()};
    const Variable type{"MQ_CONNECT_TYPE", GetParam() == Binding::tcp ? "CLIENT" : "LOCAL"};
    char name[] = "QM1";
    MQHCONN first = 0;
    MQHCONN second = 0;
    MQCONN(name, &first, &completion, &reason);
    EXPECT_EQ(reason, MQRC_NONE);
    MQCONN(name, &second, &completion, &reason);
    EXPECT_EQ(std::tie(completion, reason, second),
              std::tuple(MQCC_WARNING, MQRC_ALREADY_CONNECTED, first));
    EXPECT_EQ(on_another_thread([] { return try_connect("QM1"); }).get(), MQRC_NONE);
    MQDISC(&first, &completion, &reason);
}

TEST_P(Threads, AHandleThatDoesNotBlockReportsACallInProgress) {
    Application shared{GetParam(), MQCNO_HANDLE_SHARE_NO_BLOCK};
    const MQHOBJ handle = shared.open(queue_name);
    auto waiting = on_another_thread([&] {
        Got got;
        do {
            got = shared.get(handle, {MQGMO_WAIT, MQWI_UNLIMITED});
        } while (got.reason == MQRC_CALL_IN_PROGRESS);
        return got.data;
    });
    wait_until([&] { return shared.commit() == MQRC_CALL_IN_PROGRESS; });
    app.put(queue, "wake");
    EXPECT_EQ(waiting.get(), "wake");
}

TEST_P(Threads, ManyThreadsOnSharedAndOwnHandlesLoseAndRepeatNothing) {
    constexpr std::size_t each = 100;
    std::vector<std::future<std::vector<std::string>>> threads;
    threads.reserve(8);
    for (int thread = 0; thread < 8; ++thread) {
        threads.push_back(on_another_thread([&, thread] {
            Application own{GetParam(), MQCNO_HANDLE_SHARE_NONE};
            const MQHOBJ input = own.open(queue_name);
            std::vector<std::string> got;
            for (std::size_t count = 0; count < each; ++count) {
                app.put(queue, std::to_string((thread * each) + count));
                got.push_back(own.get(input).data);
            }
            return got;
        }));
    }
    std::set<std::string> all;
    for (auto& thread : threads) {
        const std::vector<std::string> got = thread.get();
        all.insert(got.begin(), got.end());
    }
    EXPECT_EQ(all.size(), threads.size() * each);
    EXPECT_FALSE(all.contains(""));
}

TEST_P(Threads, SignalsDoNotInterruptACall) {
    struct sigaction without_restart{};
    without_restart.sa_handler = [](int) {};
    sigaction(SIGUSR1, &without_restart, nullptr);
    const std::string data = pattern(3'000'000);
    std::promise<Got> result;
    std::thread getter{
        [&] { result.set_value(app.get(queue, {MQGMO_WAIT, MQWI_UNLIMITED, 3'000'000})); }};
    auto putter = on_another_thread([&] {
        std::this_thread::sleep_for(10ms);
        Application other{GetParam()};
        other.put(other.open(queue_name), data);
    });
    auto got = result.get_future();
    while (got.wait_for(100us) == std::future_status::timeout) {
        pthread_kill(getter.native_handle(), SIGUSR1);
    }
    getter.join();
    putter.get();
    EXPECT_TRUE(got.get().data == data);
}

TEST_P(Threads, ACallFromASignalHandlerDoesNotWaitForTheOneThatItInterrupted) {
#ifdef __SANITIZE_THREAD__
    GTEST_SKIP() << "the refusal allocates, which ThreadSanitizer forbids in any signal handler";
#endif
    static MQHCONN interrupted = MQHC_UNUSABLE_HCONN;
    static std::atomic<MQLONG> nested_reason;
    interrupted = app.connection;
    nested_reason = MQRC_NONE;
    struct sigaction commit{};
    commit.sa_handler = [](int) {
        MQLONG nested_completion = MQCC_OK;
        MQLONG outcome = MQRC_NONE;
        MQCMIT(interrupted, &nested_completion, &outcome);
        nested_reason = outcome;
    };
    sigaction(SIGUSR1, &commit, nullptr);
    Application other{GetParam()};
    const MQHOBJ output = other.open(queue_name);
    other.put(output, "first");
    std::thread getter{[&] {
        app.get(queue);
        app.get(queue, {MQGMO_WAIT, MQWI_UNLIMITED});
    }};
    while (other.inquire(output, MQIA_CURRENT_Q_DEPTH) > 0) {
    }
    while (nested_reason != MQRC_CALL_IN_PROGRESS) {
        std::this_thread::sleep_for(200ms);
        pthread_kill(getter.native_handle(), SIGUSR1);
        std::this_thread::sleep_for(10ms);
    }
    other.put(output, "second");
    getter.join();
    EXPECT_EQ(app.commit(), MQRC_NONE);
}

TEST_P(Threads, AThreadMayEndWithItsCancellationPending) {
    std::thread{[&] {
        Application own{GetParam(), MQCNO_HANDLE_SHARE_NONE};
        own.put(own.open(queue_name), "uncommitted", MQPMO_SYNCPOINT);
        own.connection = MQHC_UNUSABLE_HCONN;
        pthread_cancel(pthread_self());
    }}.join();
    while (app.inquire(queue, MQIA_CURRENT_Q_DEPTH) > 0) {
    }
    EXPECT_EQ(app.drain(queue), "");
}

TEST_P(Endings, AChildOfForkInheritsNoHandleAndSpoilsNone) {
    app.put(queue, "pending", MQPMO_SYNCPOINT);
    const pid_t child = fork();
    if (child == 0) {
        _exit(app.disconnect() == MQRC_HCONN_ERROR ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(app.back_out(), MQRC_NONE);
    EXPECT_EQ(app.drain(queue), "");
}

TEST_P(Endings, ALostServerGives2009WithoutASignalAndTheThreadMayConnectAgain) {
    Server server{GetParam() == Binding::tcp ? "LOST.TCP" : "LOST.LOCAL"};
    Application idle{GetParam(), MQCNO_HANDLE_SHARE_NONE, server};
    const MQHOBJ handle = idle.open("DEV.QUEUE.1");
    Application waiter{GetParam(), MQCNO_HANDLE_SHARE_BLOCK, server};
    const MQHOBJ input = waiter.open("DEV.QUEUE.1");
    auto waiting =
        on_another_thread([&] { return waiter.get(input, {MQGMO_WAIT, MQWI_UNLIMITED}); });
    server.kill();
    EXPECT_EQ(waiting.get().reason, MQRC_CONNECTION_BROKEN);

    server.start();
    Application again{GetParam(), MQCNO_HANDLE_SHARE_NONE, server};
    EXPECT_EQ(again.commit(), MQRC_NONE);
    EXPECT_EQ(idle.put(handle, pattern(1'000'000)), MQRC_CONNECTION_BROKEN);
    EXPECT_EQ(idle.commit(), MQRC_CONNECTION_BROKEN);
    EXPECT_EQ(idle.disconnect(), MQRC_CONNECTION_BROKEN);
    EXPECT_EQ(idle.commit(), MQRC_HCONN_ERROR);
}

}  // namespace
}  // namespace quoin::mqi_test
