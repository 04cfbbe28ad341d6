# Provides doctest::doctest. With COVKIT_GET_DOCTEST, a missing one is installed as the system's
# package where that needs no password, and is otherwise downloaded.
option(COVKIT_GET_DOCTEST "Install or download doctest if it is missing" OFF)

find_path(COVKIT_DOCTEST_DIR doctest/doctest.h)

if(NOT COVKIT_DOCTEST_DIR AND COVKIT_GET_DOCTEST)
  find_program(COVKIT_APT_GET apt-get)
  if(COVKIT_APT_GET)
    message(STATUS "Installing doctest-dev")
    execute_process(OUTPUT_QUIET ERROR_QUIET COMMAND sh -c [[
      [ "$(id -u)" = 0 ] && as_root= || as_root="sudo -n"
      $as_root apt-get update -qq && $as_root apt-get install -y -qq doctest-dev]])
    find_path(COVKIT_DOCTEST_DIR doctest/doctest.h)
  endif()
endif()

if(NOT COVKIT_DOCTEST_DIR AND COVKIT_GET_DOCTEST)
  message(STATUS "Downloading doctest 2.4.11")
  file(DOWNLOAD https://raw.githubusercontent.com/doctest/doctest/v2.4.11/doctest/doctest.h
       ${PROJECT_BINARY_DIR}/downloads/doctest/doctest.h TLS_VERIFY ON
       EXPECTED_HASH SHA256=44faa038e9c3f9728efbda143748d01124ea0a27f4bf78f35a15d8fab2e039fb)
  set(COVKIT_DOCTEST_DIR ${PROJECT_BINARY_DIR}/downloads)
endif()

if(NOT COVKIT_DOCTEST_DIR)
  message(FATAL_ERROR "The tests need doctest: install it, or pass -DCOVKIT_GET_DOCTEST=ON")
endif()

# A copy in a folder of its own, so that a cross compiler does not get the host's other headers with it.
file(REAL_PATH ${COVKIT_DOCTEST_DIR}/doctest/doctest.h doctest_header)
configure_file(${doctest_header} ${PROJECT_BINARY_DIR}/doctest/doctest/doctest.h COPYONLY)
add_library(doctest::doctest INTERFACE IMPORTED)
target_include_directories(doctest::doctest INTERFACE ${PROJECT_BINARY_DIR}/doctest)
