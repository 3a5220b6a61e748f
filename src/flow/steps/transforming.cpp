// The steps parse, xslt, to_json, to_xml and body.

#include "document/stylesheet.hpp"
#include "document/text_file.hpp"
#include "document/translation.hpp"
#include "flow/steps/kinds.hpp"
#include "flow/steps/rewriting.hpp"

namespace quoin::flow {
namespace {

using document::Stylesheet;

class Parse final : public Step {
public:
    explicit Parse(const Yaml& language) : is_xml_(language.choice({"xml", "json"}) == 0) {}

    const Step* run(Job& job) const override {
        if (is_xml_) {
            std::ignore = job.message.body.xml();
        } else {
            std::ignore = job.message.body.json();
        }
        return next;
    }

private:
    bool is_xml_;
};

Stylesheet read_stylesheet(const Yaml& file, const Builder& builder) {
    constexpr std::size_t longest = 16 * 1024 * 1024;
    const std::string path = builder.read_path(file);
    const Result<Stylesheet> stylesheet =
        Stylesheet::compile(value_or_reject(document::read_file(path, longest), file));
    if (!stylesheet) {
        file.reject(path + ": " + stylesheet.error().message);
    }
    return *stylesheet;
}

Body body_of(Stylesheet::Output output) {
    auto* document = std::get_if<document::Xml>(&output);
    return document != nullptr ? Body{std::move(*document)}
                               : Body::of_text(std::get<std::string>(std::move(output)));
}

std::vector<std::string> read_names(const Yaml* list) {
    std::vector<std::string> names;
    for (const Yaml& name : list != nullptr ? list->list() : std::span<const Yaml>{}) {
        names.push_back(name.text());
    }
    return names;
}

std::string as_xml_text(std::string_view piece) {
    if (!document::fits_in_xml(piece)) {
        throw Failure{Failure::Blame::sender,
                      "a piece of the message has bytes that XML cannot hold"};
    }
    return document::escape_for_xml(piece);
}

/// For the inside of a string.
std::string as_json_text(std::string_view piece) {
    const std::string quoted = json_string_of(std::string{piece}).write();
    return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

std::unique_ptr<Step> read_parse(const Yaml& value, Builder& /*builder*/) {
    return std::make_unique<Parse>(value);
}

std::unique_ptr<Step> read_xslt(const Yaml& value, Builder& builder) {
    const Fields fields = long_form(value, {"file", "parameters"});
    const Stylesheet stylesheet = read_stylesheet(main_option(value, fields, "file"), builder);
    const NamedTemplates templates =
        builder.read_named_templates(fields.find("parameters"), [&](const Yaml& name) {
            if (!stylesheet.has_parameter(name.text())) {
                name.reject("the stylesheet has no xsl:param called '" + name.text() + "'");
            }
        });
    return std::make_unique<Rewriting>([=, limit = builder.flow().size_limit](const Job& job) {
        Stylesheet::Parameters parameters;
        for (const auto& [name, text] : templates) {
            parameters.emplace_back(name, text.fill(job));
        }
        return body_of(value_or_fail(stylesheet.apply(job.message.body.xml(), parameters, limit),
                                     Failure::Blame::flow));
    });
}

std::unique_ptr<Step> read_to_json(const Yaml& value, Builder& /*builder*/) {
    const Fields fields{value, {"arrays", "numbers", "booleans", "drop_root"}};
    const document::JsonHints hints{
        read_names(fields.find("arrays")), read_names(fields.find("numbers")),
        read_names(fields.find("booleans")), read_flag(fields, "drop_root").value_or(false)};
    return std::make_unique<Rewriting>([hints](const Job& job) {
        return Body{value_or_fail(document::json_from_xml(job.message.body.xml(), hints),
                                  Failure::Blame::sender)};
    });
}

std::unique_ptr<Step> read_to_xml(const Yaml& value, Builder& builder) {
    const Yaml* root = Fields{value, {"root"}}.find("root");
    if (root != nullptr && !document::is_xml_name(root->text())) {
        root->reject("an element cannot be called '" + root->text() + "'");
    }
    return std::make_unique<Rewriting>([name = root != nullptr ? root->text() : "",
                                        limit = builder.flow().size_limit](const Job& job) {
        return Body{value_or_fail(document::xml_from_json(job.message.body.json(), name, limit),
                                  Failure::Blame::sender)};
    });
}

std::unique_ptr<Step> read_body(const Yaml& value, Builder& builder) {
    constexpr std::array<Template::Escape, 3> escapes{as_xml_text, as_json_text, nullptr};
    const std::size_t language =
        Fields{value, {"xml", "json", "text"}}.one_of({"xml", "json", "text"});
    return std::make_unique<Rewriting>([text = builder.read_template(value.items.front()),
                                        escape = escapes.at(language)](const Job& job) {
        return Body::of_text(text.fill(job, escape));
    });
}

}  // namespace quoin::flow
