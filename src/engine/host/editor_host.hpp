// The host's end of editor/model/session.hpp. In the edit role it mirrors the editor's scene, and
// runs a frame only when one is wanted. In the play role it runs the game in real time.
#pragma once

#include "engine/host/supervision.hpp"

namespace vitrine::host {

// What `vitrine-host --editor` does, until the game quits or fails.
Status serve_editor(Supervision& supervision, GameOptions options);

}  // namespace vitrine::host
