irpass_add_library(ir)
