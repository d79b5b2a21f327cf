irpass_add_library(api DEPENDS irpass::passes irpass::dxbc_frontend irpass::guest_frontend irpass::spirv_frontend irpass::dxbc_backend
                   irpass::spirv_backend irpass::interpreter)
