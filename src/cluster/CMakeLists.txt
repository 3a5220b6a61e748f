quoin_library(cluster USES objects LINKS fmt::fmt)
