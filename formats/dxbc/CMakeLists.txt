irpass_add_library(dxbc_format DEPENDS irpass::ir)
