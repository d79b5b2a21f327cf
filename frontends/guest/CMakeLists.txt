irpass_add_library(guest_frontend DEPENDS irpass::passes)
