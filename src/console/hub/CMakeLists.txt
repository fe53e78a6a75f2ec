vitrine_add_module(hub
  SOURCES hub.cpp listener.cpp greeting.cpp game_connection.cpp edit_history.cpp watch_list.cpp
          probe_peer.cpp snapshot_receiver.cpp vecs_peer.cpp vecs_watches.cpp
          game_past.cpp record_receiver.cpp recording_file.cpp descriptor_limit.cpp standstill.cpp
  USES vitrine::wire vitrine::recording vitrine::analysis vitrine::formats)
