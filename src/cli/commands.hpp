// The commands of the vitrine program (docs/command-line.md). Each throws a Failure if it fails.
#pragma once

#include "cli/options.hpp"

namespace vitrine::cli {

// On files
void run_info(const Options& options);
void run_query(const Options& options);
void run_export(const Options& options);
void run_diff(const Options& options);
void run_stats(const Options& options);
void run_doctor(const Options& options);

// On a recording
void run_history(const Options& options);
void run_find(const Options& options);

// On a running game
void run_record(const Options& options);
void run_break(const Options& options);
void run_rewind(const Options& options);
void run_capture(const Options& options);
void run_watch(const Options& options);
void run_systems(const Options& options);
void run_set(const Options& options);
void run_add(const Options& options);
void run_remove(const Options& options);
void run_spawn(const Options& options);
void run_clone(const Options& options);
void run_destroy(const Options& options);

// On a project
void run_new(const Options& options);
void run_build(const Options& options);
void run_run(const Options& options);
void run_package(const Options& options);

}  // namespace vitrine::cli
