# irpass::irpass, static or by BUILD_SHARED_LIBS, and the component `library`, which installs it for find_package and
# pkg-config.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(version_source ${PROJECT_BINARY_DIR}/version_generated.cpp)
add_library(irpass_library ${version_source})
add_library(irpass::irpass ALIAS irpass_library)
irpass_set_options(irpass_library)
set_target_properties(irpass_library PROPERTIES
                      OUTPUT_NAME irpass EXPORT_NAME irpass VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION}
                      POSITION_INDEPENDENT_CODE ON WINDOWS_EXPORT_ALL_SYMBOLS ON)
target_include_directories(irpass_library INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

get_property(parts GLOBAL PROPERTY irpass_parts)
set(IRPASS_FOLDERS "")
set(library_files "")
foreach(part IN LISTS parts)
  get_target_property(folder ${part} SOURCE_DIR)
  target_sources(irpass_library PRIVATE $<TARGET_OBJECTS:${part}>)
  target_include_directories(irpass_library INTERFACE $<BUILD_INTERFACE:${folder}/include>)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  list(APPEND library_files ${files})
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  list(APPEND IRPASS_FOLDERS ${folder})
endforeach()
add_custom_command(OUTPUT ${version_source} DEPENDS ${library_files} VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFOLDERS=${IRPASS_FOLDERS}"
                           -DVERSION=${PROJECT_VERSION} -DOUTPUT=${version_source}
                           -P ${CMAKE_CURRENT_LIST_DIR}/WriteVersion.cmake)

if(NOT IRPASS_INSTALL)
  return()
endif()
install(TARGETS irpass_library EXPORT irpass COMPONENT library)
foreach(folder IN LISTS IRPASS_FOLDERS)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/include/ TYPE INCLUDE COMPONENT library)
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/irpass)
install(EXPORT irpass NAMESPACE irpass:: FILE irpassConfig.cmake DESTINATION ${package_folder} COMPONENT library)
write_basic_package_version_file(irpassConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/irpassConfigVersion.cmake DESTINATION ${package_folder} COMPONENT library)

# Relative paths let the prefix be chosen at installation. A host in C must link the C++ runtime to a static library.
file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(TRANSFORM runtime PREPEND -l)
list(JOIN runtime " " runtime)
file(WRITE ${PROJECT_BINARY_DIR}/irpass.pc "Name: irpass
Description: ${PROJECT_DESCRIPTION}
Version: ${PROJECT_VERSION}
Cflags: -I\${pcfiledir}/${headers}
Libs: -L\${pcfiledir}/.. -lirpass ${runtime}
")
install(FILES ${PROJECT_BINARY_DIR}/irpass.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)
