// The ECS alone, with no network code. <vitrine/vitrine.hpp> adds the link to the console.
#pragma once

#include <vitrine/version.h>
#include <vitrine/schedule.hpp>
#include <vitrine/simd.hpp>
#include <vitrine/world.hpp>
