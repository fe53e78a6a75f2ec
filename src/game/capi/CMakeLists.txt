add_library(vitrine_c SHARED boundary.cpp components.cpp entities.cpp fields.cpp probe.cpp
                             queries.cpp snapshots.cpp types.cpp)
add_library(vitrine::c ALIAS vitrine_c)
vitrine_configure_target(vitrine_c)
target_link_libraries(vitrine_c PRIVATE vitrine::vitrine)
target_include_directories(vitrine_c PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_definitions(vitrine_c PRIVATE VITRINE_C_BUILDING)
# It throws within itself, whatever the flags of the rest, and lets nothing out.
target_compile_options(vitrine_c PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
# Its users need no C++ compiler.
set_target_properties(vitrine_c PROPERTIES EXPORT_NAME c INTERFACE_COMPILE_FEATURES ""
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(APPLE)
  target_link_options(vitrine_c PRIVATE "LINKER:-exported_symbol,_vitrine_*")
elseif(UNIX)
  target_link_options(vitrine_c PRIVATE
                      "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
