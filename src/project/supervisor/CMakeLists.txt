vitrine_add_module(supervisor SOURCES host_process.cpp supervisor.cpp run.cpp
                   USES vitrine::project vitrine::host_link)
