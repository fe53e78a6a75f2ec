vitrine_add_module(recording
  SOURCES closing.cpp frame_codec.cpp frame_encoder.cpp live_state.cpp packing.cpp patch_writer.cpp player.cpp
          record.cpp record_store.cpp recording.cpp replay_state.cpp ring.cpp
  USES vitrine::snapshot)
