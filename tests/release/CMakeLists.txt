# A program written against a release keeps working. Each folder here holds a release's options, public header paths and
# examples, exactly as they were: never edit them. .ci/headers compiles the headers and the examples.
file(GLOB releases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */options.txt)
foreach(list IN LISTS releases)
  get_filename_component(release ${list} DIRECTORY)
  if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME options_${release} COMMAND ${CMAKE_COMMAND} -DCOVKIT=$<TARGET_FILE:covkit_cli>
      -DOPTIONS=${CMAKE_CURRENT_SOURCE_DIR}/${list} -P ${CMAKE_CURRENT_SOURCE_DIR}/options.cmake)
  endif()
endforeach()
