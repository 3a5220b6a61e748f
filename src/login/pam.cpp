#include "login/pam.hpp"

#include <cstdlib>
#include <cstring>
#include <span>

#include <fmt/core.h>
#include <security/pam_appl.h>

namespace quoin::login {
namespace {

constexpr const char* service = "quoin";

struct Dialogue {
    const std::string& password;
    bool was_asked = false;
};

/// Gives the password to each prompt for a secret. There is nobody to answer any other question.
int converse(int count, const pam_message** prompts, pam_response** place, void* data) {
    auto& dialogue = *static_cast<Dialogue*>(data);
    const std::span messages{prompts, static_cast<std::size_t>(count)};
    for (const pam_message* message : messages) {
        if (message->msg_style == PAM_PROMPT_ECHO_ON) {
            return PAM_CONV_ERR;
        }
    }
    // NOLINTNEXTLINE(cppcoreguidelines-no-malloc): PAM frees the answers.
    auto* answers = static_cast<pam_response*>(std::calloc(messages.size(), sizeof(pam_response)));
    if (answers == nullptr) {
        return PAM_BUF_ERR;
    }
    for (std::size_t index = 0; index < messages.size(); ++index) {
        if (messages[index]->msg_style == PAM_PROMPT_ECHO_OFF) {
            answers[index].resp = strdup(dialogue.password.c_str());
            dialogue.was_asked = true;
        }
    }
    *place = answers;
    return PAM_SUCCESS;
}

/// PAM would sleep after a failure, and hold up every other login. FAILDLAY does that job.
void skip_delay(int /*status*/, unsigned /*microseconds*/, void* /*data*/) {}

int run_stacks(pam_handle_t* handle, const std::string& host) {
    constexpr int flags = PAM_SILENT | PAM_DISALLOW_NULL_AUTHTOK;
    int status = pam_set_item(handle, PAM_FAIL_DELAY, reinterpret_cast<const void*>(&skip_delay));
    if (status == PAM_SUCCESS && !host.empty()) {
        status = pam_set_item(handle, PAM_RHOST, host.c_str());
    }
    if (status == PAM_SUCCESS) {
        status = pam_authenticate(handle, flags);
    }
    return status == PAM_SUCCESS ? pam_acct_mgmt(handle, flags) : status;
}

}  // namespace

Result<void> check_with_pam(const security::Credentials& credentials, const std::string& host,
                            const std::filesystem::path& folder) {
    const std::string& user = credentials.user;
    const std::string& password = credentials.password;
    if (user.empty() || (user + password).find('\0') != std::string::npos) {
        return fail("PAM cannot check an empty name, nor a name or password with a NUL in it");
    }
    Dialogue dialogue{password};
    const pam_conv conversation{converse, &dialogue};
    std::error_code unknown;
    const bool has_folder = std::filesystem::exists(folder, unknown) || unknown;
    pam_handle_t* handle = nullptr;
    int status = pam_start_confdir(service, user.c_str(), &conversation,
                                   has_folder ? folder.c_str() : nullptr, &handle);
    if (status == PAM_SUCCESS) {
        status = run_stacks(handle, host);
        pam_end(handle, status);
    }
    const std::string stack = fmt::format("PAM's service '{}' in {}", service,
                                          has_folder ? folder.native() : "/etc/pam.d");
    if (status != PAM_SUCCESS) {
        return fail(fmt::format("{} says: {}", stack, pam_strerror(nullptr, status)));
    }
    if (!dialogue.was_asked) {
        return fail(stack + " would let the user in without asking for the password");
    }
    return {};
}

}  // namespace quoin::login
