# What `./dev package` makes: an archive of the prefix, and a .deb.
set(CPACK_PACKAGE_CONTACT "The Vitrine maintainers" CACHE STRING
    "Who answers for the packages, as NAME <ADDRESS>")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fast C++20 entity component system that you can see into")
set(CPACK_PACKAGE_DESCRIPTION
"One line connects a running game to a desktop console that shows a million
entities at once, edits them live, rewinds time, and names the system that
wrote a wrong value. The same program is the editor of a small engine, with
hot-reloaded C++ and Lua.

This package has the program, the engine, the libraries with their headers,
and the manual.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
string(TOLOWER "vitrine-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/build/")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/finish.cmake)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR TGZ)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/triggers)
set(recommended "g++ (>= 4:12) | clang" "cmake (>= 3.22)" "ninja-build | make" libzstd-dev)
if(TARGET vitrine)
  # dpkg-shlibdeps cannot see what is loaded at run time.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fontconfig, binutils, patchelf")
  list(APPEND recommended qt6-wayland xdg-utils)
endif()
if(TARGET vitrine-host)
  list(APPEND recommended libglm-dev libvulkan1 "mesa-vulkan-drivers | vulkan-icd")
endif()
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pkgconf, gdb")

include(CPack)
