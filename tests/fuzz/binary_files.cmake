if(NOT TARGET vitrine::diagnosis)
  return()
endif()

add_library(vitrine_fuzz_snapshots STATIC snapshot_chunks.cpp schema_mutation.cpp console_uses.cpp)
vitrine_configure_target(vitrine_fuzz_snapshots)
vitrine_build_quickly(vitrine_fuzz_snapshots)
target_link_libraries(vitrine_fuzz_snapshots PUBLIC vitrine::formats vitrine_fuzz_harness)
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "fuzzer-no-link")
  target_compile_definitions(vitrine_fuzz_snapshots PRIVATE VITRINE_LIBFUZZER)
endif()

vitrine_add_fuzzer(vsnap SOURCES vsnap_fuzzer.cpp game_uses.cpp USES vitrine_fuzz_snapshots vitrine::ecs)
vitrine_add_fuzzer(vrec SOURCES vrec_fuzzer.cpp
                   USES vitrine_fuzz_snapshots vitrine::diagnosis vitrine::test_support)

vitrine_add_program(binary_seeds SOURCES binary_seeds.cpp game_uses.cpp
                    USES vitrine::vitrine vitrine::formats vitrine::test_snapshots
                         vitrine_fuzz_harness)
vitrine_build_quickly(binary_seeds)
set_target_properties(binary_seeds PROPERTIES EXCLUDE_FROM_ALL ON)
