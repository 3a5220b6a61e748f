// The step `body`. Its template is parsed when the flow is read, with a stand-in for each piece, so
// that what it makes of a message need not be.

#include <algorithm>

#include <fmt/core.h>

#include "flow/steps/kinds.hpp"
#include "flow/steps/rewriting.hpp"

namespace quoin::flow {
namespace {

using document::Json;
using document::Xml;
using Hole = Template::Hole;
using Filling = std::function<std::string(const Job&)>;

void check_xml_template(const Template& text, const Yaml& place) {
    // A byte that UTF-8 has only at the start of a character from U+100000 up.
    constexpr char mark = '\xF4';
    const auto marks_with = [&](std::string_view stand_in) {
        return Xml::parse(text.join([&](const Hole&) { return stand_in; }), Xml::Characters::utf8)
            .map([&](const Xml& parsed) { return std::ranges::count(parsed.write(), mark); });
    };
    const auto own = marks_with("0");
    if (!own) {
        place.reject("with 0 for each piece, the template is not XML: " + own.error().message);
    }
    // Only text and attributes expand a reference. The brackets find a `]]>` in the making.
    const auto all = marks_with("&#x100000;]]");
    if (!all || *all != *own + std::ssize(text.holes())) {
        place.reject(
            "a piece can only be in an attribute's value, or in text but not just before a >. It "
            "cannot be in a name, CDATA, a comment or a processing instruction");
    }
    if (const auto none = marks_with(""); !none) {
        place.reject("with empty pieces, the template is not XML: " + none.error().message);
    }
}

Filling xml_filling(const Template& text, const Yaml& place) {
    check_xml_template(text, place);
    return [text](const Job& job) {
        return text.join([&](const Hole& hole) {
            return document::escape_for_xml(xml_text_of(hole.text(job)));
        });
    };
}

/// Whether a string is open after this part of a JSON text.
bool is_quoted_after(std::string_view part, bool is_quoted) {
    for (std::size_t place = 0; place < part.size(); place += part[place] == '\\' ? 2 : 1) {
        is_quoted ^= part[place] == '"';
    }
    return is_quoted;
}

Filling quoted_filling(const Hole& hole) {
    return [hole](const Job& job) {
        const std::string quoted = json_string_of(hole.text(job)).write();
        return quoted.substr(1, quoted.size() - 2);
    };
}

Filling value_filling(const Hole& hole, const Yaml& place) {
    if (document::is_same_word(hole.kind, "json")) {
        return [piece = JsonPiece{hole, place}](const Job& job) { return piece.find(job).write(); };
    }
    Hole typed = hole;
    if (const std::optional<Json> fallback = json_default_of(hole)) {
        typed.fallback = fallback->write();
    }
    return [typed, preamble = fmt::format(
                       "{}{}{} is outside quotes, but is not one JSON value: ", hole.kind,
                       hole.name.empty() ? "" : ":", hole.name)](const Job& job) {
        std::string text = typed.text(job);
        if (Json::number(text)) {
            return text;
        }
        return value_or_fail(Json::parse(text), Failure::Blame::sender, preamble).write();
    };
}

bool may_name_by_piece(const Json& trial) {
    const auto has_stand_in = [](const std::string& name) {
        return name.find('[') != std::string::npos;
    };
    return std::ranges::any_of(trial.names, has_stand_in) ||
           std::ranges::any_of(trial.items, may_name_by_piece);
}

Filling json_filling(const Template& text, const Yaml& place) {
    // Unlike a number, an array cannot pass for a part of a number or of an escape.
    int count = 0;
    const Result<Json> trial =
        Json::parse(text.join([&](const Hole&) { return fmt::format("[{}]", count++); }));
    if (!trial) {
        place.reject("the template is not JSON, with each piece in quotes or as a whole value: " +
                     trial.error().message);
    }
    std::vector<Filling> pieces;
    bool is_quoted = is_quoted_after(text.start(), false);
    for (const Hole& hole : text.holes()) {
        pieces.push_back(is_quoted ? quoted_filling(hole) : value_filling(hole, place));
        is_quoted = is_quoted_after(hole.following, is_quoted);
    }
    return [text, pieces, may_repeat_name = may_name_by_piece(*trial)](const Job& job) {
        auto piece = pieces.begin();
        std::string filled = text.join([&](const Hole&) { return (*piece++)(job); });
        if (may_repeat_name) {
            value_or_fail(Json::parse(filled), Failure::Blame::sender, "the result is not JSON: ");
        }
        return filled;
    };
}

Filling text_filling(const Template& text, const Yaml& /*place*/) {
    return [text](const Job& job) { return text.fill(job); };
}

}  // namespace

std::unique_ptr<Step> read_body(const Yaml& value, Builder& builder) {
    constexpr std::array readers{xml_filling, json_filling, text_filling};
    const std::size_t language =
        Fields{value, {"xml", "json", "text"}}.one_of({"xml", "json", "text"});
    const Yaml& text = value.items.front();
    return std::make_unique<Rewriting>(
        [fill = readers.at(language)(builder.read_template(text), text)](const Job& job) {
            return Body::of_text(fill(job));
        });
}

}  // namespace quoin::flow
