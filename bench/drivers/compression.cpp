// The bytes and CPU time of each method of COMPMSG, for the data of an MQPUT. It runs the channel's
// own code without a socket, and counts only this thread's CPU time, so a busy machine will do.
#include "wire/compression/compression.hpp"

#include <array>
#include <ctime>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "wire/calls.hpp"
#include "wire/splitting.hpp"

namespace quoin::wire {
namespace {

/// English prose that every Debian system has.
constexpr const char* prose_file = "/usr/share/common-licenses/GPL-3";
constexpr std::size_t sample_size = 30'000;
constexpr int runs = 21;

struct Method {
    const char* name;
    DataMethod value;
};

constexpr std::array methods{
    Method{"RLE", DataMethod::run_length}, Method{"ZLIBFAST", DataMethod::zlib_fast},
    Method{"ZLIBHIGH", DataMethod::zlib_high}, Method{"LZ4FAST", DataMethod::lz4_fast},
    Method{"LZ4HIGH", DataMethod::lz4_high}};

std::string prose() {
    std::ifstream file{prose_file};
    return {std::istreambuf_iterator<char>{file}, {}};
}

std::string payments() {
    std::mt19937 random;
    std::string text;
    while (text.size() < sample_size) {
        const std::array drawn{random(), random() % 100'000, random() % 100, random(), random()};
        text += fmt::format(
            "<CdtTrfTxInf>\n  <PmtId><EndToEndId>E2E-{:010}</EndToEndId></PmtId>\n"
            "  <Amt><InstdAmt Ccy=\"EUR\">{}.{:02}</InstdAmt></Amt>\n"
            "  <CdtrAcct><Id><IBAN>XX{:010}{:010}</IBAN></Id></CdtrAcct>\n</CdtTrfTxInf>\n",
            drawn[0], drawn[1], drawn[2], drawn[3], drawn[4]);
    }
    return text;
}

std::string noise() {
    std::string bytes(sample_size, '\0');
    std::ranges::generate(
        bytes, [random = std::mt19937{}]() mutable { return static_cast<char>(random()); });
    return bytes;
}

/// The median of several runs.
double cpu_microseconds(auto work) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return (static_cast<double>(time.tv_sec) * 1e6) + (static_cast<double>(time.tv_nsec) / 1e3);
    };
    std::array<double, runs> times{};
    for (double& time : times) {
        const double start = now();
        work();
        time = now() - start;
    }
    std::ranges::sort(times);
    return times[runs / 2];
}

/// The sample is cut into messages of `size`. Each fits in one segment.
void measure(DataMethod method, std::string_view sample, std::size_t size) {
    InitialData terms;
    terms.message_compression.front() = static_cast<std::uint8_t>(method);
    Compression compression{terms, {}};
    std::vector<Outgoing> puts(sample_size / size);
    for (std::size_t index = 0; index < puts.size(); ++index) {
        puts[index].add_call({.type = SegmentType::put}, {}, PutCall{},
                             bytes_of(sample.substr(index * size, size)));
    }
    std::vector<Bytes> sent(puts.size());
    const double compressing = cpu_microseconds([&] {
        std::ranges::transform(puts, sent.begin(),
                               [&](Outgoing& put) { return compression.compress(put.parts()); });
    });
    Compression::Buffer buffer;
    const double expanding = cpu_microseconds([&] {
        for (const Bytes& segment : sent) {
            compression.expand(segment, buffer).value();
        }
    });
    const auto count = static_cast<double>(puts.size());
    const double saved = static_cast<double>(compression.figures().saved_in_sending) / runs / count;
    fmt::print(" {:.0f} | {:.1f} | {:.1f} |", static_cast<double>(size) - saved,
               compressing / count, expanding / count);
}

}  // namespace
}  // namespace quoin::wire

int main() {
    using namespace quoin::wire;
    const std::array samples{std::pair{"Text", prose()}, std::pair{"XML", payments()},
                             std::pair{"Random", noise()}};
    if (samples.front().second.size() < sample_size) {
        fmt::print(stderr, "{} is missing or too short\n", prose_file);
        return 1;
    }
    fmt::print(
        "| Data | Method | 1,000 bytes become | Compress, µs | Expand, µs | 30,000 bytes become | "
        "Compress, µs | Expand, µs |\n| --- | --- | --: | --: | --: | --: | --: | --: |\n");
    for (const auto& [kind, sample] : samples) {
        for (const Method& method : methods) {
            fmt::print("| {} | {} |", kind, method.name);
            measure(method.value, sample, 1'000);
            measure(method.value, sample, sample_size);
            fmt::print("\n");
        }
    }
}
