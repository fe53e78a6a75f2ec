find_package(Lua 5.4 EXACT REQUIRED)

foreach(name api game library store vectors)
  file(READ lua/${name}.lua ${name}_lua)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lua/${name}.lua)
endforeach()
configure_file(lua_files.hpp.in include/engine/script/lua_files.hpp @ONLY)

vitrine_add_module(script
  SOURCES
    annotations.cpp context.cpp declarations.cpp declared_types.cpp engine_functions.cpp
    entities.cpp function_body.cpp globals.cpp installation.cpp interpreter.cpp loader.cpp
    references.cpp row_loop.cpp row_program.cpp script_system.cpp scripts.cpp source.cpp
    spawning.cpp store.cpp values.cpp watchdog.cpp moves.cpp objects.cpp lists.cpp
    classic_locale.cpp
    keys.cpp resolved.cpp
  USES vitrine::engine vitrine::text vitrine::watch)
if(WIN32)
  target_sources(vitrine_script PRIVATE running_thread_windows.cpp)
  set_source_files_properties(running_thread_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  target_sources(vitrine_script PRIVATE running_thread_posix.cpp)
endif()
target_include_directories(vitrine_script PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_include_directories(vitrine_script SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(vitrine_script PRIVATE ${LUA_LIBRARIES} Threads::Threads)
# A program that scripts only a World then links none of the engine.
set_source_files_properties(engine_functions.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(vitrine_script PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
