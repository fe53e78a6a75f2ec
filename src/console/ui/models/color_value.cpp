#include "console/ui/models/color_value.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace vitrine::app {
namespace {

bool is_named_rgb(const SchemaType& type) {
  const auto& fields = type.fields;
  return fields.size() >= 3 && fields[0].name == "r" && fields[1].name == "g" &&
         fields[2].name == "b";
}

double full_channel(analysis::Value channel) { return is_floating(channel.kind()) ? 1 : 255; }

}  // namespace

QColor color_of(analysis::Value value, const SchemaField* hints) {
  if (!value || !((hints && hints->color) || is_named_rgb(value.type()))) return {};
  if (value.kind() == Kind::uint32) {
    const auto rgba = static_cast<std::uint32_t>(value.number().bits());
    return QColor::fromRgba(rgba >> 8 | rgba << 24);
  }
  const std::uint32_t count = value.child_count();
  if (value.kind() == Kind::vector || count < 3 || count > 4) return {};
  std::array<float, 4> channels{0, 0, 0, 1};
  for (std::uint32_t i = 0; i < count; ++i) {
    const analysis::Value channel = value.child(i);
    if (!is_number(channel.kind())) return {};
    const double share = channel.number().to_double() / full_channel(channel);
    channels[i] = std::isnan(share) ? 0 : static_cast<float>(std::clamp(share, 0.0, 1.0));
  }
  return QColor::fromRgbF(channels[0], channels[1], channels[2], channels[3]);
}

bool has_alpha(analysis::Value color) { return color.child_count() != 3; }

std::string color_edit_text(analysis::Value like, const QColor& color) {
  if (like.kind() == Kind::uint32) return std::to_string(color.rgba() << 8 | color.rgba() >> 24);
  const bool named = like.kind() == Kind::structure;
  const std::array channels{color.red(), color.green(), color.blue(), color.alpha()};
  std::string text = named ? "{" : "[";
  for (std::uint32_t i = 0; i < like.child_count(); ++i) {
    if (i > 0) text += ", ";
    if (named) text += like.type().fields[i].name + ": ";
    text += QString::number(channels[i] * full_channel(like.child(i)) / 255, 'g', 4).toStdString();
  }
  return text + (named ? "}" : "]");
}

}  // namespace vitrine::app
