vitrine_add_module(snapshot
  SOURCES
    assembler.cpp block_builder.cpp block_layout.cpp compression.cpp copy_plan.cpp decoder.cpp
    delta_plan.cpp description_codec.cpp encoder.cpp patch.cpp plain_alternatives.cpp shared_index.cpp
    progress.cpp record_layouts.cpp record_match.cpp row_copier.cpp schema_cache.cpp
    schema_check.cpp snapshot.cpp snapshot_file.cpp snapshot_writer.cpp
    stored_types.cpp stream_format.cpp validation.cpp value_loader.cpp
    comeback.cpp value_reviver.cpp
  USES vitrine::value Threads::Threads)

# A game stands still while its columns are copied, and the console is mostly used on debug builds.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
  set_source_files_properties(copy_plan.cpp record_match.cpp PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-O2>)
endif()

option(VITRINE_USE_ZSTD "Compress snapshots with zstd, if it is found" ON)
if(VITRINE_USE_ZSTD)
  find_package(zstd QUIET)
  foreach(library zstd::libzstd_shared zstd::libzstd_static)
    if(TARGET ${library})
      target_link_libraries(vitrine_snapshot PRIVATE ${library})
      target_compile_definitions(vitrine_snapshot PRIVATE VITRINE_HAS_ZSTD)
      break()
    endif()
  endforeach()
endif()
