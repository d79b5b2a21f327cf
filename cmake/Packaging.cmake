# The component `tool`: the program, its man page, shell completion and the manual. `cpack` makes a .deb and a tarball.
include(GNUInstallDirs)

install(TARGETS irpass RUNTIME COMPONENT tool)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT tool)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC COMPONENT tool)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright COMPONENT tool)

# irpass_install_manual(KIND PATH): what `irpass manual KIND` prints, at PATH in the data folder.
function(irpass_install_manual kind path)
  set(generated ${PROJECT_BINARY_DIR}/manual/${kind})
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/manual)
  add_custom_command(OUTPUT ${generated} COMMAND irpass manual ${kind} > ${generated} DEPENDS irpass VERBATIM)
  add_custom_target(irpass_manual_${kind} ALL DEPENDS ${generated})
  install(FILES ${generated} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/${folder} RENAME ${name} COMPONENT tool)
endfunction()

# The program that writes them must be able to run here.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  irpass_install_manual(man man/man1/irpass.1)
  irpass_install_manual(bash bash-completion/completions/irpass)
  irpass_install_manual(zsh zsh/vendor-completions/_irpass)
  irpass_install_manual(fish fish/vendor_completions.d/irpass.fish)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The irpass authors" CACHE STRING "The maintainer that packages name")
  set(CPACK_PACKAGE_DESCRIPTION "irpass optimizes, translates and inspects SPIR-V and DXBC shaders.")
  set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} tool /)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
