quoin_library(mover USES channel convert engine wire LINKS fmt::fmt)
quoin_precompile(quoin_mover engine/queue_manager.hpp channel/service.hpp)
