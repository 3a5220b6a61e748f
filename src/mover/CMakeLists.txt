quoin_library(mover USES channel convert engine wire LINKS fmt::fmt)
