quoin_library(channel USES wire engine trust)
quoin_precompile(quoin_channel channel/conversation.hpp)
