# Writes .pc files from the CMake targets, so that both ways give a game the same flags.

# "../.." for lib/pkgconfig.
function(vitrine_path_to_prefix folder result)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${folder} OUTPUT_VARIABLE path)
  set(${result} ${path} PARENT_SCOPE)
endfunction()

# The target and all that it links to, each before what it uses.
function(vitrine_link_order target result)
  set(order "")
  set(waiting ${target})
  while(waiting)
    list(POP_FRONT waiting library)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" library ${library})
    string(REPLACE "vitrine::" "vitrine_" library ${library})
    list(REMOVE_ITEM order ${library})
    list(APPEND order ${library})
    if(library MATCHES "^vitrine_")
      get_property(used TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
      list(APPEND waiting ${used})
    endif()
  endwhile()
  set(${result} ${order} PARENT_SCOPE)
endfunction()

# HEADERS is another folder under include/.
function(vitrine_install_pkg_config name target description)
  cmake_parse_arguments(arg "" "HEADERS" "DEFINITIONS" ${ARGN})
  set(libs "")
  set(requires "")
  set(options "$<TARGET_PROPERTY:${target},INTERFACE_COMPILE_OPTIONS>")
  vitrine_link_order(${target} libraries)
  foreach(library IN LISTS libraries)
    if(library STREQUAL "Threads::Threads")
      string(APPEND libs " -pthread")
    elseif(library MATCHES "^zstd::")
      set(requires libzstd)
    elseif(library MATCHES "^[-+A-Za-z0-9_]+$")
      string(APPEND libs " -l${library}")
    else()
      message(FATAL_ERROR "${name}.pc has no flag for ${library}")
    endif()
  endforeach()
  if(vitrine_ecs IN_LIST libraries)
    # The game's compiler is not known here. Clang takes what g++ needs, and ignores it.
    get_directory_property(simd_options DIRECTORY src/game/ecs DEFINITION simd_options)
    string(APPEND options ";${simd_options}")
  endif()
  set(definitions "$<TARGET_PROPERTY:${target},INTERFACE_COMPILE_DEFINITIONS>;${arg_DEFINITIONS}")
  set(flags "-I\${includedir};${options};-D$<JOIN:${definitions},;-D>")
  if(arg_HEADERS)
    string(APPEND flags ";-I\${includedir}/${arg_HEADERS}")
  endif()

  vitrine_path_to_prefix(${CMAKE_INSTALL_LIBDIR}/pkgconfig to_prefix)
  set(file ${PROJECT_BINARY_DIR}/pkgconfig/${name}.pc)
  file(GENERATE OUTPUT ${file} CONTENT "prefix=\${pcfiledir}/${to_prefix}
includedir=\${prefix}/include
libdir=\${pcfiledir}/..

Name: ${name}
Description: ${description}
Version: ${PROJECT_VERSION}
Requires: ${requires}
Cflags: $<JOIN:$<FILTER:$<REMOVE_DUPLICATES:${flags}>,INCLUDE,^-..>, >
Libs: -L\${libdir}${libs}
" CONDITION $<COMPILE_LANGUAGE:CXX> TARGET ${target})
  install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT library)
endfunction()
