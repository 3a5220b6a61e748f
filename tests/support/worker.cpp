// worker CONFIGURATION [TRIGGER]: a worker that does what each message says, and prints it.
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include <quoin/worker.hpp>

namespace kit = quoin::kit;

int main(int count, char** arguments) {
    const kit::Config config = kit::read_config_file(arguments[1]);
    const auto handle = [&](kit::Job& job) {
        const std::string& body = job.message().body;
        std::printf("%s\n", body.substr(0, body.find_first_of("\r\n")).c_str());
        std::fflush(stdout);
        if (!config.output_qname().empty()) {
            job.output({"out " + body});
        }
        job.reply({"reply " + body});
        if (body.starts_with("fail") ||
            (body == "flaky" && job.message().descriptor.BackoutCount < 2)) {
            throw std::runtime_error{body};
        }
        if (body == "odd") {
            throw 7;
        }
        if (body == "outage") {
            throw kit::Outage{"no database"};
        }
        if (body == "crash") {
            std::raise(SIGKILL);
        }
        if (body == "signal") {
            std::raise(SIGTERM);
        }
    };
    return kit::run_worker(config, {handle}, count > 2 ? arguments[2] : "");
}
