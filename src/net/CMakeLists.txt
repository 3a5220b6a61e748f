quoin_library(net USES base LINKS absl::btree Threads::Threads)
