cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(COVKIT_URL)
  include(FetchContent)
  FetchContent_Declare(covkit GIT_REPOSITORY ${COVKIT_URL} GIT_TAG ${COVKIT_COMMIT})
  FetchContent_MakeAvailable(covkit)
  if(TARGET covkit_cli OR TARGET covkit_tests)
    message(FATAL_ERROR "An embedded covkit must bring nothing but the library")
  endif()
else()
  find_package(covkit CONFIG REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE covkit::covkit)

add_executable(consumer_compiled consumer.cpp)
target_link_libraries(consumer_compiled PRIVATE covkit::compiled)
