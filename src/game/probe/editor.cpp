#include "game/probe/editor.hpp"

#include "game/probe/edit_job.hpp"
#include "game/probe/guarded.hpp"

namespace vitrine::probing {

wire::EditResult Editor::apply(const wire::EditRequest& request) {
  EditJob job(source_, hints_, store_, writes_);
  const auto run = [&] {
    Status status = std::visit([&](const auto& edit) { return job.run(edit); }, request.edit);
    const auto* set = std::get_if<wire::SetField>(&request.edit);
    if (!status || !set || !set->more_follows) writes_.announce(source_);
    return status;
  };
  const Status status =
      guarded(run, [](std::string reason) -> Status { return Error{std::move(reason)}; });
  return job.finish(status, request.wants_receipt);
}

void Editor::finish_value() {
  guarded([&] { writes_.announce(source_); }, [](const std::string&) {});
}

}  // namespace vitrine::probing
