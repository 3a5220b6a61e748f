// A real `quoin serve`, in a data folder that belongs to this test program.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

namespace quoin::mqi_test {

class Server {
public:
    /// Starts it, with the developer objects, on a free loopback port.
    explicit Server(std::string name);
    ~Server();

    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    /// The one that tests share, QM1.
    static Server& shared();

    void start();
    void kill();
    /// Asks it to end once its applications have gone, and does not wait.
    void quiesce() const;
    /// Runs endmqm with these options, and waits for the end.
    void end(std::vector<const char*> options);
    void signal(int number) const;

    [[nodiscard]] const std::string& name() const { return name_; }
    /// `127.0.0.1(port)`.
    [[nodiscard]] std::string address() const;
    [[nodiscard]] std::string log() const;

    /// The most that has been resident, in bytes.
    [[nodiscard]] std::size_t peak_memory() const;

    /// Runs commands, which must succeed.
    void mqsc(const std::string& script) const;

private:
    std::string name_;
    std::string log_path_;
    std::string port_ = "0";
    pid_t process_ = 0;
};

/// Polls until `holds`, and throws if that takes so long that the test must have hung.
void wait_until(const std::function<bool()>& holds);

}  // namespace quoin::mqi_test
