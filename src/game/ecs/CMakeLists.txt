vitrine_add_module(ecs
  SOURCES
    storage/allocator.cpp storage/archetype_graph.cpp storage/bookmarks.cpp
    storage/change_tracker.cpp storage/command_buffer.cpp storage/component_registry.cpp
    storage/entity_index.cpp storage/event_queue.cpp storage/namesakes.cpp
    storage/relation_store.cpp storage/tables.cpp storage/values.cpp
    bulk.cpp component_edits.cpp deferral.cpp destroy.cpp engine_access.cpp foresight.cpp
    library_pins.cpp lookup.cpp misuse.cpp names.cpp observers.cpp prefabs.cpp registration.cpp
    relations.cpp shrink.cpp spawn.cpp type_catalog.cpp validate.cpp world.cpp
    query/change_follower.cpp query/followers.cpp query/instruction_set.cpp query/query_data.cpp
    query/query_handle.cpp query/query_loops.cpp query/run_builder.cpp
    schedule/bound_schedule.cpp schedule/bound_system.cpp schedule/fused_systems.cpp
    schedule/phase_clocks.cpp schedule/schedule.cpp schedule/schedule_state.cpp
    schedule/schedules.cpp schedule/stage.cpp schedule/task_runner.cpp schedule/thread_pool.cpp
    save/capture.cpp save/merge.cpp save/migration.cpp save/net_difference.cpp save/restore.cpp
    save/restorer.cpp save/save_reader.cpp save/saved_slots.cpp save/snapshot_tools.cpp
    save/state_hash.cpp save/stored_names.cpp save/unsaved_values.cpp
    save/world_progress.cpp save/kept_values.cpp save/rollback.cpp save/queue_reader.cpp
    save/queue_writer.cpp
  USES vitrine::reflect vitrine::snapshot Threads::Threads ${CMAKE_DL_LIBS})
if(WIN32)
  # The macros of <windows.h> must not reach the other files.
  set_source_files_properties(library_pins.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
# For vitrine::simd. It enables one pragma, and links no OpenMP library.
set(simd_options -fopenmp-simd -DVITRINE_OPENMP_SIMD)
target_compile_options(vitrine_ecs INTERFACE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:${simd_options}>")
if(MSVC)
  target_sources(vitrine_ecs INTERFACE
                 $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/tools/debuggers/vitrine.natvis>)
endif()
