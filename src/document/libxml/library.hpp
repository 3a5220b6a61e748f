// What every use of libxml2 and libxslt shares. Only src/document includes the headers here.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include <libxml/tree.h>
#include <libxml/xmlIO.h>

namespace quoin::document::libxml {

/// Makes libxml2 silent, and unable to load anything. It must come before any other use, and does
/// its work only once.
void prepare();

inline const xmlChar* chars(const char* text) {
    return reinterpret_cast<const xmlChar*>(text);
}

inline const xmlChar* chars(const std::string& text) {
    return chars(text.c_str());
}

/// Empty for null.
inline std::string_view view(const xmlChar* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : std::string_view{};
}

/// Copies a text that the library has allocated, and frees it.
std::string take(xmlChar* text);

/// For the result of a call that fails only for want of memory.
template <typename T>
T* allocated(T* pointer) {
    if (pointer == nullptr) {
        throw std::bad_alloc{};
    }
    return pointer;
}

template <auto release>
struct Release {
    void operator()(auto* pointer) const { release(pointer); }
};

template <typename T, auto release>
using Owned = std::unique_ptr<T, Release<release>>;

using Document = Owned<xmlDoc, xmlFreeDoc>;
using OutputBuffer = Owned<xmlOutputBuffer, xmlOutputBufferClose>;

/// The text is complete once the buffer has gone. Writing stops soon after it passes the limit.
struct TextSink {
    OutputBuffer open();

    std::size_t limit = std::string::npos;
    std::string text;
};

/// With U+FFFD for what XML cannot hold.
std::string fitted(std::string_view text);

struct Survey {
    /// Of names and texts. Written out, it takes at most `most_growth` times as many.
    std::size_t bytes = 0;
    std::size_t depth = 0;
    /// From `disable-output-escaping`. Such text means something else once it is written.
    bool has_raw_text = false;
    /// The first thing that the library would write as malformed XML. Empty if there is none.
    std::string_view flaw;

    static constexpr std::size_t most_growth = 8;
};

/// A document that was parsed has no flaws, but a stylesheet can compute them.
enum class Flaws : bool { ignored, sought };

Survey survey(const xmlDoc& document, Flaws flaws = Flaws::ignored);

}  // namespace quoin::document::libxml
