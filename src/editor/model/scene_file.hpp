// The open scene's file, and the copy of unsaved work in .vitrine/recovery. An editor locks its own
// copy, so one that can be locked was left by an editor that has ended.
#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <optional>
#include <string>

#include "base/guards.hpp"
#include "project/build/files.hpp"
#include "project/document/document.hpp"
#include "project/document/text_file.hpp"

namespace vitrine::editing {

class SceneFile : detail::Immovable {
 public:
  // It has not seen the file yet, and so takes it for missing.
  SceneFile(std::string folder, std::string path);
  ~SceneFile();

  [[nodiscard]] std::string full_path() const { return document::join_path(folder_, path_); }

  struct Contents {
    document::Document document;
    document::TextFile text;
  };
  // `preview` gets the text before it is parsed.
  Result<Contents> read(const std::function<void(std::string_view)>& preview = {});
  // Whether writing would overwrite what this editor has not seen.
  [[nodiscard]] bool changed_on_disk() const;
  Status write(const document::Document& document);

  // Starts to write in the background.
  Status autosave(const document::Document& document);
  // How that went, once: nothing while it is under way, or afterwards.
  std::optional<Status> poll_autosave();
  void drop_autosave();

  [[nodiscard]] bool can_recover() const { return found_.has_value(); }
  // The file then counts as it did for the editor that ended. The copy stays until it is dropped.
  Result<document::Document> read_recovery();
  void drop_recovery() { drop(found_); }
  Status finish_autosave();

 private:
  struct Copy {
    project::fs::path path;
    project::FileLock lock;
  };

  [[nodiscard]] std::string copy_prefix() const;
  static void drop(std::optional<Copy>& copy);

  std::string folder_;
  std::string path_;
  std::uint64_t known_hash_ = 0;  // 0 for no file
  std::optional<Copy> own_;
  std::optional<Copy> found_;
  std::future<Status> writing_;
};

// The path of the scene that an editor most recently left unsaved edits to, or empty.
[[nodiscard]] std::string scene_to_recover(const std::string& folder);

}  // namespace vitrine::editing
