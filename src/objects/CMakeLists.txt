quoin_library(objects USES base spec LINKS fmt::fmt)
