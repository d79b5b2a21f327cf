irpass_add_library(spirv_frontend DEPENDS irpass::spirv_format)
