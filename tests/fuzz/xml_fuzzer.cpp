// uses: document
// A document, an XPath and the inside of a stylesheet, parted by form feeds. Each is refused in one
// line, or gives something well formed and within the limits.
#include <algorithm>
#include <cstdint>
#include <string>

#include "base/invariant.hpp"
#include "document/stylesheet.hpp"
#include "document/translation.hpp"
#include "document/xpath.hpp"

namespace {

using namespace quoin;
using namespace quoin::document;

constexpr Effort effort{.steps = 20'000, .more_for_each_byte = 1};
constexpr std::size_t limit = 10'000;

std::string take_part(std::string_view& input) {
    std::string part{input.substr(0, input.find('\f'))};
    input.remove_prefix(std::min(part.size() + 1, input.size()));
    return part;
}

template <typename T>
bool succeeded(const Result<T>& result) {
    invariant(result || (!result.error().message.empty() &&
                         result.error().message.find('\n') == std::string::npos),
              "an error is one line");
    return result.has_value();
}

void check_written(const Xml& document) {
    invariant(Xml::parse(document.write(), Xml::Characters::utf8).has_value(),
              "what is written can be read");
}

void select(const std::string& text, const Xml& document) {
    const Result<XPath> xpath = XPath::compile(text, {{"o", "urn:o"}}, effort);
    if (succeeded(xpath) && succeeded(xpath->test(document)) && succeeded(xpath->text(document))) {
        const Result<std::vector<Element>> elements = xpath->elements(document);
        if (succeeded(elements) && !elements->empty()) {
            check_written(elements->back().copy());
        }
    }
}

void transform(const std::string& declarations, const Xml& document) {
    const Result<Stylesheet> stylesheet = Stylesheet::compile(
        "<x:transform version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'>" +
            declarations + "</x:transform>",
        effort);
    if (!succeeded(stylesheet)) {
        return;
    }
    const Result<Stylesheet::Output> output = stylesheet->apply(document, {{"p", "'"}}, limit);
    if (succeeded(output)) {
        const Xml* const result = std::get_if<Xml>(&*output);
        const std::string text =
            result != nullptr ? result->write() : std::get<std::string>(*output);
        invariant(text.size() <= limit, "a result is within its limit");
    }
}

}  // namespace

/// A leak on one of the libraries' paths of error is not ours to mend. The unit tests look for
/// ours.
extern "C" int __lsan_is_turned_off() {  // NOLINT(readability-identifier-naming): the sanitizer's
    return 1;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::string_view input{reinterpret_cast<const char*>(data), size};
    const Result<Xml> document = Xml::parse(take_part(input), Xml::Characters::as_declared);
    if (!succeeded(document)) {
        return 0;
    }
    const std::string written = document->write();
    check_written(*document);
    succeeded(json_from_xml(*document, {{"i"}, {"@n"}, {"b"}}));
    select(take_part(input), *document);
    transform(take_part(input), *document);
    invariant(document->write() == written, "reading a document does not change it");
    return 0;
}
