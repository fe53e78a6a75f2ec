vitrine_add_module(vecs
  SOURCES src/console.cpp src/loop.cpp src/manager.cpp src/registry.cpp src/report.cpp
          src/store.cpp src/thread_pool.cpp src/type_id.cpp
  USES vitrine::vitrine)
target_include_directories(vitrine_vecs PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include/vitrine-vecs>)
