# vitrine_add_game(name [SOURCES files...]) makes the library that the host loads: game.so or
# game.dll in the current binary folder. By default the sources are all .cpp files under src/.
function(vitrine_add_game name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES")
  if(NOT arg_SOURCES)
    # Brackets and stars in the project's own path are not patterns.
    string(REGEX REPLACE "([][*?])" "[\\1]" folder "${CMAKE_CURRENT_SOURCE_DIR}")
    file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
         "${folder}/src/*.[cC][pP][pP]")
    list(FILTER arg_SOURCES EXCLUDE REGEX "/\\.")
    set_source_files_properties(${arg_SOURCES} PROPERTIES LANGUAGE CXX)
  endif()

  set(stamp "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/vitrine_stamp.cpp")
  add_library(${name} MODULE ${arg_SOURCES} "${stamp}")
  set_source_files_properties("${stamp}" PROPERTIES GENERATED ON SKIP_PRECOMPILE_HEADERS ON
                              SKIP_UNITY_BUILD_INCLUSION ON)
  if(TARGET vitrine_stamp)
    add_dependencies(${name} vitrine_stamp)
  endif()
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_include_directories(${name} PRIVATE "${vitrine_engine_headers}"
                             "${CMAKE_CURRENT_SOURCE_DIR}/src")
  target_link_libraries(${name} PRIVATE vitrine::host glm::glm Threads::Threads)
  set_target_properties(${name} PROPERTIES OUTPUT_NAME game PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>"
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

  # "Develop" is the configuration of `vitrine run`: quick to compile, and quick enough to play.
  if(MSVC)
    target_compile_options(${name} PRIVATE /utf-8 /permissive- /bigobj /W3 $<$<CONFIG:Develop>:/O1 /Z7>
                           $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
  else()
    # Without contraction, both configurations and every processor compute the same floats.
    target_compile_options(${name} PRIVATE -Wall -Wno-missing-field-initializers -ffp-contract=off
                           $<$<CONFIG:Develop>:-Og -g1>)
  endif()
  if(CMAKE_BUILD_TYPE STREQUAL "Develop")
    target_precompile_headers(${name} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:<vitrine/engine.hpp$<ANGLE-R>>")
  endif()
endfunction()
