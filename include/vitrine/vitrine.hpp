// The ECS, and its link to the console. In a build without NDEBUG, every World attaches itself; in
// one with it, only a World that is given a Probe does.
#pragma once

#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

namespace vitrine::detail {

bool attach_worlds_automatically();

#ifndef NDEBUG
inline const bool worlds_attach_automatically = attach_worlds_automatically();
#endif

}  // namespace vitrine::detail
