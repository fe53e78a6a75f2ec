vitrine_add_test(console_types
                 SOURCES containers_test.cpp formats_test.cpp letters_test.cpp order_test.cpp
                         sharing_test.cpp unseen_test.cpp
                 USES vitrine::diagnosis vitrine::vitrine vitrine::test_snapshots)
