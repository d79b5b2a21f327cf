irpass_add_library(dxbc_frontend DEPENDS irpass::ir irpass::dxbc_format)
