#include <vitrine/probe.hpp>

#include "probe/link.hpp"

#include <utility>

namespace vitrine {

Probe::Probe(Source& source, ProbeOptions options) {
  link_ = probing::Link::open(source, std::move(options), calls_, probing::Link::Start::at_once);
}

Probe::~Probe() {
  if (link_) link_->close();
}

bool Probe::connected() const { return problem().empty(); }
std::string Probe::problem() const { return link_ ? link_->problem() : "the Probe is off"; }

void Probe::attend_frame() { link_->end_frame(frames_); }
bool Probe::attend_system(std::string_view name) { return link_->before_system(name, frames_); }
void Probe::attend_requests() { link_->serve(frames_); }

}  // namespace vitrine
