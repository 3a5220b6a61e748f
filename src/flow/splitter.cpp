#include "flow/splitter.hpp"

#include "flow/failure.hpp"

namespace quoin::flow {
namespace {

Splitter element_splitter(const document::XPath& path) {
    return [path](const Body& whole) {
        auto elements = value_or_fail(path.elements(whole.xml()), Failure::Blame::flow);
        const std::size_t count = elements.size();
        // Elements may lie within each other, and each repeats every namespace that is in scope.
        return Parts{count, [whole, elements = std::move(elements)](std::size_t index, Room& room) {
                         Body part{elements[index].copy()};
                         room.use(part.bytes().size());
                         return part;
                     }};
    };
}

Splitter item_splitter(const document::JsonPointer& pointer, const std::string& spelling) {
    return [pointer, spelling](const Body& whole) {
        const document::Json* array = pointer.find(whole.json());
        if (array == nullptr || array->kind != document::Json::Kind::array) {
            throw Failure{Failure::Blame::sender, "the message has no array at json:" + spelling};
        }
        return Parts{array->items.size(), [whole, array](std::size_t index, Room&) {
                         return Body{array->items[index]};
                     }};
    };
}

}  // namespace

Splitter read_splitter(const document::Yaml& value, const Scope& scope) {
    const document::Fields fields{value, {"xpath", "json"}};
    const bool is_xpath = fields.one_of({"xpath", "json"}) == 0;
    const document::Yaml& path = value.items.front();
    if (is_xpath) {
        return element_splitter(
            value_or_reject(document::XPath::compile(path.text(), scope.namespaces), path));
    }
    return item_splitter(value_or_reject(document::JsonPointer::parse(path.text()), path),
                         path.text());
}

}  // namespace quoin::flow
