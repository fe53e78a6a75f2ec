vitrine_add_test(snapshot
  SOURCES buffer_pool_test.cpp codec_test.cpp delta_test.cpp file_test.cpp loader_test.cpp
          samples.cpp validation_test.cpp writer_test.cpp thread_end_test.cpp
  USES vitrine::snapshot vitrine::test_support)
