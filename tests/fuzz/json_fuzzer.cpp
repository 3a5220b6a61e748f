// uses: document
// JSON reads as it is written, and so does the XML that is made of it. A form feed starts a
// pointer.
#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/invariant.hpp"
#include "document/translation.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    using namespace quoin::document;
    const std::string_view input{reinterpret_cast<const char*>(data), size};
    const std::string_view text = input.substr(0, input.find('\f'));
    invariant(Json::parse(Json::string(std::string{text}).write()).has_value(),
              "any bytes can be written as a string");

    const Result<Json> value = Json::parse(text);
    if (!value) {
        invariant(value.error().message.starts_with("line "), "an error has a place");
        return 0;
    }
    for (const Json::Layout layout : {Json::Layout::one_line, Json::Layout::indented}) {
        invariant(Json::parse(value->write(layout)).value() == *value,
                  "JSON reads as it is written");
    }

    const auto pointer = JsonPointer::parse(input.substr(std::min(text.size() + 1, size)));
    const Json* const part = pointer ? pointer->find(*value) : nullptr;
    for (const char* root : {"", "root"}) {
        if (const Result<Xml> document = xml_from_json(part != nullptr ? *part : *value, root)) {
            invariant(Xml::parse(document->write(), Xml::Characters::utf8).has_value(),
                      "the XML is well formed");
            const Result<Json> back = json_from_xml(*document, {{"a"}, {"n", "@n"}, {"b"}});
            invariant(!back || Json::parse(back->write()).has_value() ||
                          Json::parse(back->write()).error().message.ends_with("is too large"),
                      "the JSON that is made of XML is well formed");
        }
    }
    return 0;
}
