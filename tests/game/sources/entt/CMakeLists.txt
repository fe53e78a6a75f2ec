find_package(EnTT QUIET)
if(NOT EnTT_FOUND)
  vitrine_add_skipped_test(adapters_entt "EnTT was not found")
elseif(TARGET vitrine::hub AND UNIX)
  vitrine_add_test(adapters_entt SOURCES entt_test.cpp
                   USES vitrine::probe vitrine::hub vitrine::analysis vitrine::test_support EnTT::EnTT)
else()
  vitrine_add_skipped_test(adapters_entt "it needs the console in the same program")
endif()
