# What a compiler or a processor needs so that Vitrine, and the code that includes it, behaves as it
# does everywhere else (docs/platforms.md).

option(VITRINE_ALLOW_FMA "Let the compiler fuse multiply and add, which rounds unlike x86-64" OFF)

function(vitrine_suit_platform target)
  if(MSVC)
    # The headers hold UTF-8 text and need two-phase look-up; each loop adds sections to its object.
    target_compile_options(${target} PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:/utf-8;/permissive-;/bigobj>"
                           "$<$<COMPILE_LANG_AND_ID:CXX,MSVC>:/Zc:preprocessor>")
  elseif(MINGW)
    target_compile_options(${target} PUBLIC "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wa$<COMMA>-mbig-obj>")
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX)
  endif()
  # Baseline x86-64 has no fused multiply-add. Elsewhere g++ and clang use it wherever they can, and
  # a system's body is compiled with the game's flags. A Mac may build for both processors at once.
  if(NOT VITRINE_ALLOW_FMA AND NOT MSVC AND
     (APPLE OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$"))
    target_compile_options(${target} PUBLIC -ffp-contract=off)
  endif()
  if(APPLE)
    # The console's std::stop_token is experimental in libc++ before version 20.
    target_compile_definitions(${target} PRIVATE _LIBCPP_ENABLE_EXPERIMENTAL)
  endif()
endfunction()

# On Windows, makes a program's arguments, and the file names that it gives other libraries, UTF-8.
function(vitrine_use_utf8 program)
  set(manifest ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/utf8.manifest)
  if(MSVC)
    target_sources(${program} PRIVATE ${manifest})
  elseif(WIN32)
    file(CONFIGURE OUTPUT ${program}.rc CONTENT "1 24 \"${manifest}\"\n")
    target_sources(${program} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${program}.rc)
  endif()
endfunction()
