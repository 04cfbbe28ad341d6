find_package(benchmark REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(covkit_benchmarks ${sources})
covkit_program(covkit_benchmarks)
target_compile_definitions(covkit_benchmarks PRIVATE COVKIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  target_compile_options(covkit_benchmarks PRIVATE -Wno-c2y-extensions) # BENCHMARK() uses __COUNTER__.
endif()
target_link_libraries(covkit_benchmarks PRIVATE benchmark::benchmark_main)
