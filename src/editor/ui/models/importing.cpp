#include "editor/ui/models/importing.hpp"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QUrl>
#include <map>

#include "project/build/files.hpp"
#include "project/document/prefabs.hpp"

namespace vitrine::editor {
namespace {

project::fs::path native(const QString& path) { return project::native_path(path.toStdString()); }

bool same_contents(const QString& one, const QString& other) {
  return one == other || project::have_same_bytes(native(one), native(other));
}

// QFile::copy() can take a file that a full disk has cut short for a success.
Status import_file(const QString& source, const QString& target) {
  const Result<std::string> bytes = project::read_bytes(native(source));
  return bytes ? project::write_bytes(native(target), *bytes) : bytes.error();
}

QStringList named_by_gltf(QFile& file) {
  const QJsonObject model = QJsonDocument::fromJson(file.readAll()).object();
  QStringList names;
  for (const char* list : {"buffers", "images"}) {
    const QJsonArray items = model.value(list).toArray();
    for (const auto& item : items) {
      const QString uri = item.toObject().value("uri").toString();
      if (!uri.startsWith("data:")) names << QUrl::fromPercentEncoding(uri.toUtf8());
    }
  }
  return names;
}

// In OBJ and MTL, a name may have spaces, or options before it. So both readings are given.
QStringList named_by_obj(QFile& file) {
  QStringList names;
  while (!file.atEnd()) {
    const QByteArray line = file.readLine().simplified();
    for (const char* keyword : {"mtllib ", "map_", "bump ", "norm "}) {
      if (!line.startsWith(keyword)) continue;
      const QString words = QString::fromUtf8(line).replace('\\', '/');
      names << words.section(' ', 1) << words.section(' ', -1);
    }
  }
  return names;
}

class ImportList {
 public:
  std::map<QString, QString> sources;  // by their new names
  QString clash;

  void add_source(const QFileInfo& source) {
    const QDir around = source.absoluteDir();
    if (!source.isDir()) return add_with_companions(around, source.fileName());
    for (QDirIterator at(source.absoluteFilePath(), QDir::Files, QDirIterator::Subdirectories);
         at.hasNext();) {
      const QString file = at.next();
      add(around.relativeFilePath(file), file);
    }
  }

 private:
  bool add(const QString& name, const QString& file) {
    const auto [slot, added] = sources.try_emplace(name, file);
    if (!added && !same_contents(slot->second, file)) clash = name;
    return added;
  }

  // One that is missing is the engine's to report.
  void add_with_companions(const QDir& around, const QString& name) {
    const QFileInfo file(around.filePath(name));
    if (!file.isFile() || !add(name, file.filePath())) return;
    const QString ending = file.suffix().toLower();
    QFile model(file.filePath());
    if (!QStringList{"gltf", "obj", "mtl"}.contains(ending) || !model.open(QFile::ReadOnly)) return;
    for (const QString& companion : ending == "gltf" ? named_by_gltf(model) : named_by_obj(model)) {
      if (document::stays_in_project(companion.toStdString()))
        add_with_companions(around, QDir::cleanPath(companion));
    }
  }
};

}  // namespace

Result<std::size_t> copy_assets(const QStringList& sources, const QDir& target,
                                const std::stop_token& stop) {
  const auto refusal = [](const QString& why) {
    return Error{why.toStdString() + "; nothing was imported"};
  };
  ImportList list;
  for (const QString& path : sources) {
    const QFileInfo source(QDir::cleanPath(path));
    if (!source.isFile() && !source.isDir()) return refusal(path + " is not a file or a folder");
    list.add_source(source);
  }
  if (!list.clash.isEmpty()) return refusal("two different files are named " + list.clash);
  for (const auto& [name, source] : list.sources) {
    if (target.exists(name) && !same_contents(source, target.filePath(name)))
      return refusal(target.dirName() + '/' + name + " exists already");
  }
  std::size_t copied = 0;
  for (const auto& [name, source] : list.sources) {
    if (stop.stop_requested()) break;
    if (target.exists(name)) continue;
    if (const Status written = import_file(source, target.filePath(name)); !written)
      return Error{"cannot import " + source.toStdString() + ": " + written.error().message};
    ++copied;
  }
  return copied;
}

}  // namespace vitrine::editor
