#pragma once

#include <QSettings>

#include "core/sources/local_sources.hpp"
#include "ui/recording/record_dialog.hpp"
#include "ui/scene/listing.hpp"

namespace lanescope::ui {

// What is remembered on this machine, in a file that only the user can read. No profile holds any of it.
class Preferences : public QSettings {
 public:
  Preferences();

  [[nodiscard]] QStringList recent_files() const { return value("recent").toStringList(); }
  void add_recent_file(const QString& path);

  [[nodiscard]] PathMappings path_mappings() const;
  void add_path_mapping(const PathMappings::value_type& mapping);

  // How the last few runs were started from the window. A run that is not among them is someone else's, or edited.
  void remember(const Run& run, const RecordSettings& settings);
  [[nodiscard]] std::optional<RecordSettings> settings_of(const Run& run) const;

  // From "columns" and "fold".
  [[nodiscard]] Look look() const;
  // Makes "colours" and "zoom" take effect.
  void apply_appearance() const;
};

}  // namespace lanescope::ui
