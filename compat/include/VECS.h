// The programming interface of the Vienna ECS, over a Vitrine World (docs/vecs.md).
#pragma once

// VECS programs count on getting these from here.
#include <algorithm>
#include <cassert>
#include <chrono>
#include <functional>
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <thread>
#include <tuple>
#include <vector>
#if !defined(_WIN32)
#include <unistd.h>
#endif

#include "VECSManager.h"
#include "VECSThreadPool.h"
#include "VSTY.h"
#include "vecs/console.hpp"
#include "vecs/registry.hpp"
