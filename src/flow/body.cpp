#include "flow/body.hpp"

#include <limits>
#include <optional>
#include <utility>

#include "base/text_decoder.hpp"
#include "convert/transcoder.hpp"
#include "flow/failure.hpp"

namespace quoin::flow {
namespace {

using document::Json;
using document::Xml;

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

bool has_utf16_mark(std::string_view bytes) {
    return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string decode_utf16(std::string_view bytes) {
    TextDecoder decoder;
    std::string text = decoder.decode(bytes);
    return text + decoder.finish();
}

}  // namespace

std::string transcode(std::string_view text, const convert::Form& from, const convert::Form& to) {
    Bytes output;
    const Outcome<void> done =
        convert::Transcoder::open(from, to).and_then([&](convert::Transcoder transcoder) {
            return transcoder.append(bytes_of(text), output, std::numeric_limits<MQLONG>::max());
        });
    if (!done) {
        throw Failure{Failure::Blame::sender, "the text cannot be converted from CCSID " +
                                                  std::to_string(from.ccsid) + " to " +
                                                  std::to_string(to.ccsid) + ": " +
                                                  std::string{name_of(done.error().reason)}};
    }
    return std::string{text_of(output)};
}

/// Whichever of `bytes`, `xml` and `json` it began with is the truth. The others are made from
/// that.
struct Body::Forms {
    std::optional<std::string> bytes;
    std::optional<Xml> xml;
    std::optional<Json> json;
    /// Unset unless something says that the bytes are text.
    std::optional<convert::Form> form = convert::Form{utf8_ccsid};
    /// Only if the bytes are in another character set.
    std::optional<std::string> utf8;
};

Body::Body() : forms_(std::make_shared<Forms>()) {}

Body::Body(Xml document) : Body() {
    forms_->xml = std::move(document);
}

Body::Body(Json value) : Body() {
    forms_->json = std::move(value);
}

Body Body::of_text(std::string bytes, convert::Form form) {
    Body body = of_bytes(std::move(bytes));
    body.forms_->form = form;
    return body;
}

Body Body::of_bytes(std::string bytes) {
    Body body;
    body.forms_->bytes = std::move(bytes);
    body.forms_->form.reset();
    return body;
}

std::string_view Body::bytes() const {
    Forms& forms = *forms_;
    if (!forms.bytes) {
        forms.bytes = forms.xml ? forms.xml->write() : forms.json ? forms.json->write() : "";
    }
    return *forms.bytes;
}

bool Body::is_empty() const {
    return !forms_->xml && !forms_->json && bytes().empty();
}

bool Body::is_text() const {
    return forms_->form.has_value();
}

std::string_view Body::text() const {
    Forms& forms = *forms_;
    if (!forms.utf8 && forms.form && forms.form->ccsid != utf8_ccsid) {
        forms.utf8 = transcode(bytes(), *forms.form, {utf8_ccsid});
    } else if (!forms.utf8 && has_utf16_mark(bytes())) {
        forms.utf8 = decode_utf16(bytes());
    }
    const std::string_view text = forms.utf8 ? *forms.utf8 : bytes();
    return text.substr(text.starts_with(utf8_mark) ? utf8_mark.size() : 0);
}

const Xml& Body::xml() const {
    if (!forms_->xml) {
        // As in a queue manager's own conversion, a text's CCSID overrules its declaration.
        forms_->xml =
            value_or_fail(forms_->form ? Xml::parse(text(), Xml::Characters::utf8)
                                       : Xml::parse(bytes(), Xml::Characters::as_declared),
                          Failure::Blame::sender, "the body is not usable XML: ");
    }
    return *forms_->xml;
}

const Json& Body::json() const {
    if (!forms_->json) {
        forms_->json = value_or_fail(Json::parse(text()), Failure::Blame::sender,
                                     "the body is not usable JSON: ");
    }
    return *forms_->json;
}

Language Body::language() const {
    if (forms_->xml || forms_->json) {
        return forms_->xml ? Language::xml : Language::json;
    }
    const std::string_view whole = text();
    const std::size_t start = whole.find_first_not_of(" \t\r\n");
    const char first = start == std::string_view::npos ? ' ' : whole[start];
    if (first == '<') {
        return Language::xml;
    }
    return first == '{' || first == '[' ? Language::json : Language::other;
}

}  // namespace quoin::flow
