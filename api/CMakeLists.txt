irpass_add_library(api DEPENDS irpass::passes irpass::spirv_frontend irpass::spirv_backend)
