#include "flow/web/call.hpp"

#include <array>
#include <utility>

#include <absl/strings/ascii.h>
#include <curl/curl.h>
#include <fmt/core.h>

#include "base/shared_library.hpp"
#include "flow/failure.hpp"
#include "http/fields.hpp"

namespace quoin::flow {
namespace web {
namespace {

struct Curl {
    static const Curl& loaded() {
        static const Curl curl;
        return curl;
    }

    SharedLibrary<Outage> library{"libcurl.so.4", "libcurl, which the step 'call' needs"};
    CURLcode initialised = QUOIN_SYMBOL_IN(library, curl_global_init)(CURL_GLOBAL_DEFAULT);
    decltype(&curl_easy_init) make = QUOIN_SYMBOL_IN(library, curl_easy_init);
    decltype(&curl_easy_cleanup) destroy = QUOIN_SYMBOL_IN(library, curl_easy_cleanup);
    decltype(&curl_easy_setopt) set = QUOIN_SYMBOL_IN(library, curl_easy_setopt);
    decltype(&curl_easy_reset) reset = QUOIN_SYMBOL_IN(library, curl_easy_reset);
    decltype(&curl_easy_perform) perform = QUOIN_SYMBOL_IN(library, curl_easy_perform);
    decltype(&curl_easy_getinfo) inquire = QUOIN_SYMBOL_IN(library, curl_easy_getinfo);
    decltype(&curl_easy_strerror) explain = QUOIN_SYMBOL_IN(library, curl_easy_strerror);
    decltype(&curl_slist_append) append = QUOIN_SYMBOL_IN(library, curl_slist_append);
    decltype(&curl_slist_free_all) free_list = QUOIN_SYMBOL_IN(library, curl_slist_free_all);
};

/// What comes back, as libcurl hands it over. A callback that takes less than all ends the call.
struct Receipt {
    static constexpr std::size_t most_header_bytes = 64 * 1024;

    static std::size_t on_body(char* data, std::size_t /*one*/, std::size_t size, void* context) {
        auto& self = *static_cast<Receipt*>(context);
        self.is_too_long = self.reply.body.size() + size > self.size_limit;
        if (self.is_too_long) {
            return 0;
        }
        self.reply.body.append(data, size);
        return size;
    }

    static std::size_t on_header(char* data, std::size_t /*one*/, std::size_t size, void* context) {
        auto& self = *static_cast<Receipt*>(context);
        const std::string_view line{data, size};
        if (line.starts_with("HTTP/")) {
            self.reply.headers.clear();  // They were those of an interim response.
        } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
            http::Field header{std::string{line.substr(0, colon)},
                               std::string{line.substr(colon + 1)}};
            absl::AsciiStrToLower(&header.name);
            absl::StripAsciiWhitespace(&header.value);
            self.reply.headers.push_back(std::move(header));
        }
        self.header_bytes += size;
        return self.header_bytes > most_header_bytes ? 0 : size;
    }

    std::size_t size_limit;
    WebReply reply = {};
    std::size_t header_bytes = 0;
    bool is_too_long = false;
    std::array<char, CURL_ERROR_SIZE> error = {};
};

/// The rest of a URL may hold a key or a customer's data, and so stays out of logs and faults.
std::string origin_of(const std::string& url) {
    return url.substr(0, url.find_first_of("/?", url.find("//") + 2));
}

class CurlCaller final : public WebCaller {
public:
    CurlCaller() {
        if (curl_.initialised != CURLE_OK || !handle_) {
            throw Outage{"cannot start libcurl"};
        }
    }

    WebReply call(const WebRequest& request) override {
        Receipt receipt{request.size_limit};
        const HeaderList headers = list_of(request.headers);
        // This keeps the connections.
        curl_.reset(handle_.get());
        set_policy();
        set_request(request);
        set(CURLOPT_HTTPHEADER, headers.get());
        set(CURLOPT_ERRORBUFFER, receipt.error.data());
        set(CURLOPT_WRITEFUNCTION, &Receipt::on_body);
        set(CURLOPT_WRITEDATA, &receipt);
        set(CURLOPT_HEADERFUNCTION, &Receipt::on_header);
        set(CURLOPT_HEADERDATA, &receipt);
        const CURLcode code = curl_.perform(handle_.get());
        set(CURLOPT_ERRORBUFFER, nullptr);
        if (code != CURLE_OK) {
            report(code, request, receipt);
        }
        receipt.reply.status = static_cast<int>(number(CURLINFO_RESPONSE_CODE));
        return std::move(receipt.reply);
    }

private:
    using HeaderList = std::unique_ptr<curl_slist, decltype(Curl::free_list)>;

