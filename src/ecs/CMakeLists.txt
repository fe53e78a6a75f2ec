vitrine_add_module(ecs
  SOURCES
    # Storage
    allocator.cpp archetype_graph.cpp change_tracker.cpp command_buffer.cpp component_registry.cpp
    entity_index.cpp event_queue.cpp values.cpp
    # Operations
    relation_store.cpp tables.cpp spawn.cpp component_edits.cpp destroy.cpp relations.cpp
    deferral.cpp lookup.cpp
    # Queries and schedules
    query_data.cpp query_handle.cpp query_loops.cpp run_builder.cpp bound_system.cpp stage.cpp
    bound_schedule.cpp world.cpp
    fused_systems.cpp schedule.cpp schedule_state.cpp task_runner.cpp thread_pool.cpp bulk.cpp
    observers.cpp prefabs.cpp running_system.cpp
    # Snapshots
    capture.cpp merge.cpp migration.cpp restore.cpp save_reader.cpp saved_slots.cpp snapshot_tools.cpp
    state_hash.cpp shrink.cpp
    net_difference.cpp restorer.cpp unsaved_values.cpp world_progress.cpp
    # What has changed, and who has seen it
    bookmarks.cpp change_follower.cpp followers.cpp value_hash.cpp phase_clocks.cpp foresight.cpp
    # The rest
    engine_access.cpp
    instruction_set.cpp library_pins.cpp misuse.cpp names.cpp registration.cpp type_catalog.cpp
    validate.cpp thread_end.cpp namesakes.cpp stored_names.cpp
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
