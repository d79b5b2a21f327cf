irpass_add_library(dxbc_backend DEPENDS irpass::dxbc_format irpass::passes irpass::spirv_format)
