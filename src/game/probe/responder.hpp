#pragma once

#include "game/probe/editor.hpp"
#include "game/probe/mailbox.hpp"
#include "game/probe/program_note.hpp"

#include <vitrine/source.hpp>

#include <cstdint>
#include <string>

namespace vitrine::probing {

// Does the console's Work on a Source, while the game stands still. It only gathers: encoding is
// left to the probe's thread.
class Responder {
 public:
  // `hints` may be null.
  Responder(Source& source, RollbackHints* hints, Mailbox& mailbox, std::string name)
      : source_(source), mailbox_(mailbox), editor_(source, hints), name_(std::move(name)) {}

  void set_frames(std::uint64_t counted) { counted_frames_ = counted; }
  [[nodiscard]] std::uint64_t frame() { return source_.frame().value_or(counted_frames_); }
  // Takes each edit off `work` once it is answered.
  void serve(Work& work);
  void note_rewind();
  void forget_receipts() { editor_.forget_receipts(); }
  // What a console last did to the game, in words.
  [[nodiscard]] const std::string& last_edit() const { return last_edit_; }
  [[nodiscard]] bool is_editing() const { return editing_; }

  // For a game that stands at a misuse: it refuses every change, and unless `readable` all else.
  void halt(std::string reason, bool readable);
  void serve_halted(const Work& work);

 private:
  void apply_edits(Work& work);
  void gather_all(const Work& work);
  void note_edit(const std::string& what);
  void switch_systems(const SystemNames& off);
  Answer gather(const SnapshotOrder& order);
  Answer gather(const FollowPointer& follow);
  Snapshot labelled(Snapshot snapshot);
  wire::Statistics statistics();

  Source& source_;
  Mailbox& mailbox_;
  Editor editor_;
  std::string name_;
  ProgramNote program_;
  std::uint64_t counted_frames_ = 0;
  std::uint64_t session_ = 0;
  SystemNames systems_off_;
  std::string last_edit_;
  bool editing_ = false;
  std::string halted_;  // why
  bool readable_ = true;
};

}  // namespace vitrine::probing
