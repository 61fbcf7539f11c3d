# How a top folder becomes a library.

# Compiles the sources of each folder as one unit, so that they share the work on headers and templates. A folder on
# the third level joins the one above it. Names in unnamed namespaces must therefore differ within a unit. The sources
# after ALONE hide a heavy library, or are compiled with definitions of their own.
function(ludex_group_by_folder target)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "" ALONE)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LUDEX_UNITY} UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source ${sources})
    file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    if(NOT path IN_LIST _ALONE)
      file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
      cmake_path(GET path PARENT_PATH folder)
      string(REGEX MATCH "^[^/]+(/[^/]+)?" folder ${folder})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# A set of compiler options, with the common headers precompiled for it.
function(ludex_option_set name)
  add_library(ludex_${name}_headers OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cpp)
  target_link_libraries(ludex_${name}_headers PRIVATE fmt::fmt)
  target_compile_options(ludex_${name}_headers PRIVATE ${ARGN})
  target_precompile_headers(ludex_${name}_headers PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common_headers.h)
  set(ludex_${name}_options ${ARGN} PARENT_SCOPE)
endfunction()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")

function(ludex_use_option_set target name)
  target_compile_options(${target} PRIVATE ${ludex_${name}_options})
  if(LUDEX_UNITY)
    target_precompile_headers(${target} REUSE_FROM ludex_${name}_headers)
  endif()
endfunction()

# ludex_library(FOLDER OPTION_SET [ALONE source...] LINK ...)
function(ludex_library folder options)
  cmake_parse_arguments(PARSE_ARGV 2 "" "" "" "ALONE;LINK")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|/node_modules/")
  add_library(ludex_${folder} STATIC ${sources})
  list(TRANSFORM _ALONE PREPEND ${folder}/)
  ludex_group_by_folder(ludex_${folder} ALONE ${_ALONE})
  target_include_directories(ludex_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(ludex_${folder} ${_LINK})
  ludex_use_option_set(ludex_${folder} ${options})
endfunction()

# Adds the definitions of base/build.h to `target`, and renews them when a source or the commit changes.
function(ludex_describe_build target)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE sources)
  list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE headers)
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${sources} ${headers})
  execute_process(COMMAND git rev-parse --path-format=absolute --git-path logs/HEAD WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  OUTPUT_VARIABLE history OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(EXISTS "${history}")
    list(APPEND inputs ${history})
  endif()
  set(output ${PROJECT_BINARY_DIR}/generated/build.cpp)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DVERSION=${PROJECT_VERSION} "-DFOLDERS=${ARGN}"
            -P ${PROJECT_SOURCE_DIR}/cmake/describe_build.cmake
    DEPENDS ${inputs} cmake/describe_build.cmake cmake/build.cpp.in
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Describing the build" VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
