// All that a pattern's flow needs while one point is measured: its files, a port, and for
// `http-call` a service to call. Its calls throw std::runtime_error.
#pragma once

#include <filesystem>
#include <memory>

#include "net/descriptor.hpp"
#include "sizing/measuring/point.hpp"

namespace quoin::sizing {

class PatternStage {
public:
    /// It makes the folder, and removes it at its end.
    PatternStage(const Point& point, std::filesystem::path folder);
    ~PatternStage();

    PatternStage(const PatternStage&) = delete;
    PatternStage& operator=(const PatternStage&) = delete;

    [[nodiscard]] const Workload& workload() const { return workload_; }

    /// If the pattern logs to a file or a database, that must now be as large as these messages.
    void check_log(std::size_t messages) const;

private:
    class EchoService;

    std::string pattern_;
    std::filesystem::path folder_;
    /// Bound and never listened on, so that the kernel gives its port to nobody else.
    net::Descriptor port_holder_;
    std::unique_ptr<EchoService> service_;
    Workload workload_;
};

}  // namespace quoin::sizing
