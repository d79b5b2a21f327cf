irpass_add_library(spirv_format DEPENDS irpass::ir)
