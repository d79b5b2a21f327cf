irpass_add_library(api DEPENDS irpass::passes irpass::dxbc_format irpass::spirv_frontend irpass::spirv_backend)
