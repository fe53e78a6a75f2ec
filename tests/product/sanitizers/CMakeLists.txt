# Each runs other folders' tests again, in the build folder of its preset.
function(add_sanitizer_test preset)
  add_test(NAME sanitizers_${preset} COMMAND ${CMAKE_COMMAND} -E env --unset=VITRINE_BUILD_DIR
           --unset=VITRINE_CMAKE_ARGS ${PROJECT_SOURCE_DIR}/dev --preset ${preset} test ${ARGN})
  set_tests_properties(sanitizers_${preset} PROPERTIES LABELS slow RUN_SERIAL ON TIMEOUT 7200)
endfunction()

add_sanitizer_test(asan game console cli engine project editor survivors)
add_sanitizer_test(tsan ecs vecs wire probe script)
