include(${PROJECT_SOURCE_DIR}/cmake/doctest.cmake)

set(areas algorithm calls codec core format fuzz impact io load model profile report resolve save)
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND areas command) # These run the command and real compilers through a shell.
endif()

add_executable(covkit_tests support/main.cpp)
covkit_program(covkit_tests)
target_link_libraries(covkit_tests PRIVATE doctest::doctest)
target_include_directories(covkit_tests PRIVATE .)
target_compile_definitions(covkit_tests PRIVATE
  COVKIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" COVKIT_COMMAND="$<TARGET_FILE:covkit_cli>"
  DOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  target_compile_options(covkit_tests PRIVATE -Wno-c2y-extensions) # TEST_CASE() uses __COUNTER__.
endif()
add_dependencies(covkit_tests covkit_cli)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

foreach(area IN LISTS areas)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${area}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/fuzz/driver/")
  target_sources(covkit_tests PRIVATE ${sources})
  add_test(NAME ${area} COMMAND covkit_tests "--source-file=*tests?${area}?*")
  set_tests_properties(${area} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()

add_subdirectory(headers)
add_subdirectory(release)
if(COVKIT_BUILD_EXAMPLES)
  add_subdirectory(tutorial)
endif()
if(COVKIT_INSTALL AND COVKIT_INSTALL_CLI AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(cmake)
endif()
if(COVKIT_BUILD_EXAMPLES AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME examples
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/examples.sh ${PROJECT_BINARY_DIR}/examples $<TARGET_FILE:covkit_cli>)
endif()
