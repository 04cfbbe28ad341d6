file(GLOB_RECURSE sources CONFIGURE_DEPENDS covkit/*.cpp)
add_executable(covkit_cli ${sources})
covkit_program(covkit_cli)
set_target_properties(covkit_cli PROPERTIES OUTPUT_NAME covkit RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# std::regex tells of a bad expression only by throwing, so this file needs exceptions whatever the other flags say.
set_source_files_properties(covkit/lcov/perl_patterns.cpp PROPERTIES
  COMPILE_OPTIONS $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions> SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
if(MINGW)
  target_link_options(covkit_cli PRIVATE -municode)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # The command then needs only the C library, and starts a millisecond sooner.
  include(CheckLinkerFlag)
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc" COVKIT_HAS_STATIC_RUNTIME)
  if(COVKIT_HAS_STATIC_RUNTIME)
    target_link_options(covkit_cli PRIVATE $<$<CONFIG:Release>:-static-libstdc++ -static-libgcc>)
  endif()
endif()

if(COVKIT_BUILD_CLI OR COVKIT_INSTALL_CLI OR COVKIT_BUILD_TESTS)
  add_custom_target(covkit_demo
    COMMAND covkit_cli diff shard1.info shard2.info --patch pr.diff --root . --exclude "tests/*" --fail-under 70
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/sample
    COMMENT "covkit diff shard1.info shard2.info --patch pr.diff --root . --exclude 'tests/*' --fail-under 70"
    VERBATIM USES_TERMINAL)
else() # It is still built if the targets of covkit_coverage() need it.
  set_target_properties(covkit_cli PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(COVKIT_BUILD_EXAMPLES)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  if(MPI_CXX_FOUND AND NOT CMAKE_CROSSCOMPILING)
    list(APPEND sources mpi/mpi_merge.cpp)
  endif()
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(covkit_example_${name} ${source})
    covkit_program(covkit_example_${name})
    set_target_properties(covkit_example_${name} PROPERTIES OUTPUT_NAME ${name})
  endforeach()
  if(TARGET covkit_example_mpi_merge)
    target_link_libraries(covkit_example_mpi_merge PRIVATE MPI::MPI_CXX)
  endif()
endif()