    template <typename Value>
    void set(CURLoption option, Value value) {
        if (const CURLcode code = curl_.set(handle_.get(), option, value); code != CURLE_OK) {
            throw Failure{Failure::Blame::flow,
                          fmt::format("libcurl refuses its option {}: {}", static_cast<int>(option),
                                      curl_.explain(code))};
        }
    }

    [[nodiscard]] long number(CURLINFO name) const {
        long value = 0;
        curl_.inquire(handle_.get(), name, &value);
        return value;
    }

    [[nodiscard]] HeaderList list_of(const std::vector<http::Field>& headers) const {
        // To libcurl, `Name:` means to leave out a header of its own, and `Name;` an empty value.
        HeaderList list{curl_.append(nullptr, "Expect:"), curl_.free_list};
        if (!http::has_header(headers, "Content-Type")) {
            curl_.append(list.get(), "Content-Type:");
        }
        for (const auto& [name, value] : headers) {
            const bool is_blank = value.find_first_not_of(' ') == std::string::npos;
            curl_.append(list.get(), (name + (is_blank ? ";" : ": " + value)).c_str());
        }
        return list;
    }

    /// Only the flow's file says where a message may go. So no redirect or proxy does.
    void set_policy() {
        constexpr long most_connections = 32;
        set(CURLOPT_PROTOCOLS_STR, "http,https");
        set(CURLOPT_FOLLOWLOCATION, 0L);
        set(CURLOPT_PROXY, "");
        set(CURLOPT_SSL_VERIFYPEER, 1L);
        set(CURLOPT_SSL_VERIFYHOST, 2L);
        set(CURLOPT_SSLVERSION, long{CURL_SSLVERSION_TLSv1_2});
        set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_TCP_KEEPALIVE, 1L);
        set(CURLOPT_MAXCONNECTS, most_connections);
        set(CURLOPT_USERAGENT, "Quoin");
    }

    void set_request(const WebRequest& request) {
        set(CURLOPT_URL, request.url.c_str());
        set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
        if (!request.ca_file.empty()) {
            set(CURLOPT_CAINFO, request.ca_file.c_str());
            set(CURLOPT_CAPATH, nullptr);
        }
        if (request.method == "HEAD") {
            set(CURLOPT_NOBODY, 1L);
            return;
        }
        set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
        set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(request.size_limit));
        if (carries_body(request.method)) {
            set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
            set(CURLOPT_POSTFIELDS, request.body.data());
        }
    }

    [[noreturn]] void report(CURLcode code, const WebRequest& request,
                             const Receipt& receipt) const {
        using Blame = Failure::Blame;
        const std::string origin = origin_of(request.url);
        const char* const cause =
            receipt.error.front() == '\0' ? curl_.explain(code) : receipt.error.data();
        // These would come again however long the message waited, and hold up those behind it.
        if (code == CURLE_URL_MALFORMAT || code == CURLE_OUT_OF_MEMORY) {
            throw Failure{Blame::flow,
                          fmt::format("the request to {} is malformed or too long", origin)};
        }
        if (number(CURLINFO_REQUEST_SIZE) == 0) {
            throw Outage{fmt::format("cannot reach {}: {}", origin, cause)};
        }
        if (code == CURLE_OPERATION_TIMEDOUT) {
            throw Failure{Blame::timeout, fmt::format("{} did not answer within {} ms", origin,
                                                      request.timeout.count())};
        }
        if (receipt.is_too_long || code == CURLE_FILESIZE_EXCEEDED) {
            throw Failure{Blame::back_end,
                          fmt::format("the reply of {} is longer than the size_limit of {} bytes",
                                      origin, request.size_limit)};
        }
        if (receipt.header_bytes > Receipt::most_header_bytes) {
            throw Failure{Blame::back_end, fmt::format("the headers of {} are longer than {} bytes",
                                                       origin, Receipt::most_header_bytes)};
        }
        throw Failure{Blame::back_end, fmt::format("the call to {} broke off: {}", origin, cause)};
    }

    const Curl& curl_ = Curl::loaded();
    std::unique_ptr<CURL, decltype(Curl::destroy)> handle_{curl_.make(), curl_.destroy};
};

}  // namespace
}  // namespace web

std::unique_ptr<WebCaller> make_web_caller() {
    return std::make_unique<web::CurlCaller>();
}

}  // namespace quoin::flow
