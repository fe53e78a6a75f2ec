// Copying files from elsewhere into a project.
#pragma once

#include <vitrine/status.hpp>

#include <QDir>
#include <QStringList>
#include <stop_token>

namespace vitrine::editor {

// A folder goes in whole, and a model with the files that it names. Nothing is copied if one of
// them would replace a file that differs. Returns how many files it copied.
Result<std::size_t> copy_assets(const QStringList& sources, const QDir& target,
                                const std::stop_token& stop);

}  // namespace vitrine::editor
