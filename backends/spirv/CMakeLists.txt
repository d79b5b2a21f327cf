irpass_add_library(spirv_backend DEPENDS irpass::spirv_format irpass::passes)
