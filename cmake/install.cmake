# What `cmake --install` copies, and the Debian packages that CPack makes of it: one for each component.
include(CMakePackageConfigHelpers)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(TARGET ludex POST_BUILD
  COMMAND ludex generate man > ${generated}/ludex.1
  COMMAND gzip -9nf ${generated}/ludex.1
  COMMAND ludex generate bash > ${generated}/ludex
  COMMAND ludex generate zsh > ${generated}/_ludex
  COMMAND ludex generate fish > ${generated}/ludex.fish
  VERBATIM)
# So that whatever ./run has built can be installed.
add_dependencies(ludex ludex_api)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS ludex)
install(DIRECTORY rulesets DESTINATION ${LUDEX_DATA_FOLDER})
install(DIRECTORY editors DESTINATION ${LUDEX_DATA_FOLDER} PATTERN node_modules EXCLUDE PATTERN out EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES ${generated}/ludex.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/ludex DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${generated}/ludex.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
# Debian's zsh looks in the first under /usr, and in the second under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES ${generated}/_ludex DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()

if(TARGET ludex-mpi)
  install(TARGETS ludex-mpi COMPONENT mpi)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ludex)
write_basic_package_version_file(${generated}/ludex-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS ludex_api EXPORT ludex-targets COMPONENT dev FILE_SET HEADERS COMPONENT dev)
install(EXPORT ludex-targets NAMESPACE ludex:: DESTINATION ${package_folder} COMPONENT dev)
install(FILES cmake/ludex-config.cmake ${generated}/ludex-config-version.cmake DESTINATION ${package_folder}
        COMPONENT dev)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Ludex contributors" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "plays any game from its rules")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME ludex)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS ludex-mpi)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The ludex command, with its games, its standard library and its manual.")

set(CPACK_DEBIAN_DEV_PACKAGE_NAME libludex-dev)
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "ludex (= ${PROJECT_VERSION}), libabsl-dev, libasmjit-dev, libcadical-dev, libcsv-dev, libfmt-dev, libutf8proc-dev, zlib1g-dev")
set(CPACK_DEBIAN_DEV_DESCRIPTION "The C++ library, its headers and its CMake package.")

set(CPACK_DEBIAN_MPI_PACKAGE_NAME ludex-mpi)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "ludex (= ${PROJECT_VERSION}), openmpi-bin")
set(CPACK_DEBIAN_MPI_DESCRIPTION "The relay that spreads a tournament or training over the ranks of mpirun.")
include(CPack)
