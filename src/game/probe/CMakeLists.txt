if(NOT VITRINE_PROBE)
  vitrine_add_module(probe SOURCES no_probe.cpp USES vitrine::snapshot)
  return()
endif()

vitrine_add_module(probe
  SOURCES probe.cpp link.cpp session.cpp mailbox.cpp responder.cpp snapshot_sender.cpp
          feed_sender.cpp log_book.cpp open_links.cpp misuse_stop.cpp unfinished_frame.cpp
          game_thread.cpp
          editor.cpp edit_job.cpp keyed_path.cpp revert.cpp restorer.cpp undo_store.cpp
          field_writes.cpp heap_size.cpp
          tracer.cpp column_copier.cpp recorder.cpp record_sender.cpp frame_keepsakes.cpp
          crash_handlers.cpp crash_recorder.cpp
          armed_breakpoint.cpp change_finder.cpp program_note.cpp
  USES vitrine::wire vitrine::recording)
# These include the system's headers, whose macros must not reach the other files.
set_source_files_properties(crash_handlers.cpp crash_recorder.cpp program_note.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(VITRINE_INSTALL OR VITRINE_BUILD_TESTS)
  # What find_package puts in its place, for a project that sets VITRINE_PROBE to OFF.
  vitrine_add_module(no_probe SOURCES no_probe.cpp USES vitrine::snapshot)
endif()
