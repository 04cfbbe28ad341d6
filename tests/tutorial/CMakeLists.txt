# Builds the project of docs/tutorial.md from its code blocks, and checks each command's output against the page.
set(page_file ${PROJECT_SOURCE_DIR}/docs/tutorial.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_file})
file(READ ${page_file} page)
set(project ${CMAKE_CURRENT_BINARY_DIR}/project)

string(REGEX MATCH "```cmake\n([^`]*)```" unused "${page}")
file(CONFIGURE OUTPUT ${project}/CMakeLists.txt CONTENT "@CMAKE_MATCH_1@" @ONLY)
# covkit's targets exist already, so the project's copy of it can be empty.
file(CONFIGURE OUTPUT ${project}/covkit/CMakeLists.txt CONTENT "")

set(tools rates hottest gate)
foreach(tool IN LISTS tools)
  string(REGEX MATCH "```cpp\n(// ${tool}.cpp\n[^`]*)```" unused "${page}")
  set(code "${CMAKE_MATCH_1}")
  file(CONFIGURE OUTPUT ${project}/${tool}.cpp CONTENT "@code@" @ONLY)
endforeach()
add_subdirectory(${project} built)

foreach(tool IN LISTS tools)
  covkit_own_target(${tool})
  string(REGEX MATCH "```console\n\\$ ${tool} ([^\n]*)\n([^`]*)```" unused "${page}")
  separate_arguments(arguments UNIX_COMMAND "${CMAKE_MATCH_1}")
  string(REGEX REPLACE "\n" "\r?\n" expected "${CMAKE_MATCH_2}")
  add_test(NAME tutorial_${tool} COMMAND ${tool} ${arguments} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples/sample)
  set_tests_properties(tutorial_${tool} PROPERTIES PASS_REGULAR_EXPRESSION "^${expected}$")
endforeach()
