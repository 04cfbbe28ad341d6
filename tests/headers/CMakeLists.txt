# The headers as a user meets them: each alone, all in two files of one program, and as the README shows them.
option(COVKIT_CHECK_HEADERS "Compile each header alone" ON)
if(COVKIT_CHECK_HEADERS)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.hpp)
  add_library(covkit_headers_alone OBJECT)
  covkit_program(covkit_headers_alone)
  set_target_properties(covkit_headers_alone PROPERTIES UNITY_BUILD OFF)
  foreach(header IN LISTS headers)
    string(MAKE_C_IDENTIFIER ${header} name)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "#include <${header}>\n")
    target_sources(covkit_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  endforeach()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
string(REGEX MATCH "```cpp\n([^`]*)```" unused "${readme}")
set(readme_code "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT readme.cpp CONTENT "@readme_code@" @ONLY)

# The README's program includes every header, and so does second_file.cpp.
add_executable(covkit_readme ${CMAKE_CURRENT_BINARY_DIR}/readme.cpp second_file.cpp)
covkit_program(covkit_readme)
set_target_properties(covkit_readme PROPERTIES UNITY_BUILD OFF)
add_test(NAME readme COMMAND covkit_readme WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples/sample)
set_tests_properties(readme PROPERTIES PASS_REGULAR_EXPRESSION "6 of 8 changed lines ran")

add_test(NAME public_names_only
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/public_names_only.cmake)
add_test(NAME include_order
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/include/covkit -P ${CMAKE_CURRENT_SOURCE_DIR}/include_order.cmake)
