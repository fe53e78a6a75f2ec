// Binds the canvas's shading to our pipelines. `style` has a bit for each canvas::Shading in use.
#include "frame.glsl"

bool quad_uses(float shading) { return (style & (1 << int(shading))) != 0; }

#include "../canvas/quad.glsl"
