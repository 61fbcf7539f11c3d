# The package `ludex`, ready to import from python/ in the build folder. pip installs the component `python`.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB env_sources CONFIGURE_DEPENDS python/env/*.cpp)
add_library(ludex_env STATIC ${env_sources})
ludex_group_by_folder(ludex_env)
ludex_use_option_set(ludex_env hot)
target_link_libraries(ludex_env PUBLIC ludex_app ludex_api PRIVATE ${CADICAL_LIBRARY})

file(GLOB module_sources CONFIGURE_DEPENDS python/module/*.cpp)
Python_add_library(ludex_python MODULE WITH_SOABI ${module_sources})
ludex_group_by_folder(ludex_python)
target_compile_options(ludex_python PRIVATE ${ludex_cold_options})
target_link_libraries(ludex_python PRIVATE ludex_env pybind11::headers)
# Debian's static libraries can go into a module only with their symbols hidden. module.cpp explains the wrap.
target_link_options(ludex_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--wrap=stderr)

set(package ${PROJECT_BINARY_DIR}/python/ludex)
set_target_properties(ludex_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB package_files CONFIGURE_DEPENDS python/ludex/*.py python/ludex/*.pyi python/ludex/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file ${package_files} ${PROJECT_SOURCE_DIR}/rulesets)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS ludex_python DESTINATION ludex COMPONENT python)
  install(DIRECTORY rulesets DESTINATION ludex COMPONENT python)
endif()
