# A program written against a release keeps working. Each folder here holds a release's public header paths and its
# examples, exactly as they were: never edit them.
file(GLOB releases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */headers.txt)
foreach(list IN LISTS releases)
  get_filename_component(release ${list} DIRECTORY)
  file(STRINGS ${list} headers)
  list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
  string(JOIN "" includes ${headers})
  file(CONFIGURE OUTPUT ${release}/headers.cpp CONTENT "${includes}")

  file(GLOB programs ${release}/examples/*.cpp)
  if(NOT TARGET MPI::MPI_CXX)
    list(FILTER programs EXCLUDE REGEX "/mpi_")
  endif()
  set(target covkit_release_${release})
  add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${release}/headers.cpp ${programs})
  covkit_program(${target})
  target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)

  if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME options_${release} COMMAND ${CMAKE_COMMAND} -DCOVKIT=$<TARGET_FILE:covkit_cli>
      -DOPTIONS=${CMAKE_CURRENT_SOURCE_DIR}/${release}/options.txt -P ${CMAKE_CURRENT_SOURCE_DIR}/options.cmake)
  endif()
endforeach()
