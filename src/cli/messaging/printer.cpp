#include "cli/messaging/printer.hpp"

#include <unistd.h>

#include <fmt/core.h>

#include "cli/messaging/content.hpp"
#include "cli/messaging/display.hpp"
#include "cli/messaging/json.hpp"
#include "cli/terminal/output_file.hpp"

namespace quoin::cli {
namespace {

/// What stands before the body.
std::string introduction(const PrintOptions& options, const Message& message,
                         const Content& content) {
    std::string text;
    if (options.details || options.descriptor) {
        text = options.descriptor ? fields_of(message.descriptor)
                                  : details_of(message.descriptor, message.body.size());
        text += list_properties(content) + '\n';
    } else if (options.show_topic) {
        text = escaped(content.topic().value_or(""), Layout::one_line) + '\t';
    }
    return text;
}

}  // namespace

void PrintOptions::declare(std::vector<Option>& options) {
    options.insert(
        options.end(),
        {
            {"-d,--details", &details, "Print each message's main fields and its properties"},
            {"--descriptor", &descriptor, "The same with every field of the MQMD"},
            {"--raw", &raw, "Print the exact bytes: keep any headers, and add no newline"},
            {"-x,--hex", &hexadecimal, "Print each body in hexadecimal"},
            {"--json", &json, "Print each message as a line of JSON"},
            {"--convert", &convert, "Convert text to UTF-8"},
            {"-f,--file", &file, "Save one message's body in this new file; - is standard output",
             "FILE"},
            {"--folder", &folder, "Save each body in a new file here, and print its name",
             "FOLDER"},
        });
}

Result<void> PrintOptions::check(bool wants_many) const {
    if (int{json} + int{hexadecimal} + int{file.has_value()} + int{folder.has_value()} > 1) {
        return fail("--json, --hex, --file and --folder exclude each other");
    }
    if (json && (details || descriptor)) {
        return fail("--json has the whole descriptor, and excludes --details and --descriptor");
    }
    if (raw && convert) {
        return fail("--raw and --convert exclude each other");
    }
    if (file && wants_many) {
        return fail("--file holds one message; use --folder for more");
    }
    return {};
}

Result<MessagePrinter> MessagePrinter::open(const PrintOptions& options) {
    if (options.file && *options.file != "-" && is_taken(*options.file)) {
        return fail(*options.file + " exists, and may hold a message that is nowhere else");
    }
    return (options.folder ? make_folder(*options.folder) : Result<void>{}).map([&] {
        return MessagePrinter{options};
    });
}

Result<void> MessagePrinter::print(const Message& message) {
    Content content{message};
    if (options_.convert) {
        if (const auto converted = content.convert_to_utf8(); !converted) {
            fmt::print(stderr, "quoin: a message is not converted: {}\n",
                       describe(converted.error()));
        }
    }
    const std::string_view body = options_.raw ? message.body : content.body();
    if (options_.json) {
        return output_.write(json_line(message, content, options_.raw));
    }
    std::string text = introduction(options_, message, content);
    if (options_.file == "-") {
        return output_.write(text.append(body));
    }
    if (options_.file || options_.folder) {
        return save(body).and_then([&](const std::string& path) {
            return output_.write(options_.folder ? text + path + '\n' : text);
        });
    }
    if (options_.hexadecimal) {
        return output_.write(text + hexadecimal_lines(body, 2) + '\n');
    }
    const bool is_introduced = options_.details || options_.descriptor;
    const std::string_view ending = options_.raw ? "" : is_introduced ? "\n\n" : "\n";
    text.reserve(text.size() + body.size() + ending.size());
    return output_.write(text.append(body).append(ending));
}

Result<void> MessagePrinter::hand_over(const Message& message) {
    const bool is_persistent = message.descriptor.Persistence == MQPER_PERSISTENT;
    return print(message).and_then([&] { return output_.await_reader(); }).and_then([&] {
        return is_persistent ? output_.make_durable() : Result<void>{};
    });
}

Result<std::string> MessagePrinter::save(std::string_view body) {
    std::string path = options_.file.value_or("");
    if (options_.folder) {
        do {
            path = fmt::format("{}/{:06}.msg", *options_.folder, ++last_file_number_);
        } while (is_taken(path));
    }
    const auto file = OutputFile::create(path, OutputFile::IfExists::refuse);
    if (!file) {
        return failure_of(file);
    }
    const auto saved =
        file->output().write(body).and_then([&] { return file->output().make_durable(); });
    if (!saved) {
        ::unlink(path.c_str());  // Part of a body would pass for the whole.
        return failure_of(saved);
    }
    return path;
}

}  // namespace quoin::cli
