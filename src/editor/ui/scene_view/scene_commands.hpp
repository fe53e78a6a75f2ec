#pragma once

namespace vitrine::editor {

class Viewport;

// Adds the commands "scene.*", and restores the options that are kept between runs.
void add_scene_commands(Viewport& view);

}  // namespace vitrine::editor
