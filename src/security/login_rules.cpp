#include "security/login_rules.hpp"

#include <cmqc.h>
#include <cmqcfc.h>

#include "objects/definition.hpp"

namespace quoin::security {
namespace {

Demand demand_of(std::int32_t value) {
    switch (value) {
        case MQCHK_NONE:
            return Demand::none;
        case MQCHK_OPTIONAL:
            return Demand::optional;
        case MQCHK_REQUIRED_ADMIN:
            return Demand::required_of_administrators;
        default:
            return Demand::required;
    }
}

bool checks_passwords(const objects::Definition& definition) {
    return definition.kind() == objects::Kind::password_authentication ||
           definition.kind() == objects::Kind::ldap_authentication;
}

}  // namespace

LoginRules login_rules_of(std::string_view name, const objects::Definition* definition,
                          std::uint64_t generation) {
    LoginRules rules{.source = std::string{name}, .generation = generation};
    if (definition == nullptr || !checks_passwords(*definition)) {
        rules.is_missing = !name.empty();
        return rules;
    }
    rules.of_clients = demand_of(definition->integer(MQIA_CHECK_CLIENT_BINDING));
    rules.of_local_programs = demand_of(definition->integer(MQIA_CHECK_LOCAL_BINDING));
    rules.adopts_user = definition->integer(MQIA_ADOPT_CONTEXT) == MQADPCTX_YES;
    rules.delay_after_failure =
        std::chrono::seconds{definition->integer(MQIA_AUTHENTICATION_FAIL_DELAY)};
    if (definition->kind() == objects::Kind::ldap_authentication) {
        rules.method = Method::ldap;
        rules.directory = std::make_shared<const objects::Definition>(*definition);
    } else if (definition->integer(MQIA_AUTHENTICATION_METHOD) == MQAUTHENTICATE_PAM) {
        rules.method = Method::pam;
    }
    return rules;
}

}  // namespace quoin::security
