irpass_add_library(interpreter DEPENDS irpass::ir irpass::spirv_format)
