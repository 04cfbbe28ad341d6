# Every option of a release still parses. Each line of OPTIONS is a command with one option. A following --help is
# answered only if that option was understood, and took as many words as it did then.
cmake_minimum_required(VERSION 3.21)

file(STRINGS ${OPTIONS} calls)
if(NOT calls)
  message(FATAL_ERROR "no options in ${OPTIONS}")
endif()
foreach(call IN LISTS calls)
  separate_arguments(words UNIX_COMMAND "${call}")
  execute_process(COMMAND ${COVKIT} ${words} --help
    RESULT_VARIABLE status OUTPUT_VARIABLE help ERROR_VARIABLE complaint)
  if(NOT status EQUAL 0 OR NOT help MATCHES "^Usage: ")
    message(SEND_ERROR "covkit ${call}: ${complaint}")
  endif()
endforeach()
