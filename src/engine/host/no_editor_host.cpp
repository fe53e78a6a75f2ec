// Takes the place of the editor's link when VITRINE_PROBE is OFF, so that the host has no sockets.
#include "engine/host/editor_host.hpp"

vitrine::Status vitrine::host::serve_editor(GameOptions) {
  return Error{"this host cannot serve the editor, since it was built with VITRINE_PROBE=OFF"};
}
