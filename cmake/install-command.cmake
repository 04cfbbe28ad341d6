# Installs the command with its man page, its completions and, on request, links under the names of other tools.
install(TARGETS covkit_cli)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The command writes these itself, so it must be able to run here.
if(NOT CMAKE_CROSSCOMPILING)
  set(kinds man bash zsh fish)
  set(places ${CMAKE_INSTALL_MANDIR}/man1/covkit.1 ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/covkit
    ${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_covkit ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/covkit.fish)
  set(made "")
  foreach(kind place IN ZIP_LISTS kinds places)
    set(file ${PROJECT_BINARY_DIR}/covkit-generated.${kind})
    add_custom_command(OUTPUT ${file} COMMAND covkit_cli generate ${kind} > ${file} DEPENDS covkit_cli VERBATIM)
    list(APPEND made ${file})
    cmake_path(GET place PARENT_PATH folder)
    cmake_path(GET place FILENAME name)
    install(FILES ${file} DESTINATION ${folder} RENAME ${name})
  endforeach()
  add_custom_target(covkit_manuals ALL DEPENDS ${made})
endif()

# Their folder is on nobody's PATH, so they hide the real tools only for those who ask.
if(COVKIT_INSTALL_LINKS)
  file(RELATIVE_PATH to_command ${CMAKE_INSTALL_FULL_LIBEXECDIR}/covkit ${CMAKE_INSTALL_FULL_BINDIR}/covkit)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
  foreach(name IN ITEMS lcov genhtml llvm-cov llvm-profdata)
    file(CREATE_LINK ${to_command}${CMAKE_EXECUTABLE_SUFFIX} ${PROJECT_BINARY_DIR}/links/${name}${CMAKE_EXECUTABLE_SUFFIX} SYMBOLIC)
  endforeach()
  install(DIRECTORY ${PROJECT_BINARY_DIR}/links/ DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/covkit)
endif()
