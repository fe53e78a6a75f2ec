#pragma once

#include <functional>

namespace vitrine {
class Probe;
}

namespace vitrine::probing {

// `changed` says that the console has edited or rewound the World since the last call.
using PauseHook = std::function<void(bool changed)>;

// Has `hook` called on the game's thread, some forty times a second, while the console holds the
// game between two frames. That lets an editor's host keep its picture up to date.
void set_pause_hook(Probe& probe, PauseHook hook);

}  // namespace vitrine::probing
