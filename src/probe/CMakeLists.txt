vitrine_add_module(probe
  SOURCES probe.cpp link.cpp session.cpp mailbox.cpp responder.cpp snapshot_sender.cpp
          feed_sender.cpp log_book.cpp
          editor.cpp edit_job.cpp revert.cpp restorer.cpp undo_store.cpp field_path.cpp
          conversion.cpp heap_size.cpp
  USES vitrine::wire)
