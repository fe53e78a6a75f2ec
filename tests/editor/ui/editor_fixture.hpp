// The real window on a real project, with real hosts, driven by the console's fixture.
#pragma once

#include "console/ui/console_fixture.hpp"
#include "editor/model/operations.hpp"
#include "editor/ui/window.hpp"

namespace vitrine::editor {

using app::has;
using app::run_until;

class Editor : public app::Console {
 protected:
  Editor();

  // From the template "empty", in Lua.
  void open_new_project();
  void open_project();
  [[nodiscard]] State& state() { return static_cast<Window&>(*window_).state(); }
  [[nodiscard]] std::string scene_text() { return to_text(state().scene().document()); }
  [[nodiscard]] std::string file(const std::string& path) const { return project_ + '/' + path; }
  void write(const std::string& path, const std::string& text) const;

  [[nodiscard]] ObjectId id_of(const QString& name);
  // As the file would have it.
  [[nodiscard]] std::string value(const QString& object, const std::string& type, const char* path);
  [[nodiscard]] bool output_has(const QString& text);

  void select(const QString& name, Qt::KeyboardModifiers modifiers = {});
  void create(const QString& kind, const QString& name);
  void add_component(const QString& type);
  // Clicks a property, such as "Transform/position", and types into it.
  void set(const QString& path, const QString& text, std::optional<std::size_t> part = {});
  void drag(QWidget& widget, QPoint from, QPoint to);
  void answer(const QString& button);
  // Into the folder VITRINE_SCREENSHOTS, if that is set.
  void take_picture(const QString& name, QWidget* widget = nullptr);

  project::Kit kit_;
  std::string project_ = folder_.file("Été game");
};

}  // namespace vitrine::editor
