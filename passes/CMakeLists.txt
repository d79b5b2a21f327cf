irpass_add_library(passes DEPENDS irpass::ir)
