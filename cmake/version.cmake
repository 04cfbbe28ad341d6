# Sets covkit_version from the one place where the version stands.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/../include/covkit/core/version.hpp covkit_version REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" covkit_version "${covkit_version}")
