irpass_add_library(api DEPENDS irpass::passes irpass::dxbc_frontend irpass::spirv_frontend irpass::spirv_backend)
