# Defines covkit::compiled, which builds the heavy parts of the library once. It is built by the project that links
# it, with that project's compiler and flags, so the package itself stays free of binaries.
function(covkit_add_compiled source_folder)
  if(TARGET covkit::compiled)
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${source_folder}/*.cpp)
  add_library(covkit_compiled STATIC EXCLUDE_FROM_ALL ${sources})
  add_library(covkit::compiled ALIAS covkit_compiled)
  target_link_libraries(covkit_compiled PUBLIC covkit::covkit)
  target_compile_features(covkit_compiled PUBLIC cxx_std_20)
  target_compile_definitions(covkit_compiled PUBLIC COVKIT_COMPILED)
endfunction()
