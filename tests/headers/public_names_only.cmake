# The command uses no private header or name of the library, apart from the text helpers. Whatever it does, an
# embedder can then do too.
cmake_minimum_required(VERSION 3.21)

file(STRINGS ${ROOT}/include/covkit/core/detail/text.hpp definitions REGEX "^[a-z][^(]* [a-z_]+\\(")
string(REGEX MATCHALL " [a-z_]+\\(" helpers "${definitions}")
list(TRANSFORM helpers REPLACE "[ (]" "")
list(TRANSFORM helpers PREPEND "detail::")

file(GLOB_RECURSE sources RELATIVE ${ROOT} ${ROOT}/examples/covkit/*.cpp ${ROOT}/examples/covkit/*.hpp)
if(NOT sources OR NOT "detail::concat" IN_LIST helpers)
  message(FATAL_ERROR "the command or the text helpers are not below ${ROOT}")
endif()
set(private_header "covkit/[a-z_/]*(detail|codec)/[a-z_0-9/]+")
set(private_name "detail::[a-z_0-9]+")
set(whole_namespace "namespace[a-z_:= ]*[ :]detail") # Any name could hide behind a using-directive or an alias.
foreach(source IN LISTS sources)
  file(READ ${ROOT}/${source} text)
  string(REGEX MATCHALL "${private_header}|${private_name}|${whole_namespace}" used "${text}")
  list(REMOVE_DUPLICATES used)
  list(REMOVE_ITEM used covkit/core/detail/text ${helpers})
  if(used)
    list(JOIN used ", " used)
    message(SEND_ERROR "${source} uses ${used}")
  endif()
endforeach()
