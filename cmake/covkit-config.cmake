include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/covkit-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/covkit-compiled.cmake")
