#include "tests/mqi/server.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

namespace quoin::mqi_test {
namespace {

std::string data_folder;
std::optional<Server> shared_server;

class Surroundings : public testing::Environment {
    void SetUp() override {
        data_folder = std::filesystem::temp_directory_path() / "quoin-mqi-XXXXXX";
        ASSERT_NE(mkdtemp(data_folder.data()), nullptr);
        setenv("QUOIN_DATA", data_folder.c_str(), 1);
        for (const char* variable : {"MQSERVER", "MQ_CONNECT_TYPE", "MQAPPLNAME", "MQCCSID",
                                     "MQCCDTURL", "MQCHLLIB", "MQCHLTAB", "MQCLNTCF"}) {
            unsetenv(variable);
        }
    }

    void TearDown() override {
        shared_server.reset();
        std::filesystem::remove_all(data_folder);
    }
};

const auto* const surroundings = testing::AddGlobalTestEnvironment(new Surroundings);

std::string contents_of(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream{path}.rdbuf();
    return text.str();
}

/// Runs `quoin`, which does not outlive this program.
pid_t spawn(std::vector<const char*> arguments, const std::string& input,
            const std::string& output) {
    arguments.push_back(nullptr);
    const int from = open(input.c_str(), O_RDONLY | O_CLOEXEC);
    const int to = open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRWXU);
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(from, STDIN_FILENO);
        dup2(to, STDOUT_FILENO);
        dup2(to, STDERR_FILENO);
        execv(QUOIN_PROGRAMS "/quoin", const_cast<char**>(arguments.data()));
        _exit(127);
    }
    close(from);
    close(to);
    return child;
}

int status_of(pid_t process) {
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
    return status;
}

}  // namespace

void wait_until(const std::function<bool()>& holds) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline) {
            throw std::runtime_error{"gave up waiting"};
        }
        std::this_thread::sleep_for(std::chrono::milliseconds{2});
    }
}

Server::Server(std::string name)
    : name_(std::move(name)), log_path_(data_folder + "/" + name_ + ".log") {
    start();
}

Server::~Server() {
    if (process_ != 0) {
        signal(SIGTERM);
        EXPECT_EQ(status_of(process_), 0) << log();
    }
}

Server& Server::shared() {
    return shared_server ? *shared_server : shared_server.emplace("QM1");
}

void Server::start() {
    process_ = spawn({"quoin", "serve", name_.c_str(), "--dev", "--mqsc", QUOIN_OPEN_TO_ALL,
                      "--http-port", "0", "--port", port_.c_str()},
                     "/dev/null", log_path_);
    wait_until([&] { return log().find("Started queue manager") != std::string::npos; });
    const std::string text = log();
    const std::string marker = "Listening on 127.0.0.1:";
    port_ = std::to_string(std::stoi(text.substr(text.find(marker) + marker.size())));
}

void Server::kill() {
    signal(SIGKILL);
    status_of(std::exchange(process_, 0));
}

void Server::quiesce() const {
    const std::string output = log_path_ + ".output";
    ASSERT_EQ(status_of(spawn({"endmqm", name_.c_str()}, "/dev/null", output)), 0)
        << contents_of(output);
}

void Server::end(std::vector<const char*> options) {
    const std::string output = log_path_ + ".output";
    options.insert(options.begin(), "endmqm");
    options.push_back(name_.c_str());
    ASSERT_EQ(status_of(spawn(options, "/dev/null", output)), 0) << contents_of(output);
    EXPECT_EQ(status_of(std::exchange(process_, 0)), 0) << log();
}

void Server::signal(int number) const {
    ASSERT_GT(process_, 0);
    ::kill(process_, number);
}

std::string Server::address() const {
    return "127.0.0.1(" + port_ + ")";
}

std::string Server::log() const {
    return contents_of(log_path_);
}

std::size_t Server::peak_memory() const {
    std::ifstream status{"/proc/" + std::to_string(process_) + "/status"};
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    status >> word;
    return std::stoul(word) * 1024;
}

void Server::mqsc(const std::string& script) const {
    const std::string input = log_path_ + ".script";
    const std::string output = log_path_ + ".output";
    std::ofstream{input} << script << '\n';
    ASSERT_EQ(status_of(spawn({"runmqsc", name_.c_str()}, input, output)), 0)
        << contents_of(output);
}

}  // namespace quoin::mqi_test
