#include <vitrine/probe.hpp>

#include "game/probe/link.hpp"

#include <utility>

namespace vitrine {

Probe::Probe(Source& source, ProbeOptions options) {
  link_ = probing::Link::open(source, std::move(options), calls_, probing::Link::Start::at_once);
}

Probe::~Probe() {
  if (link_) link_->close();
  // In this order, and while this Probe is whole: the link refers to the source, and a World's
  // source looks at the Probe as it goes.
  link_.reset();
  own_source_.reset();
}

bool Probe::connected() const { return problem().empty(); }
std::string Probe::problem() const { return link_ ? link_->problem() : "the Probe is off"; }
bool Probe::holds_game() const { return link_ && link_->holds_game(); }

Status Probe::save_recording(const std::string& path) {
  if (link_) return link_->save_recording(path);
  return Error{path + ": there is nothing to save, since the recorder is off"};
}

bool Probe::wait_for_recording(double seconds) {
  return link_ && link_->wait_for_recording(seconds, frames_);
}

bool Probe::attend_scope(std::string_view name) {
  return link_->begin_step(probing::StepKind::scope, name, frames_);
}

void Probe::end_scope() {
  if (link_) link_->end_step(probing::StepKind::scope);
}

void Probe::attend_frame() { link_->end_frame(frames_); }
bool Probe::attend_system(std::string_view name) { return link_->before_system(name, frames_); }
void Probe::attend_requests() { link_->serve(frames_); }

}  // namespace vitrine
