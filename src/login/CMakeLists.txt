quoin_library(login USES security LINKS sodium::sodium pam::pam absl::strings)
