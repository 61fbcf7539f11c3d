cmake_minimum_required(VERSION 3.25)
project(ludex VERSION 0.1.0 LANGUAGES CXX)

option(LUDEX_TESTS "Build the tests" ON)
option(LUDEX_WEB_PAGE "Build the page of `ludex web` (needs Node.js 18 and npm)" ON)
option(LUDEX_FUZZER "Build the libFuzzer target (needs Clang)" OFF)
option(LUDEX_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let checkouts in different folders share the cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# No fused multiply-add, so that a seeded search gives the same match on every processor.
add_compile_options(-Wall -Wextra -Wconversion -Wno-sign-conversion -ffp-contract=off)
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
find_library(CADICAL_LIBRARY cadical REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
# toml++ is used as headers and SQLite is linked in if it can be, so that no command waits for them to load.
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)
find_library(SQLite3_LIBRARY NAMES libsqlite3.a sqlite3)
find_package(SQLite3 3.35 REQUIRED)

# One library for each folder, which links only to those before it.
function(ludex_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|/node_modules/")
  add_library(ludex_${folder} STATIC ${sources})
  target_include_directories(ludex_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(ludex_${folder} ${ARGN})
endfunction()

ludex_library(gdl PUBLIC fmt::fmt Threads::Threads PRIVATE taocpp::pegtl Boost::headers)
ludex_library(interpreter PUBLIC ludex_gdl PRIVATE asmjit::asmjit Boost::headers ${CADICAL_LIBRARY})
ludex_library(search PUBLIC ludex_interpreter PRIVATE absl::flat_hash_map absl::flat_hash_set Boost::headers)
target_link_libraries(ludex_search PRIVATE Eigen3::Eigen)
ludex_library(arena PUBLIC ludex_search PRIVATE Boost::headers nlohmann_json::nlohmann_json)
target_link_libraries(ludex_arena PRIVATE absl::flat_hash_map Eigen3::Eigen SQLite::SQLite3 ${CMAKE_DL_LIBS})
target_include_directories(ludex_arena SYSTEM PRIVATE ${TOML_INCLUDE_DIR})

include(GNUInstallDirs)
set(LUDEX_DATA_FOLDER ${CMAKE_INSTALL_DATADIR}/ludex)
set_source_files_properties(app/command.cpp arena/tournament/digest.cpp PROPERTIES COMPILE_DEFINITIONS
                            LUDEX_VERSION="${PROJECT_VERSION}")
include(cmake/api.cmake)
# A project that includes Ludex gets the library alone.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

find_package(CLI11 REQUIRED)
ludex_library(app PUBLIC ludex_arena PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

include(cmake/web_page.cmake)

add_executable(ludex app/main.cpp)
target_link_libraries(ludex PRIVATE ludex_app)
# The program finds the bundled rulesets beside itself, or else by this path from its own folder.
file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ludex)
set_source_files_properties(app/open_game.cpp PROPERTIES COMPILE_DEFINITIONS
                            LUDEX_RULESETS_FROM_PROGRAM="${data_from_program}/rulesets")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/rulesets ${PROJECT_BINARY_DIR}/rulesets SYMBOLIC)

# Only this relay links to MPI, and only a tournament under mpirun starts it.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_executable(ludex-mpi arena/mpi/main.cpp)
  target_link_libraries(ludex-mpi PRIVATE ludex_arena MPI::MPI_CXX)
  add_dependencies(ludex ludex-mpi)
endif()

include(cmake/install.cmake)

if(LUDEX_FUZZER)
  add_executable(fuzz_rules tests/fuzz/fuzz_rules.cpp)
  target_link_libraries(fuzz_rules PRIVATE ludex_gdl)
  target_link_options(fuzz_rules PRIVATE -fsanitize=fuzzer)
endif()

if(LUDEX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
