vitrine_add_test_folders(reflect value snapshot wire ecs types probe recording sources/entt sources/vecs capi)
