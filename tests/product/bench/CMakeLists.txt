vitrine_add_test(bench SOURCES report_test.cpp USES ecs_bench_report)
add_dependencies(bench_test ecs_bench)

# Every workload but the compiler's, small and once. It fails if any two checksums differ.
add_test(NAME bench_checksums COMMAND ecs_bench --size 3000 --rounds 1 --filter "[!c]*")
