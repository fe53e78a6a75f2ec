vitrine_add_module(vecs
  SOURCES console.cpp loop.cpp manager.cpp registry.cpp report.cpp
          store.cpp thread_pool.cpp type_id.cpp
  USES vitrine::vitrine)
target_include_directories(vitrine_vecs PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/compat/include> $<INSTALL_INTERFACE:include/vitrine-vecs>)
