#include "game/capi/boundary.hpp"

using namespace vitrine;
using namespace vitrine::capi;

namespace {

ProbeOptions probe_options_from(const vitrine_probe_options& wanted) {
  if (wanted.flags >= 2 * VITRINE_PROBE_RECORD_DETAIL) refuse("options.flags has an unknown flag");
  ProbeOptions options;
  const auto take = [](std::string& text, const char* given_text) {
    if (given_text != nullptr) text = given_text;
  };
  take(options.address, wanted.address);
  take(options.name, wanted.name);
  take(options.world, wanted.world);
  take(options.token, wanted.token);
  take(options.recorder.crash_file, wanted.crash_file);
  if (wanted.recorder_memory != 0) options.recorder.memory = wanted.recorder_memory;
  options.read_only = (wanted.flags & VITRINE_PROBE_READ_ONLY) != 0;
  options.recorder.on = (wanted.flags & VITRINE_PROBE_RECORD) != 0;
  options.recorder.detail = (wanted.flags & VITRINE_PROBE_RECORD_DETAIL) != 0;
  return options;
}

// Between frames, as far as the caller has marked them.
World& world_at_rest(vitrine_world* world) {
  World& own = world_outside_queries(world);
  require_no_scope(*world);
  return own;
}

Probe& probe_of(vitrine_world* world) {
  std::optional<Probe>& probe = given(world, "world")->probe;
  if (!probe) refuse("the World has no probe; call vitrine_probe_attach");
  return *probe;
}

}  // namespace

vitrine_status vitrine_probe_attach(vitrine_world* world, const vitrine_probe_options* options) {
  return call(__func__, [&] {
    World& own = world_at_rest(world);
    world->probe.emplace(own, options != nullptr
                                  ? probe_options_from(given_struct(options, "options"))
                                  : ProbeOptions{});
  });
}

vitrine_status vitrine_probe_detach(vitrine_world* world) {
  return call(__func__, [&] {
    (void)world_at_rest(world);
    world->probe.reset();
  });
}

vitrine_status vitrine_probe_problem(vitrine_world* world, const char** problem) {
  return call(__func__, [&] { *given(problem, "problem") = lend(probe_of(world).problem()); });
}

vitrine_status vitrine_probe_save_recording(vitrine_world* world, const char* path) {
  return call(__func__, [&] {
    require(probe_of(world).save_recording(given(path, "path")), VITRINE_FAILED);
  });
}

vitrine_status vitrine_end_frame(vitrine_world* world) {
  return call(__func__, [&] { world_at_rest(world).end_frame(); });
}

vitrine_status vitrine_frame(vitrine_world* world, uint64_t* frame) {
  return call(__func__, [&] { *given(frame, "frame") = world_of(world).frame(); });
}

vitrine_status vitrine_begin_scope(vitrine_world* world, const char* name) {
  return call(__func__, [&] {
    World& own = world_outside_queries(world);
    world->scopes.push_back(own.begin_scope(given(name, "name")));
  });
}

vitrine_status vitrine_end_scope(vitrine_world* world) {
  return call(__func__, [&] {
    World& own = world_outside_queries(world);
    if (world->scopes.empty()) refuse("no scope is open");
    const bool followed = world->scopes.back();
    world->scopes.pop_back();
    if (followed) own.end_scope();
  });
}

vitrine_status vitrine_log(int32_t level, const char* text) {
  return call(__func__, [&] {
    if (level < VITRINE_LOG_DEBUG || level > VITRINE_LOG_ERROR)
      refuse("no level has the number " + std::to_string(level));
    vitrine::log(static_cast<LogLevel>(level), given(text, "text"));
  });
}
