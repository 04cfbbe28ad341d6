# The headers as a user meets them. .ci/headers has the slower checks: each header alone, and the header-only form.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
string(REGEX MATCH "```cpp\n([^`]*)```" unused "${readme}")
set(readme_code "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT readme.cpp CONTENT "@readme_code@" @ONLY)

add_executable(covkit_readme ${CMAKE_CURRENT_BINARY_DIR}/readme.cpp)
covkit_program(covkit_readme)
set_target_properties(covkit_readme PROPERTIES UNITY_BUILD OFF)
add_test(NAME readme COMMAND covkit_readme WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples/sample)
set_tests_properties(readme PROPERTIES PASS_REGULAR_EXPRESSION "6 of 8 changed lines ran")

add_test(NAME public_names_only
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/public_names_only.cmake)
add_test(NAME include_order
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/include/covkit -P ${CMAKE_CURRENT_SOURCE_DIR}/include_order.cmake)
add_test(NAME warning_table
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/warning_table.cmake)

find_package(Python3 3.9 QUIET)
if(Python3_FOUND)
  add_test(NAME reference COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/scripts/reference.py --check)
endif()
