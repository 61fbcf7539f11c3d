# How a top folder becomes a library.

# Compiles the sources of each folder as one unit, so that they share the work on headers and templates. Names in
# unnamed namespaces must therefore differ within a folder. The sources after ALONE hide a heavy library, or are
# compiled with definitions of their own.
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
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# ludex_library(FOLDER [COLD] [ALONE source...] LINK ...). No search spends its time in a COLD folder, so that is
# optimised less.
function(ludex_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 "" COLD "" "ALONE;LINK")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|/node_modules/")
  add_library(ludex_${folder} STATIC ${sources})
  list(TRANSFORM _ALONE PREPEND ${folder}/)
  ludex_group_by_folder(ludex_${folder} ALONE ${_ALONE})
  target_include_directories(ludex_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(ludex_${folder} ${_LINK})
  if(_COLD)
    target_compile_options(ludex_${folder} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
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
