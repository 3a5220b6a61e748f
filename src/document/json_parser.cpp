// Makes a Json of the events of nlohmann's parser. Only this file includes that heavy header.
#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "document/characters.hpp"
#include "document/json.hpp"

namespace quoin::document {
namespace {

/// An iterator that lets its owner see how far the parser has read, which the events do not say.
struct WatchedCursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    char operator*() const { return **place; }
    WatchedCursor& operator++() {
        ++*place;
        return *this;
    }
    bool operator==(const WatchedCursor& other) const { return *place == *other.place; }

    const char** place;
};

/// The library's message, without its codes and without the input that it quotes at any length.
std::string json_cause(std::string_view message, const std::string& token) {
    const std::size_t dash = message.find(" - ");
    if (dash == std::string_view::npos) {
        return fmt::format("the number {} is too large", excerpt(token));
    }
    message.remove_prefix(dash + 3);
    message = message.substr(0, message.find("; last read"));
    if (message == "invalid literal") {
        return "this is not JSON; names and strings need double quotes";
    }
    return std::string{message.substr(0, message.find("; expected '[', '{', or a literal"))};
}

template <typename T>
std::vector<T> take_from(std::vector<T>& stack, std::size_t start) {
    const auto first = stack.begin() + static_cast<std::ptrdiff_t>(start);
    std::vector<T> taken{std::make_move_iterator(first), std::make_move_iterator(stack.end())};
    stack.erase(first, stack.end());
    return taken;
}

/// Values wait on a stack until their array or object ends, which so is allocated just once.
class JsonBuilder {
public:
    Result<Json> build(std::string_view text) {
        const char* next = text.data();
        const char* end = next + text.size();
        if (nlohmann::json::sax_parse(WatchedCursor{&next}, WatchedCursor{&end}, this)) {
            return std::move(values_.front());
        }
        const auto read = static_cast<std::size_t>(next - text.data());
        const bool is_cut_short = cause_.starts_with("unexpected end");
        return fail(located(position_in(text, is_cut_short ? read : read - 1), cause_));
    }

    bool null() { return push(Json::Kind::null, {}); }
    bool boolean(bool value) { return push(Json::Kind::boolean, value ? "true" : "false"); }
    bool number_unsigned(std::uint64_t value) {
        return push(Json::Kind::number, std::to_string(value));
    }
    /// Only a number with a minus sign comes here.
    bool number_integer(std::int64_t value) {
        return push(Json::Kind::number, value == 0 ? "-0" : std::to_string(value));
    }
    bool number_float(double, const std::string& text) { return push(Json::Kind::number, text); }
    bool string(const std::string& text) { return push(Json::Kind::string, text); }
    static bool binary(const nlohmann::json::binary_t&) { return false; }

    bool start_array(std::size_t) { return open(); }
    bool end_array() { return close(Json::Kind::array); }
    bool start_object(std::size_t) { return open(); }
    bool end_object() { return close(Json::Kind::object); }

    bool key(const std::string& name) {
        if (is_repeated(name)) {
            return refuse(fmt::format("the name \"{}\" occurs twice in an object", excerpt(name)));
        }
        names_.push_back(name);
        return true;
    }

    bool parse_error(std::size_t, const std::string& token, const std::exception& error) {
        return refuse(json_cause(error.what(), token));
    }

private:
    struct Unfinished {
        std::size_t first_value;
        std::size_t first_name;
        /// Its names, once they are too many to go through.
        std::set<std::string> index;
    };

    bool push(Json::Kind kind, std::string text) {
        values_.push_back({kind, std::move(text)});
        return true;
    }

    bool open() {
        if (unfinished_.size() == Json::deepest) {
            return refuse(fmt::format("this is more than {} levels deep", Json::deepest));
        }
        unfinished_.push_back({values_.size(), names_.size()});
        return true;
    }

    bool close(Json::Kind kind) {
        Json value{.kind = kind,
                   .items = take_from(values_, unfinished_.back().first_value),
                   .names = take_from(names_, unfinished_.back().first_name)};
        values_.push_back(std::move(value));
        unfinished_.pop_back();
        return true;
    }

    bool is_repeated(const std::string& name) {
        constexpr std::ptrdiff_t few = 32;
        Unfinished& object = unfinished_.back();
        const auto first = names_.begin() + static_cast<std::ptrdiff_t>(object.first_name);
        if (names_.end() - first < few) {
            return std::find(first, names_.end(), name) != names_.end();
        }
        if (object.index.empty()) {
            object.index.insert(first, names_.end());
        }
        return !object.index.insert(name).second;
    }

    bool refuse(std::string cause) {
        cause_ = std::move(cause);
        return false;
    }

    std::vector<Json> values_;
    std::vector<std::string> names_;
    std::vector<Unfinished> unfinished_;
    std::string cause_;
};

}  // namespace

Result<Json> Json::parse(std::string_view text) {
    std::string decoded;
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        decoded = clean_text(text);
        text = decoded;
    } else if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    // The library would take it for the end, and ignore the rest.
    if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
        return fail(located(position_in(text, nul), "JSON cannot hold the character NUL"));
    }
    return JsonBuilder{}.build(text);
}

}  // namespace quoin::document
