include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(fmt)
find_dependency(asmjit)
find_dependency(absl)

include(${CMAKE_CURRENT_LIST_DIR}/ludex-targets.cmake)
