quoin_library(net USES passage LINKS absl::btree Threads::Threads)
