vitrine_add_test(scene SOURCES scene_test.cpp containers_test.cpp
                 USES vitrine::scene vitrine::test_support)
