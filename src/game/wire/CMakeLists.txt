vitrine_add_module(wire
  SOURCES address.cpp channel.cpp handshake.cpp hmac.cpp messages.cpp process.cpp socket.cpp
          predicate_reader.cpp predicate_writer.cpp wording.cpp
  USES vitrine::match Threads::Threads)
if(WIN32)
  target_link_libraries(vitrine_wire PUBLIC ws2_32)
endif()
# These include the system's headers, whose macros must not reach the other files.
set_source_files_properties(process.cpp socket.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
