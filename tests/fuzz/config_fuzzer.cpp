// uses: kit client
// Any bytes give settings within the limits, or a fault with a place and in our own words.
#include <algorithm>
#include <cstdint>

#include "base/invariant.hpp"
#include "base/names.hpp"
#include "kit/parser.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin;
    const auto settings = kit::parse_settings({reinterpret_cast<const char*>(data), size});
    if (!settings) {
        const kit::Fault& fault = settings.error();
        invariant((fault.line > 0 && fault.column > 0) || size > kit::max_file_size,
                  "a fault has a place");
        invariant(fault.keyword.empty() || std::ranges::count(kit::keywords(), fault.keyword) == 1,
                  "the nearest keyword is a keyword");
        // Our own words have neither, so one of these could only have come from the file.
        invariant(std::ranges::none_of(fault.problem,
                                       [](char letter) { return letter < ' ' || letter == '"'; }),
                  "a fault does not repeat the file");
        return 0;
    }
    for (const std::string& name :
         {settings->qmanager, settings->input_qname, settings->output_qname, settings->reply_qname,
          settings->error_qname}) {
        invariant(name.empty() || (is_valid_name(name) && name.size() <= QueueName::capacity),
                  "a name is valid");
    }
    for (const std::string& text :
         {settings->error_filename, settings->error_mail_addr, settings->database_login}) {
        invariant(text.find('\0') == std::string::npos, "C sees the whole of a string");
    }
    invariant(
        settings->sleep_time >= 0 && settings->message_size > 0 && settings->warnings_allowed >= 0,
        "no number is below its range");
    return 0;
}
