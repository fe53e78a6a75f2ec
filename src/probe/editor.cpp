#include "probe/editor.hpp"

#include "probe/edit_job.hpp"
#include "probe/guarded.hpp"

namespace vitrine::probing {

wire::EditResult Editor::apply(const wire::EditRequest& request) {
  EditJob job(source_, store_);
  const Status status = guarded(
      [&] { return std::visit([&](const auto& edit) { return job.run(edit); }, request.edit); },
      [](std::string reason) -> Status { return Error{std::move(reason)}; });
  return job.finish(status, request.wants_receipt);
}

}  // namespace vitrine::probing
