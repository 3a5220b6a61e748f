// uses: trust
// No text upsets SSLPEER or a server name, and what is printed can be read back.
#include <cstdint>

#include "base/bytes.hpp"
#include "base/invariant.hpp"
#include "trust/peer_name.hpp"
#include "trust/server_name.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace quoin::trust;
    using quoin::invariant;
    const std::string text{quoin::text_of(std::as_bytes(std::span{data, size}))};
    const Certificate holder{.subject = {{"CN", text}, {"OU", text.substr(size / 2)}, {"OU", "b"}},
                             .serial_number = "0A:1B"};
    if (const auto pattern = PeerName::parse(text)) {
        Certificate longer = holder;
        longer.subject.push_back({"OU", "c"});
        invariant(!pattern->matches(holder) || pattern->matches(longer),
                  "a further unit does not spoil a match");
    }
    const auto own = PeerName::parse(to_text(holder.subject));
    invariant(own && own->matches(holder), "a printed subject matches its certificate");
    Certificate other = holder;
    other.subject.front().value += 'x';
    invariant(!own->matches(other), "a printed subject has no wildcard");

    invariant(channel_in(server_name_of(text)) == text, "a server name gives back its channel");
    invariant(channel_in(text + ".chl.mq.ibm.com")->size() <= size, "a channel's name is shorter");
    return 0;
}
