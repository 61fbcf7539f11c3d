cmake_minimum_required(VERSION 3.25)
project(ludex VERSION 0.1.0 LANGUAGES CXX)

option(LUDEX_TESTS "Build the tests" ON)
option(LUDEX_WEB_PAGE "Build the page of `ludex web` (needs Node.js 18 and npm)" ON)
option(LUDEX_PYTHON "Build the Python package (needs Python's headers and pybind11)" OFF)
option(LUDEX_FUZZER "Build the libFuzzer target (needs Clang)" OFF)
option(LUDEX_UNITY "Compile the sources of each folder as one unit" ON)
option(LUDEX_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
set(LUDEX_ENGINE_OPTIONS "" CACHE STRING "More compiler options for gdl, interpreter and search")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The libraries can go into a shared one. With their symbols hidden, calls between them stay direct.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let presets share the cache. The depend mode saves preprocessing twice, and the sloppiness is what
  # precompiled headers need.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
                                  CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

# No fused multiply-add, so that a seeded search gives the same match on every processor.
add_compile_options(-Wall -Wextra -Wconversion -Wno-sign-conversion -ffp-contract=off)
# GCC takes the sources of a unity build for headers, where types of an unnamed namespace would be a mistake.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# By default GCC collects its garbage from 128 MiB on, which takes a twentieth of the build.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)
if(LUDEX_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-mpopcnt)
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(pegtl REQUIRED)
find_package(Boost REQUIRED)
find_package(asmjit REQUIRED)
find_package(absl REQUIRED)
find_package(cereal REQUIRED)
find_library(CADICAL_LIBRARY cadical REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(GZIP_LIBRARY z REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
# Only its headers are used; see search/net/kernels.cpp.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

# One library for each folder, which links only to those before it.
include(cmake/libraries.cmake)
# No search spends its time in a cold folder, so that is optimised less.
ludex_option_set(cold $<$<CONFIG:Release>:-O1>)
ludex_option_set(hot ${LUDEX_ENGINE_OPTIONS})
ludex_library(base cold LINK PUBLIC fmt::fmt Threads::Threads PRIVATE Boost::headers Eigen3::Eigen ${UTF8PROC_LIBRARY})
ludex_describe_build(ludex_base base gdl interpreter search match protocols tournament learn authoring ui api app python)
ludex_library(gdl hot ALONE infix/parser.cpp LINK PUBLIC ludex_base PRIVATE taocpp::pegtl Boost::headers
              ${CSV_LIBRARY} ${UTF8PROC_LIBRARY})
ludex_library(interpreter hot LINK PUBLIC ludex_gdl
              PRIVATE asmjit::asmjit Boost::headers cereal::cereal ${CADICAL_LIBRARY})
ludex_library(search hot ALONE net/kernels.cpp net/safetensors.cpp net/network_file.cpp LINK PUBLIC ludex_interpreter
              PRIVATE absl::flat_hash_map absl::flat_hash_set Boost::headers Eigen3::Eigen)
target_include_directories(ludex_search SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR}
                           $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
ludex_library(match cold LINK PUBLIC ludex_search PRIVATE absl::flat_hash_map Boost::headers ${GZIP_LIBRARY})

include(GNUInstallDirs)
set(LUDEX_DATA_FOLDER ${CMAKE_INSTALL_DATADIR}/ludex)
include(cmake/api.cmake)
# A project that includes Ludex gets the library alone.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

find_package(CLI11 REQUIRED)
# toml++ is used as headers and SQLite is linked in if it can be, so that no command waits for them to load.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_library(SQLite3_LIBRARY NAMES libsqlite3.a sqlite3)
find_package(SQLite3 3.35 REQUIRED)
find_library(SQLITECPP_LIBRARY NAMES libSQLiteCpp.a SQLiteCpp REQUIRED)
set(sqlite ${SQLITECPP_LIBRARY} SQLite::SQLite3 ${CMAKE_DL_LIBS})

ludex_library(protocols cold LINK PUBLIC ludex_match cereal::cereal PRIVATE Boost::headers nlohmann_json::nlohmann_json)
ludex_library(tournament cold ALONE spec/toml_value.cpp LINK PUBLIC ludex_protocols
              PRIVATE absl::flat_hash_map Boost::headers ${sqlite})
target_include_directories(ludex_tournament SYSTEM PRIVATE ${TOML_INCLUDE_DIR})
ludex_library(learn cold LINK PUBLIC ludex_tournament)
ludex_library(authoring cold LINK PUBLIC ludex_learn
              PRIVATE absl::flat_hash_map nlohmann_json::nlohmann_json ${UTF8PROC_LIBRARY})
ludex_library(ui cold LINK PUBLIC ludex_authoring PRIVATE Boost::headers nlohmann_json::nlohmann_json ${sqlite})
ludex_library(app cold ALONE web_page.cpp open_game.cpp LINK PUBLIC ludex_ui PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

include(cmake/web_page.cmake)

add_executable(ludex app/main.cpp)
target_link_libraries(ludex PRIVATE ludex_app)
# The program finds the bundled rulesets beside itself, or else by this path from its own folder.
file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ludex)
set_source_files_properties(app/open_game.cpp PROPERTIES COMPILE_DEFINITIONS
                            LUDEX_RULESETS_FROM_PROGRAM="${data_from_program}/rulesets")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/rulesets ${PROJECT_BINARY_DIR}/rulesets SYMBOLIC)

# Only this relay links to MPI, and only a command under mpirun starts it.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_executable(ludex-mpi tournament/mpi/main.cpp)
  target_link_libraries(ludex-mpi PRIVATE ludex_base cereal::cereal MPI::MPI_CXX)
  add_dependencies(ludex ludex-mpi)
endif()

include(cmake/install.cmake)

if(LUDEX_PYTHON)
  include(cmake/python.cmake)
endif()

if(LUDEX_FUZZER)
  add_executable(fuzz_rules tests/fuzz/fuzz_rules.cpp)
  target_link_libraries(fuzz_rules PRIVATE ludex_gdl)
  target_link_options(fuzz_rules PRIVATE -fsanitize=fuzzer)
endif()

if(LUDEX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
