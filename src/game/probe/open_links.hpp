// What the Links of one process share.
#pragma once

#include <string>

namespace vitrine::probing {

class Link;

// The first name that is free, so that a World has the same name in each run of a game.
[[nodiscard]] std::string claim_world_name(const std::string& wish);
void release_world_name(const std::string& name);

// exit() runs no destructor of a Probe on the stack, so the Link is told to leave instead.
void leave_at_exit(Link& link);
void forget_at_exit(Link& link);

}  // namespace vitrine::probing
