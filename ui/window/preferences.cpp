#include "ui/window/preferences.hpp"

#include <QApplication>
#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

#include "core/support/text.hpp"
#include "ui/basics/strings.hpp"

namespace lanescope::ui {
namespace {

constexpr int max_recent_files = 10;
constexpr int max_remembered_runs = 20;

QString private_settings_file() {
  const QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/lanescope";
  QDir().mkpath(folder);
  QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
  return folder + "/settings.ini";
}

// They sort by date.
QString key_of(const Run& run) {
  const QByteArray place = QByteArray::fromStdString(shell_words({run.folder, shell_words(run.command)}));
  return qt(run.date) + '-' + QCryptographicHash::hash(place, QCryptographicHash::Sha256).toHex();
}

}  // namespace

Preferences::Preferences() : QSettings(private_settings_file(), QSettings::IniFormat) {}

void Preferences::add_recent_file(const QString& path) {
  QStringList files = QStringList(path) + recent_files();
  files.removeDuplicates();
  setValue("recent", files.mid(0, max_recent_files));
}

PathMappings Preferences::path_mappings() const {
  PathMappings mappings;
  const QVariantMap stored = value("paths").toMap();
  for (const QString& from : stored.keys()) mappings[from.toStdString()] = stored[from].toString().toStdString();
  return mappings;
}

void Preferences::add_path_mapping(const PathMappings::value_type& mapping) {
  QVariantMap stored = value("paths").toMap();
  stored[qt(mapping.first.string())] = qt(mapping.second.string());
  setValue("paths", stored);
}

void Preferences::remember(const Run& run, const RecordSettings& settings) {
  QVariantMap runs = value("runs").toMap();
  runs[key_of(run)] = QVariantMap{{"variables", settings.variables},
                                  {"output", settings.output},
                                  {"options", settings.options},
                                  {"host", settings.host},
                                  {"lanescope", settings.remote_lanescope}};
  while (runs.size() > max_remembered_runs) runs.remove(runs.firstKey());
  setValue("runs", runs);
}

std::optional<RecordSettings> Preferences::settings_of(const Run& run) const {
  const QVariantMap known = value("runs").toMap().value(key_of(run)).toMap();
  if (known.empty()) return std::nullopt;
  return RecordSettings{run.command,
                        qt(run.folder),
                        known["variables"].toStringList(),
                        known["output"].toString(),
                        known["options"].toStringList(),
                        known["host"].toString(),
                        known["lanescope"].toString()};
}

Look Preferences::look() const {
  std::vector<std::string> columns;
  for (const QString& name : value("columns").toStringList()) columns.push_back(name.toStdString());
  return {columns_named(columns), value("fold", true).toBool(), value("live registers").toBool()};
}

void Preferences::apply_appearance() const {
  const QString colours = value("colours").toString();
  const bool is_chosen = colours == "Light" || colours == "Dark";
  QApplication::setPalette(is_chosen ? palette_for(colours == "Dark" ? Theme::night() : Theme::light()) : QPalette());
  // Qt draws a dark box with a darker edge.
  QPalette boxes = QApplication::palette();
  if (Theme::matching(boxes).dark) boxes.setColor(QPalette::Base, Theme::night().working);
  QApplication::setPalette(boxes, "QCheckBox");
  set_code_zoom(value("zoom").toInt());
}

}  // namespace lanescope::ui
