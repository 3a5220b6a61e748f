// uses: document
// Any text is a tree within the limits, or a mistake of one line. Sizes read as they are written.
#include <cstdint>
#include <string_view>

#include "base/invariant.hpp"
#include "document/quantities.hpp"
#include "document/yaml.hpp"

namespace {

using namespace quoin;
using namespace quoin::document;

void attempt(const auto& read) {
    try {
        read();
    } catch (const Mistake& mistake) {
        invariant(mistake.position.line >= 1 && mistake.position.column >= 1 &&
                      mistake.describe("file").find('\n') == std::string::npos,
                  "a mistake has a place, and is one line");
    }
}

void read_in_every_way(const Yaml& value, std::size_t depth, int& values_left) {
    invariant(depth <= Yaml::deepest, "a tree is no deeper than the limit");
    invariant(value.keys.size() == (value.is_map() ? value.items.size() : 0), "values have keys");
    // Aliases make trees so large that throwing for each value would take seconds.
    if (--values_left > 0) {
        attempt([&] { return value.number(-9, 9); });
        attempt([&] { return value.flag(); });
        attempt([&] { return value.duration(); });
        attempt([&] { return value.size(); });
        attempt([&] { return value.choice({"xml", "json"}); });
        attempt([&] { return Fields{value, {"queue", "topic"}}.one_of({"queue", "topic"}); });
    }
    for (const Yaml& item : value.items) {
        read_in_every_way(item, depth + 1, values_left);
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text{reinterpret_cast<const char*>(data), size};
    if (const Result<std::size_t> bytes = parse_size(text)) {
        invariant(parse_size(size_text(*bytes)).value() == *bytes, "a size reads as it is written");
    }
    int values_left = 20;
    attempt([&] { read_in_every_way(Yaml::parse(text), 1, values_left); });
    return 0;
}
