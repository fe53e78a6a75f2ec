# Writes the source of the text that the host and a game must agree on. Most of the ECS is inlined
# into a game, so any change to a public header counts.
file(GLOB_RECURSE files ${HEADERS}/*.hpp)
set(hashes "")
foreach(file IN LISTS files)
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 12 HASH)
configure_file(${CMAKE_CURRENT_LIST_DIR}/stamp.cpp.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
