#pragma once

#include <string>
#include <string_view>

namespace quoin::kit {

/// Hands a mail to `sendmail`, and throws if that does not take it. The address and the subject
/// must each be one line, and the text printable ASCII, which is wrapped.
void send_mail(const std::string& address, const std::string& subject, std::string_view text);

}  // namespace quoin::kit
