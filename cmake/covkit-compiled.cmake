# Defines covkit::compiled, which builds the heavy parts of the library once. The project that links it also builds it,
# with its own compiler and flags, so the package stays free of binaries. Nothing is built unless it is linked.
if(NOT TARGET covkit::compiled)
  # In an installed package the sources lie beside this file, and in the checkout beside its folder.
  file(GLOB covkit_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/src/*.cpp)
  if(NOT covkit_sources)
    file(GLOB covkit_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/../src/*.cpp)
  endif()
  add_library(covkit_compiled STATIC EXCLUDE_FROM_ALL ${covkit_sources})
  add_library(covkit::compiled ALIAS covkit_compiled)
  target_link_libraries(covkit_compiled PUBLIC covkit::covkit)
  target_compile_features(covkit_compiled PUBLIC cxx_std_20)
  target_compile_definitions(covkit_compiled PUBLIC COVKIT_COMPILED)
  set_target_properties(covkit_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  unset(covkit_sources)
endif()
