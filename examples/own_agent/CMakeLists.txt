cmake_minimum_required(VERSION 3.25)
project(own_agent LANGUAGES CXX)

set(LUDEX_GIT "" CACHE STRING "The URL of a Ludex repository to build, in place of an installed Ludex")
if(LUDEX_GIT)
  include(FetchContent)
  FetchContent_Declare(ludex GIT_REPOSITORY ${LUDEX_GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(ludex)
else()
  find_package(ludex 0.1 REQUIRED)
endif()

add_executable(own_agent main.cpp)
target_link_libraries(own_agent PRIVATE ludex::ludex)
