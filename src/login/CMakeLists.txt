quoin_library(login USES security LINKS sodium::sodium pam::pam ldap::headers absl::strings)
