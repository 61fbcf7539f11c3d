find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(zydis REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

# Reference games and tools. They are not part of the repository, and the tests that read them skip without.
cmake_path(SET shared NORMALIZE ${PROJECT_SOURCE_DIR}/../shared)

# The tests of one run share a compile cache, which starts empty. ctest reads this script before it runs any.
file(CONFIGURE OUTPUT fresh_cache.cmake @ONLY CONTENT [[
set(ENV{LUDEX_CACHE_DIR} "@CMAKE_CURRENT_BINARY_DIR@/compile_cache")
file(REMOVE_RECURSE "$ENV{LUDEX_CACHE_DIR}")
]])
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/fresh_cache.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(api|fuzz)/[^/]*$")
add_executable(ludex_tests ${sources})
ludex_group_by_folder(ludex_tests ALONE support/files.cpp)
# Their time goes to the code that they test.
target_compile_options(ludex_tests PRIVATE -O0)
if(LUDEX_UNITY)
  target_precompile_headers(ludex_tests PRIVATE ../cmake/common_headers.h <gmock/gmock.h>)
endif()
target_link_libraries(ludex_tests PRIVATE ludex_app GTest::gmock_main rapidcheck Zydis::Zydis
                                          nlohmann_json::nlohmann_json)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
                            "LUDEX_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
gtest_discover_tests(ludex_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)

# These see only the public headers.
add_executable(ludex_api_tests api/api_test.cpp)
target_link_libraries(ludex_api_tests PRIVATE ludex::ludex GTest::gmock_main)
gtest_discover_tests(ludex_api_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
add_library(own_agent_object OBJECT ${PROJECT_SOURCE_DIR}/examples/own_agent/main.cpp)
target_link_libraries(own_agent_object PRIVATE ludex::ludex)

# Compiled here too, so that it stays in step with the front end and clang-tidy can read it.
add_library(fuzz_rules_object OBJECT fuzz/fuzz_rules.cpp)
target_link_libraries(fuzz_rules_object PRIVATE ludex_gdl)

# Replays the corpus's reference matches. The shell looks for the script when the test runs.
function(add_conformance_test name)
  add_test(NAME Conformance.${name}
           COMMAND sh -c "test -f \"$1\" || exit 77; exec \"$0\" \"$@\"" ${Python3_EXECUTABLE}
                   ${shared}/tools/conform.py $<TARGET_FILE:ludex> --timeout 600 ${ARGN})
  set_tests_properties(Conformance.${name} PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
endfunction()

add_conformance_test(RelationalEngine --folder gdl* --engine relational)
add_conformance_test(CircuitEngine --folder gdl* --engine circuit
  2pffa 4pffa asteroids biddingTicTacToe blocks breakthrough breakthroughSmallHoles checkersTiny
  chineseCheckers2 chinook coloredtrails connectFour dotsAndBoxesSuicide eightPuzzle ghostMaze2p gt_two_thirds_2p
  hitori kalaha6x2x4 lightsOn nim3 pacman2p pegEuro quad_5x5 queens08lg reversi snake_2009 sudokuGrade1
  test_case_3c test_case_5d ticTacHeaven tictactoe_3player ttcc4 wargame02
  BankerAndThief HiddenConnect MontyHall2 backgammon kriegtictactoe mastermind2x3 meier)
add_conformance_test(InfixOnTheRelationalEngine --folder hrf --engine relational)
add_conformance_test(InfixOnTheCircuitEngine --folder hrf --engine circuit
  classic_simcards ops_alquerque ops_connectFour ops_hex7x7 ops_reversum ops_threepuzzle prolog_number5)

# The scripts in rulesets/ drive the program as a user would. Each exits with 77 if its reference data is absent.
function(add_ruleset_test name script)
  add_test(NAME Rulesets.${name}
           COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/rulesets/${script}.py $<TARGET_FILE:ludex> ${ARGN})
  set_tests_properties(Rulesets.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_ruleset_test(Backgammon backgammon ${shared}/games)
add_ruleset_test(BackgammonOnTheCircuit backgammon ${shared}/games --engine circuit --every 5)
add_ruleset_test(Carcassonne carcassonne ${shared}/games)
add_ruleset_test(Magic magic ${shared}/games)
add_ruleset_test(PolyY poly_y ${shared}/games)
add_ruleset_test(ChessAndGo chess_and_go)
add_ruleset_test(ChessAgainstStockfish chess_and_go --against stockfish)
add_ruleset_test(GoAgainstGnuGo chess_and_go --against gnugo)
add_ruleset_test(AfterAndRepetitions after_and_repetitions)
add_ruleset_test(GoldenPlaythroughs golden)
add_ruleset_test(KnownFigures known_figures)
add_ruleset_test(OwnTests own_tests)
add_ruleset_test(ParameterEnds parameter_ends)
add_ruleset_test(ListsAndSteps lists_and_steps)
add_ruleset_test(ExamplesInTheDocs docs_examples)

# Those in 0.1.0/ stay as they were released.
file(GLOB_RECURSE rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rulesets/*.gdl ${PROJECT_SOURCE_DIR}/rulesets/*.kif)
list(FILTER rule_files EXCLUDE REGEX "/rulesets/0\\.1\\.0/")
add_test(NAME Rulesets.LaidOut COMMAND ludex fmt --check ${rule_files})

function(add_script_test name script)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}.py ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/rulesets
                                          SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_script_test(Layout layout)
add_script_test(Neovim authoring/neovim $<TARGET_FILE:ludex>)
add_script_test(Train.TwoRanks train/ranks $<TARGET_FILE:ludex>)
add_script_test(HardenedSystem interpreter/hardened $<TARGET_FILE:ludex>)

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
add_script_test(Install.RunScript install/run_script)
add_script_test(Install.AnotherPrefix install/installed ${PROJECT_BINARY_DIR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS_${build_type}}")

# These kill or suspend a tournament, limit its files, and run it under mpirun if that is installed.
foreach(name Kills FullDisk SecondWriter Mpi KilledRank ExampleAgent Suspended AgentsChildren)
  add_test(NAME TournamentProcesses.${name}
           COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/tournament/processes.py
                   $<TARGET_FILE:ludex> ${name})
  set_tests_properties(TournamentProcesses.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()

# A file whose tests all pass, but for some that lack a library or the corpus, shows as skipped.
if(LUDEX_PYTHON)
  file(GLOB python_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/python python/test_*.py)
  foreach(file ${python_tests})
    string(REGEX REPLACE "^test_|\\.py$" "" name ${file})
    add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -B -m unittest -v ${file}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/python)
    set_tests_properties(Python.${name} PROPERTIES TIMEOUT 600 SKIP_REGULAR_EXPRESSION "OK \\(skipped"
                         ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
  endforeach()
endif()

# Headless Chromium plays whole games on the page. It skips without Chromium, or if the page was not built.
add_test(NAME Browser.Page
         COMMAND sh -c "test -d \"$1/node_modules/playwright-core\" || exit 77; exec npm --prefix \"$1\" test --silent -- \"$2\""
                 sh "${LUDEX_PAGE_FOLDER}" $<TARGET_FILE:ludex>)
set_tests_properties(Browser.Page PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)

# The relay to Gamemaster plays in a hidden tab, for a small manager.
add_test(NAME Browser.Gamemaster
         COMMAND sh -c "test -d \"$1/node_modules\" || exit 77; exec npm --prefix \"$1\" run test-relay --silent -- \"$2\""
                 sh "${LUDEX_PAGE_FOLDER}" $<TARGET_FILE:ludex>)
set_tests_properties(Browser.Gamemaster PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)

add_test(NAME Signature COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/scripts/signature.py $<TARGET_FILE:ludex>)

# The longest start first, so that no core idles at the end.
set_tests_properties(Browser.Page Rulesets.Magic Rulesets.GoldenPlaythroughs Rulesets.Backgammon PROPERTIES COST 100)
