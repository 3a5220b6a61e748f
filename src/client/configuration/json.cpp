#include "client/configuration/json.hpp"

#include <algorithm>
#include <istream>
#include <streambuf>

#include <nlohmann/json.hpp>

#include "client/configuration/text.hpp"

namespace quoin::client {
namespace {

using Json = nlohmann::json;
using Kind = JsonValue::Kind;

/// The parser reports no position for a value, so its input keeps count.
class Input : public std::streambuf {
public:
    explicit Input(std::string_view text) : counted_(text.data()) {
        char* start = const_cast<char*>(text.data());
        setg(start, start, start + text.size());
    }

    /// Of the last character but one that was read: a number ends only with the one after it.
    std::size_t line() {
        for (; gptr() - counted_ > 1; ++counted_) {
            line_ += *counted_ == '\n' ? 1 : 0;
        }
        return line_;
    }

private:
    const char* counted_;
    std::size_t line_ = 1;
};

/// The library's message, without its code, its position and the text that it last read.
std::string cause_of(std::string_view message) {
    const std::size_t dash = message.find(" - ");
    message.remove_prefix(dash != std::string_view::npos ? dash + 3 : message.find("] ") + 2);
    return std::string{message.substr(0, std::min(message.find("; last read"), std::size_t{160}))};
}

class TreeBuilder : public nlohmann::json_sax<Json> {
public:
    explicit TreeBuilder(Input& input) : input_(input) {}

    Result<JsonValue> take() { return std::move(result_); }

    bool null() override { return add(Kind::null); }
    bool boolean(bool value) override { return add(Kind::scalar, value ? "true" : "false"); }
    bool number_integer(number_integer_t value) override {
        return add(Kind::scalar, std::to_string(value));
    }
    bool number_unsigned(number_unsigned_t value) override {
        return add(Kind::scalar, std::to_string(value));
    }
    bool number_float(number_float_t /*value*/, const string_t& text) override {
        return add(Kind::scalar, text);
    }
    bool string(string_t& text) override { return add(Kind::scalar, std::move(text)); }
    bool binary(binary_t& /*bytes*/) override { return stop("this is not JSON text"); }
    bool start_object(std::size_t /*size*/) override { return add(Kind::object); }
    bool start_array(std::size_t /*size*/) override { return add(Kind::array); }
    bool end_object() override { return finish_value(); }
    bool end_array() override { return finish_value(); }

    bool key(string_t& name) override {
        // An array's elements each have a copy, and no key that matters is this long.
        constexpr std::size_t longest = 64;
        key_ = name.substr(0, longest);
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const Json::exception& error) override {
        return stop("this is not valid JSON: " + cause_of(error.what()));
    }

private:
    bool add(Kind kind, std::string text = {}) {
        if (open_.size() > JsonValue::deepest) {
            return stop("values are nested over " + std::to_string(JsonValue::deepest) + " deep");
        }
        if (++count_ > JsonValue::most_values) {
            return stop("there are over " + std::to_string(JsonValue::most_values) + " values");
        }
        const bool is_element = !open_.empty() && open_.back().kind == Kind::array;
        open_.push_back({.kind = kind,
                         .line = input_.line(),
                         .key = is_element ? open_.back().key : key_,
                         .text = std::move(text)});
        return kind == Kind::array || kind == Kind::object || finish_value();
    }

    bool finish_value() {
        JsonValue value = std::move(open_.back());
        open_.pop_back();
        if (open_.empty()) {
            result_ = std::move(value);
        } else {
            open_.back().parts.push_back(std::move(value));
        }
        return true;
    }

    bool stop(const std::string& cause) {
        result_ = fail_at(input_.line(), cause);
        return false;
    }

    Input& input_;
    /// The values that have begun and not ended, outermost first.
    std::vector<JsonValue> open_;
    std::string key_;
    std::size_t count_ = 0;
    Result<JsonValue> result_;
};

}  // namespace

Result<JsonValue> parse_json(std::string_view text) {
    Input input{text};
    std::istream stream{&input};
    TreeBuilder builder{input};
    Json::sax_parse(stream, &builder);
    return builder.take();
}

}  // namespace quoin::client
