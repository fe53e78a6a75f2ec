vitrine_add_module(watch SOURCES file_watcher.cpp USES vitrine::base)
