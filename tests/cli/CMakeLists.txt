irpass_add_tests(cli)
add_dependencies(cli_tests irpass)
target_compile_definitions(cli_tests PRIVATE IRPASS_PROGRAM="$<TARGET_FILE:irpass>")
