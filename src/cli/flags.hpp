// The kinds of word and flag that commands take: how each is read, checked and completed.
#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text/numbers.hpp"
#include "cli/options.hpp"
#include "cli/shell/syntax.hpp"
#include "game/wire/address.hpp"

namespace vitrine::cli {

inline constexpr const char* query_help = "A query, such as 'Position, !Frozen, Health.hp < 10'";
inline constexpr const char* file_help = "A .vsnap or .vrec file, or JSON from Vitrine or VECS";

using Words = std::vector<std::string>;
// What shells complete, which CLI11 has no place for.
using Offers = std::map<const CLI::Option*, Offer>;

// Adds the flags of one command.
class Flags {
 public:
  Flags(CLI::App& app, Options& options, Offers& offers)
      : app_(app), options_(options), offers_(offers) {}

  // These three say what the value of the last word or flag is.
  Flags& files(Words extensions = {}) { return offer({Offer::Kind::files, std::move(extensions)}); }
  Flags& folders() { return offer({Offer::Kind::folders}); }
  Flags& one_of(const Words& choices) {
    app_.get_options().back()->transform(CLI::IsMember(choices, CLI::ignore_case).description(""));
    return offer({Offer::Kind::words, choices});
  }

  Flags& snapshots() { return files({"vsnap", "vrec", "json"}); }
  Flags& recordings() { return files({"vrec"}); }
  Flags& exports() { return files({"vsnap", "json", "csv"}); }

  Flags& word(const char* name, std::string& target, const char* help, bool required = true) {
    app_.add_option(name, target, help)->required(required)->type_name("");
    return *this;
  }

  Flags& flag(const char* name, bool& target, const char* help) {
    app_.add_flag(name, target, help);
    return *this;
  }

  Flags& frame_number(const char* name, std::optional<std::uint64_t>& target, const char* help) {
    return number<std::uint64_t>(name, "N", help, {0, 9e15}, target);
  }

  Flags& frame() {
    return frame_number("--frame", options_.frame,
                        "Of a recording, this frame (default: the last)");
  }

  Flags& file() { return word("FILE", options_.file, file_help).snapshots().frame().program(); }

  // Of every command that shows fields.
  Flags& program() {
    app_.add_option("--program", options_.programs,
                    "The game's program, library or debug file, or their folder, if it has moved")
        ->check(CLI::Validator(CLI::ExistingPath).description(""))
        ->allow_extra_args(false)
        ->type_name("PATH");
    return files();
  }

  // Of every command that goes through a recording.
  Flags& frame_range() {
    return frame_number("--from", options_.from, "Start at this frame (default: the first)")
        .frame_number("--frame", options_.frame, "End with this frame (default: the last)")
        .program();
  }

  Flags& ignore() {
    app_.add_option("--ignore", options_.ignored, "Pass over findings, such as padding or nan:Aim")
        ->allow_extra_args(false)
        ->type_name("KIND[:SUBJECT]");
    return *this;
  }

  Flags& recording() {
    return number<std::uint64_t>("--frames", "N",
                                 "Stop after N frames (default: at Ctrl-C or the game's end)",
                                 {1, 9e15}, options_.frames)
        .flag("--past", options_.past, "Start with the frames that the game remembers")
        .flag("--no-detail", options_.no_detail, "Cost the game less: do not note who wrote what");
  }

  Flags& trigger() {
    CLI::Option* changes =
        app_.add_option("--changes", options_.field, "Stop when this field changes in a match")
            ->type_name("FIELD");
    app_.add_flag("--dies", options_.dies, "Stop when a match is destroyed")->excludes(changes);
    return flag("--trap", options_.trap, "Also stop in the game's native debugger");
  }

  Flags& query() { return word("EXPR", options_.query, query_help); }

  Flags& components(bool required = true) {
    app_.add_option("COMPONENT", options_.components, "Such as Health, 'tag(47)' or 'ChildOf(#42)'")
        ->required(required)
        ->type_name("");
    return *this;
  }

  Flags& output(const char* help, bool required = true) {
    app_.add_option("-o,--output", options_.output, help)->required(required)->type_name("FILE");
    return *this;
  }

  Flags& json(const char* help = "Print the result as JSON") {
    return flag("--json", options_.json, help);
  }

  Flags& limit(const char* help) {
    return number<std::size_t>("--limit", "N", help, {0, 1e18}, options_.limit);
  }

  Flags& tolerance() {
    return number<double>("--tolerance", "X",
                          "Count floating-point values at most X apart as equal", {0, 1e308},
                          options_.tolerance);
  }

