find_package(absl CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(irpass ${sources})
irpass_set_options(irpass)
target_compile_definitions(irpass PRIVATE IRPASS_VERSION="${PROJECT_VERSION}")
target_link_libraries(irpass PRIVATE irpass::api absl::strings absl::str_format CLI11::CLI11 Threads::Threads)
set_target_properties(irpass PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT MSVC)
  # Flags are parsed once, and optimizing CLI11 fully would take longer than the rest of the program.
  set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -Og)
endif()
