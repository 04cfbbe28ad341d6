# Measures a whole project. Include it after project(), or with no edit pass it as -DCMAKE_PROJECT_INCLUDE=FILE.
get_property(covkit_is_measuring GLOBAL PROPERTY covkit_coverage_NAME SET)
# CMAKE_PROJECT_INCLUDE comes back for each project() of a build.
if(NOT covkit_is_measuring)
  include(${CMAKE_CURRENT_LIST_DIR}/covkit-coverage.cmake)
  option(COVKIT_PER_TEST "Keep the coverage of each test, for 'covkit tests'" OFF)
  set(COVKIT_COVERAGE_NAME coverage CACHE STRING "The name of the coverage target, and the start of the others")
  if(COVKIT_PER_TEST)
    covkit_coverage(NAME ${COVKIT_COVERAGE_NAME} PER_TEST)
  else()
    covkit_coverage(NAME ${COVKIT_COVERAGE_NAME})
  endif()
endif()
unset(covkit_is_measuring)
