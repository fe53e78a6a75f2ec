vitrine_add_module(hub
  SOURCES hub.cpp listener.cpp greeting.cpp connection.cpp edit_history.cpp watch_list.cpp
          probe_peer.cpp snapshot_receiver.cpp vecs_peer.cpp vecs_watches.cpp
          time_travel.cpp record_receiver.cpp recording_file.cpp descriptor_limit.cpp standstill.cpp
  USES vitrine::wire vitrine::recording vitrine::analysis vitrine::formats)
