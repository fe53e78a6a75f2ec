// Takes the place of world_attachment.cpp when VITRINE_PROBE is OFF.
#include <vitrine/probe.hpp>

namespace vitrine {

Probe::Probe(World&, ProbeOptions) {}

namespace detail {

bool attach_worlds_automatically() { return false; }

}  // namespace detail
}  // namespace vitrine
