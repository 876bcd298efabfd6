#include "service/files/yaml_file.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <cmath>
#include <set>

#include "engine/text/utf8.h"
#include "service/files/yaml_size.h"

namespace blizzard::service {

YamlEntry YamlEntry::operator[](const std::string& name) const {
  if (value.IsMap()) {
    for (const auto& pair : value) {
      if (pair.first.Scalar() == name) return {name, pair.second, pair.first.Mark().line + 1};
    }
  }
  return {.key = name, .line = line};
}

YamlFile::YamlFile(TextFile& file, size_t max_bytes) {
  name_ = file.name();
  std::string text = file.ReadAtLeast(max_bytes);
  if (file.error() || text.size() > max_bytes) {
    status_ = absl::InvalidArgumentError(
        absl::StrCat(name_, ": ",
                     file.error() ? file.error()->message
                                  : absl::StrCat("it is over ", max_bytes >> 20, " MiB")));
    return;
  }
  // yaml-cpp does not end a line at a lone CR, so a comment would swallow the rest of the file.
  absl::StrReplaceAll({{"\r\n", "\n"}, {"\r", "\n"}}, &text);
  try {
    CheckYamlSize(text);
    for (const YAML::Node& document : YAML::LoadAll(text)) {
      if (document.IsNull()) continue;
      if (top_.is_set())
        Refuse({.line = document.Mark().line + 1},
               "a line of --- above this starts a second document");
      top_.value.reset(document);
    }
  } catch (const YAML::RepresentationException& failure) {
    Refuse({.line = failure.mark.line + 1}, failure.msg);
  } catch (const YAML::Exception& failure) {
    const bool is_alias =
        absl::StrContains(failure.msg, "anchor") || absl::StrContains(failure.msg, "alias");
    Refuse({.line = failure.mark.line + 1},
           absl::StrCat("this is not YAML: ", failure.msg,
                        is_alias ? "; a pattern that starts with * needs quotes" : ""));
  }
}

std::string YamlFile::Place(const YamlEntry& entry) const {
  return absl::StrCat(name_, ":", entry.line);
}

void YamlFile::Refuse(const YamlEntry& entry, const std::string& why) {
  status_.Update(absl::InvalidArgumentError(Place(entry) + ": " + why));
}

std::vector<YamlEntry> YamlFile::Map(const YamlEntry& entry) {
  std::vector<YamlEntry> entries;
  if (!entry.value.IsMap()) {
    if (entry.is_set())
      Refuse(entry, entry.key + " must hold keys and values, as in \"key: value\"");
    return entries;
  }
  std::set<std::string> keys;
  for (const auto& pair : entry.value) {
    entries.push_back(
        {EscapeNonUtf8(pair.first.Scalar()), pair.second, pair.first.Mark().line + 1});
    if (!keys.insert(entries.back().key).second)
      Refuse(entries.back(), "the key " + Quoted(entries.back().key) + " occurs twice");
  }
  return entries;
}

std::vector<YamlEntry> YamlFile::List(const YamlEntry& entry) {
  std::vector<YamlEntry> entries;
  if (entry.value.IsSequence()) {
    for (const YAML::Node& item : entry.value)
      entries.push_back({entry.key, item, item.Mark().line + 1});
  } else if (entry.is_set()) {
    entries.push_back(entry);
  }
  return entries;
}

std::string YamlFile::Text(const YamlEntry& entry) {
  if (!entry.is_set()) Refuse(entry, entry.key + " has no value");
  if (!entry.value.IsScalar())
    Refuse(entry, entry.key + " must be text; put it in quotes if it starts with { or [");
  return EscapeNonUtf8(entry.value.Scalar());
}

bool YamlFile::Flag(const YamlEntry& entry) {
  bool flag = false;
  if (!YAML::convert<bool>::decode(entry.value, flag))
    Refuse(entry, entry.key + " must be true or false, not " + Quoted(entry.value.Scalar()));
  return flag;
}

double YamlFile::Number(const YamlEntry& entry, double least, double most) {
  double number = 0;
  if (absl::SimpleAtod(entry.value.Scalar(), &number) && number >= least && number <= most)
    return number;
  Refuse(entry, absl::StrFormat("%s must be a number from %.10g to %.10g, not %s", entry.key, least,
                                most, Quoted(entry.value.Scalar())));
  return least;
}

int YamlFile::Integer(const YamlEntry& entry, int least, int most) {
  const double number = Number(entry, least, most);
  if (number != std::floor(number)) Refuse(entry, entry.key + " must be a whole number");
  return static_cast<int>(number);
}

}  // namespace blizzard::service
