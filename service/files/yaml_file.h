#ifndef BLIZZARD_SERVICE_FILES_YAML_FILE_H_
#define BLIZZARD_SERVICE_FILES_YAML_FILE_H_

#include <absl/status/status.h>
#include <yaml-cpp/yaml.h>

#include <cstddef>
#include <string>
#include <vector>

#include "service/files/text_file.h"

namespace blizzard::service {

// A value, with the key that it stands under and the line to name in a message.
struct YamlEntry {
  std::string key;
  YAML::Node value;
  int line = 1;

  // The entry under `name` in this map. Its value is null if there is none.
  YamlEntry operator[](const std::string& name) const;
  bool is_set() const { return !value.IsNull(); }
};

// Reads the values of a YAML file. After a fault the readers return something harmless, and
// status() has the first fault with its file and line.
class YamlFile {
 public:
  explicit YamlFile(TextFile& file, size_t max_bytes = 1 << 20);

  const YamlEntry& top() const { return top_; }
  const absl::Status& status() const { return status_; }

  // "assignment.yaml:3".
  std::string Place(const YamlEntry& entry) const;
  void Refuse(const YamlEntry& entry, const std::string& why);

  // Null stands for an empty map or list. So that a list of one needs no brackets, any other value
  // stands for a list of itself.
  std::vector<YamlEntry> Map(const YamlEntry& entry);
  static std::vector<YamlEntry> List(const YamlEntry& entry);

  std::string Text(const YamlEntry& entry);
  bool Flag(const YamlEntry& entry);
  double Number(const YamlEntry& entry, double least, double most);
  int Integer(const YamlEntry& entry, int least, int most);

 private:
  std::string name_;
  YamlEntry top_ = {.key = "the file"};
  absl::Status status_;
};

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_FILES_YAML_FILE_H_
