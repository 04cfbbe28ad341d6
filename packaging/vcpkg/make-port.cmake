# Writes a vcpkg overlay port for the checked-out commit:
#   cmake -DPORTS=DIR [-DURL=GIT_URL] -P packaging/vcpkg/make-port.cmake
# The URL is this checkout's by default.
cmake_minimum_required(VERSION 3.21)
if(NOT PORTS)
  message(FATAL_ERROR "Name the folder of overlay ports with -DPORTS=DIR")
endif()
file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR}/../.. source)
if(NOT URL)
  set(URL file://${source})
endif()
execute_process(COMMAND git -C ${source} rev-parse HEAD OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
include(${source}/cmake/version.cmake)
foreach(name vcpkg.json portfile.cmake)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${name}.in ${PORTS}/covkit/${name} @ONLY)
endforeach()