  Flags& bins() {
    return number<std::size_t>("--bins", "N", "Make at most N bins (default: 20)", {2, 10'000},
                               options_.bins);
  }

  Flags& listen() {
    const auto set = [&options = options_](const std::string& text) {
      const Result<wire::Address> address = wire::parse_address(text);
      if (!address) throw CLI::ValidationError("--listen", address.error().message);
      options.listen = text;
    };
    app_.add_option_function<std::string>(
            "--listen", set,
            "Where games connect (default: 127.0.0.1:2000); port 0 picks a free one")
        ->type_name("HOST:PORT");
    return *this;
  }

  // Of every command that waits for a game.
  Flags& live() {
    listen().number<double>("--timeout", "S",
                            "Give up if no game connects or answers for S seconds", {0, 1e9},
                            options_.timeout);
    return text("--game", "NAME", options_.game,
                "Wait for the game with this name, World or process id");
  }

  Flags& rows() {
    flag("--count", options_.count, "Print only how many entities match");
    text("--format", "FORMAT", options_.format, "table (the default), csv, tsv or json")
        .one_of({"table", "csv", "tsv", "json"});
    app_.add_flag_callback(
            "--json", [&options = options_] { options.format = "json"; }, "Short for --format json")
        ->excludes("--format");
    app_.add_option("--columns", options_.columns, "Only these, such as Position,Health.hp")
        ->allow_extra_args(false)
        ->type_name("FIELDS");
    CLI::Option* sort =
        app_.add_option("--sort", options_.sort, "Sort by a field, or by entity or archetype")
            ->type_name("FIELD");
    app_.add_flag("--descending", options_.descending, "Sort from the highest down")->needs(sort);
    return limit("Print at most N rows (default: all, or 100 on a terminal)");
  }

  Flags& text(const char* name, const char* placeholder, std::string& target, const char* help) {
    app_.add_option(name, target, help)->type_name(placeholder);
    return *this;
  }

  Flags& project() {
    return word("DIR", options_.project.folder, "The project (default: the current folder)", false)
        .folders();
  }

  Flags& release() { return flag("--release", options_.project.release, "Optimise fully"); }

  Flags& other_system() {
    return text("--toolchain", "FILE", options_.project.toolchain, "A CMake toolchain file")
        .files({"cmake"})
        .text("--engine", "PREFIX", options_.project.engine,
              "An installed Vitrine that was built with that toolchain")
        .folders();
  }

  Flags& project_template() {
    ProjectFlags& flags = options_.project;
    text("-t,--template", "NAME", flags.from, "empty, 2d or 3d (the default)")
        .one_of({"empty", "2d", "3d"});
    text("--language", "NAME", flags.language, "cpp (the default) or lua")
        .one_of({"cpp", "c++", "lua"});
    app_.add_flag("--lua", flags.lua, "Short for --language lua")->excludes("--language");
    return text("--name", "TEXT", flags.name, "The game's name (default: the folder's)");
  }

  Flags& playing() {
    ProjectFlags& flags = options_.project;
    flag("--headless", flags.headless, "With no window and no sound");
    number<std::uint64_t>("--frames", "N", "End after N frames, and print the state's hash",
                          {1, 9e15}, options_.frames);
    frame_number("--seed", flags.seed, "For the game's random numbers (default: 0)");
    text("--input", "FILE", flags.input, "Play this scripted input").files();
    text("--scene", "FILE", flags.scene, "Start with this scene of the project").files({"scene"});
    const auto is_size = [](const std::string& size) {
      int width = 0;
      int height = 0;
      char more = 0;
      const bool good = std::sscanf(size.c_str(), "%5dx%5d%c", &width, &height, &more) == 2 &&
                        std::min(width, height) > 0 && std::max(width, height) <= 16384;
      return good ? "" : size + " is not a size such as 1280x720";
    };
    app_.add_option("--size", flags.size, "Of the window or the screenshot")
        ->check(is_size)
        ->type_name("WxH");
    text("--screenshot", "FILE", flags.screenshot, "Save the last frame as a PNG").files({"png"});
    flag("--no-watch", flags.no_watch, "Do not reload files as they are saved");
    return number<double>("--patience", "S",
                          "A longer frame counts as a hang (default: 5; 0: never)", {0, 1e6},
                          flags.patience);
  }

 private:
  struct Range {
    double min;
    double max;
  };

  Flags& offer(Offer values) {
    offers_[app_.get_options().back()] = std::move(values);
    return *this;
  }

  // CLI11's own conversion would wrap -1 around, and read 010 as 8.
  template <class T>
  Flags& number(const std::string& name, const char* placeholder, const char* help, Range range,
                auto& target) {
    const auto convert = [name, range, &target](const std::string& text) {
      constexpr bool whole = std::is_integral_v<T>;
      const std::optional<Number> number = text::parse_number(text);
      const double value = number ? number->to_double() : -1;
      if (!(value >= range.min && value <= range.max) || (whole && !number->to_integer())) {
        throw CLI::ValidationError(name, text + " is not a " + (whole ? "whole " : "") +
                                             "number from " + number_text(range.min) + " to " +
                                             number_text(range.max));
      }
      target = static_cast<T>(value);
    };
    app_.add_option_function<std::string>(name, convert, help)->type_name(placeholder);
    return *this;
  }

  CLI::App& app_;
  Options& options_;
  Offers& offers_;
};

}  // namespace vitrine::cli
