// Takes the place of the supervisor's link when VITRINE_PROBE is OFF, so the host has no sockets.
#include "engine/host/supervision.hpp"

vitrine::Status vitrine::host::serve_supervisor(const Arguments&) {
  return Error{"this host cannot be supervised, since it was built with VITRINE_PROBE=OFF"};
}
