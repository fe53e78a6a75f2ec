if(CMAKE_CXX_FLAGS_DEBUG MATCHES "fuzzer-no-link")
  set(text_mutator text_mutator.cpp)
endif()

if(TARGET vitrine::diagnosis)
  vitrine_add_fuzzer(query SOURCES query_fuzzer.cpp ${text_mutator}
                     USES vitrine::diagnosis vitrine::test_snapshots)
  vitrine_add_fuzzer(json SOURCES json_fuzzer.cpp ${text_mutator}
                     USES vitrine::hub vitrine_fuzz_snapshots vitrine::test_support)
endif()

if(TARGET vitrine::editing)
  vitrine_add_fuzzer(scene SOURCES scene_fuzzer.cpp small_texts.cpp ${text_mutator}
                     USES vitrine::scene vitrine::editing vitrine::runtime vitrine::test_support)
endif()
