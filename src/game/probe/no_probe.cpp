// Takes the place of the probe when VITRINE_PROBE is OFF, so that a game's source need not change.
#include <vitrine/probe.hpp>

#include "game/probe/misuse_stop.hpp"
#include "game/probe/pause_hook.hpp"

namespace vitrine {

Probe::Probe(Source&, ProbeOptions) {}
Probe::~Probe() = default;

bool Probe::connected() const { return false; }
std::string Probe::problem() const { return "the Probe is compiled out (VITRINE_PROBE is OFF)"; }
bool Probe::holds_game() const { return false; }
Status Probe::save_recording(const std::string& path) { return Error{path + ": " + problem()}; }
bool Probe::wait_for_recording(double) { return false; }

bool Probe::attend_scope(std::string_view) { return false; }
void Probe::end_scope() {}
void Probe::attend_frame() {}
bool Probe::attend_system(std::string_view) { return true; }
void Probe::attend_requests() {}

void log(LogLevel, std::string_view) {}

void probing::set_pause_hook(Probe&, PauseHook) {}
void probing::stop_at_misuse(Probe&, std::string_view, std::string_view, bool) {}

}  // namespace vitrine
