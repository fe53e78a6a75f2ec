# The game side, for find_package(vitrine) and for pkg-config.
include(CheckCXXSourceCompiles)
include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/pkg_config.cmake)

set(vitrine_libraries "")
get_directory_property(game_side DIRECTORY src/game SUBDIRECTORIES)
foreach(folder IN LISTS game_side ITEMS src/base)
  get_directory_property(libraries DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(APPEND vitrine_libraries ${libraries})
endforeach()

# <vitrine/detail/requirements.hpp> refuses a game whose standard library lays its types out otherwise.
set(vitrine_built_with "")
if(MSVC)
  # Its linker checks that. A Debug game needs Debug libraries, so both kinds fit in one prefix.
  set_target_properties(${vitrine_libraries} PROPERTIES DEBUG_POSTFIX -debug)
else()
  set(CMAKE_REQUIRED_QUIET ON)
  check_cxx_source_compiles("#include <cstddef>\nint main() { return _LIBCPP_VERSION; }"
                            VITRINE_HAS_LIBCXX)
  check_cxx_source_compiles("#include <cstddef>
    #if _GLIBCXX_USE_CXX11_ABI && !defined(_GLIBCXX_DEBUG)
    int main() {}
    #endif" VITRINE_HAS_USUAL_LIBSTDCXX)
  unset(CMAKE_REQUIRED_QUIET)
  if(VITRINE_HAS_LIBCXX)
    set(vitrine_built_with VITRINE_BUILT_WITH_LIBCXX)
  elseif(VITRINE_HAS_USUAL_LIBSTDCXX)
    set(vitrine_built_with VITRINE_BUILT_WITH_LIBSTDCXX)
  endif()
  target_compile_definitions(vitrine_reflect INTERFACE $<INSTALL_INTERFACE:${vitrine_built_with}>)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/vitrine)
install(TARGETS ${vitrine_libraries} EXPORT vitrine-targets COMPONENT library)
install(EXPORT vitrine-targets NAMESPACE vitrine:: DESTINATION ${package_folder} COMPONENT library)
install(DIRECTORY include/vitrine DESTINATION include COMPONENT library)
install(DIRECTORY compat/include/ DESTINATION include/vitrine-vecs COMPONENT library)
install(FILES tools/debuggers/vitrine_gdb.py tools/debuggers/vitrine.natvis
        DESTINATION share/vitrine COMPONENT library)

get_target_property(zstd_target vitrine_snapshot LINK_LIBRARIES)
list(FILTER zstd_target INCLUDE REGEX "^zstd::")
vitrine_path_to_prefix(${package_folder} to_prefix)
configure_file(${CMAKE_CURRENT_LIST_DIR}/config.cmake.in vitrine-config.cmake @ONLY)
write_basic_package_version_file(vitrine-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/vitrine-config.cmake
              ${PROJECT_BINARY_DIR}/vitrine-config-version.cmake
        DESTINATION ${package_folder} COMPONENT library)

if(NOT MSVC)
  vitrine_install_pkg_config(vitrine vitrine_vitrine "${PROJECT_DESCRIPTION}"
                             DEFINITIONS ${vitrine_built_with})
  vitrine_install_pkg_config(vitrine-vecs vitrine_vecs "VECS.h, on Vitrine's World"
                             DEFINITIONS ${vitrine_built_with} HEADERS vitrine-vecs)
  vitrine_install_pkg_config(vitrine-c vitrine_c "Vitrine's C API")
endif()
