// The steps parse, xslt, to_json and to_xml.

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

enum class Hinted : bool { elements, also_attributes };

std::vector<std::string> read_names(const Yaml* list, Hinted hinted) {
    std::vector<std::string> names;
    for (const Yaml& value : list != nullptr ? list->list() : std::span<const Yaml>{}) {
        const std::string& name = names.emplace_back(value.text());
        const bool is_attribute = hinted == Hinted::also_attributes && name.starts_with('@');
        const std::size_t start = !is_attribute ? 0 : name.starts_with("@xml:") ? 5 : 1;
        if (!document::is_xml_name(name.substr(start))) {
            value.reject("'" + name +
                         "' matches nothing: give just a name, with no prefix or path");
        }
    }
    return names;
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
            parameters.emplace_back(name, xml_text_of(text.fill(job)));
        }
        return body_of(value_or_fail(stylesheet.apply(job.message.body.xml(), parameters, limit),
                                     Failure::Blame::flow));
    });
}

std::unique_ptr<Step> read_to_json(const Yaml& value, Builder& /*builder*/) {
    const Fields fields{value, {"arrays", "numbers", "booleans", "drop_root"}};
    const document::JsonHints hints{read_names(fields.find("arrays"), Hinted::elements),
                                    read_names(fields.find("numbers"), Hinted::also_attributes),
                                    read_names(fields.find("booleans"), Hinted::also_attributes),
                                    read_flag(fields, "drop_root").value_or(false)};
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

}  // namespace quoin::flow
