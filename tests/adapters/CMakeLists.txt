find_package(EnTT QUIET)
if(NOT EnTT_FOUND)
  add_test(NAME adapters_entt COMMAND ${CMAKE_COMMAND} -E echo "skipped: EnTT was not found")
  set_tests_properties(adapters_entt PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
elseif(TARGET vitrine::hub AND UNIX)
  vitrine_add_test(adapters_entt SOURCES entt_test.cpp
                   USES vitrine::probe vitrine::hub vitrine::analysis vitrine::test_support EnTT::EnTT)
endif()
