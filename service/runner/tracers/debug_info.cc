#include "service/runner/tracers/debug_info.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iterator>

namespace blizzard::tracer {
namespace {

// The text between two marks, or to the end if the second is missing.
std::string_view Between(std::string_view text, std::string_view before, std::string_view after) {
  const size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  return text.substr(0, text.find(after));
}

int64_t NumberIn(std::string_view text, int base) {
  return std::strtoll(std::string(text).c_str(), nullptr, base);
}

// "(strp) (offset: 0x141e): name" is "name".
std::string_view WithoutForm(std::string_view value) {
  while (value.starts_with('(')) {
    value.remove_prefix(std::min(value.find_first_not_of("): ", value.find(')')), value.size()));
  }
  return value;
}

}  // namespace

// The lines that matter look like these:
//
//    <1><cf65>: Abbrev Number: 9 (DW_TAG_variable)
//       <cf66>   DW_AT_name        : (string) board
//   main.c      12     0x402ab2       x
DebugInfo::DebugInfo(std::FILE* dump, const std::vector<std::string>& own_files) {
  std::vector<Entry*> open;  // The last entry, and those that enclose it.
  for (std::array<char, 4096> buffer; std::fgets(buffer.data(), buffer.size(), dump) != nullptr;) {
    const std::string_view line = Between(buffer.data(), "", "\n");
    if (const std::string_view tag = Between(line, "(DW_TAG_", ")");
        line.starts_with(" <") && !tag.empty()) {
      open.resize(std::min<size_t>(NumberIn(line.substr(2), 10), open.size()));
      Entry& entry = entries_[NumberIn(Between(line, "><", ">"), 16)];
      entry.tag = tag;
      if (!open.empty()) open.back()->children.push_back(&entry);
      if (!open.empty()) entry.parent = open.back();
      open.push_back(&entry);
    } else if (const std::string_view name = Between(line, "DW_AT_", ":");
               !name.empty() && !open.empty()) {
      open.back()->attributes.emplace(name.substr(0, name.find(' ')),
                                      WithoutForm(Between(line, ": ", "\n")));
    } else if (const size_t address = line.rfind(" 0x");
               address != std::string_view::npos && !line.starts_with(' ')) {
      std::string_view file = line.substr(0, line.find_last_not_of(' ', address) + 1);
      const auto number = static_cast<int>(NumberIn(file.substr(file.rfind(' ') + 1), 10));
      file = file.substr(0, file.find_last_not_of(' ', file.rfind(' ')) + 1);
      const auto own = std::ranges::find_if(own_files, [file](const std::string& path) {
        return path.substr(path.rfind('/') + 1) == file.substr(file.rfind('/') + 1);
      });
      // The end of one stretch of code, which has no number, may be where another starts.
      SourceLine& known = lines_[NumberIn(line.substr(address), 16)];
      if (own != own_files.end() && number > 0) known = {*own, number};
    }
  }
}

const Entry* DebugInfo::EntryAt(std::string_view reference) const {
  const auto found = entries_.find(NumberIn(Between(reference, "<", ">"), 16));
  return found == entries_.end() ? nullptr : &found->second;
}

std::string_view DebugInfo::Text(const Entry& entry, std::string_view attribute) const {
  for (const Entry* each = &entry; each != nullptr;) {
    const auto& all = each->attributes;
    if (const auto found = all.find(attribute); found != all.end()) return found->second;
    auto declaration = all.find("specification");
    if (declaration == all.end()) declaration = all.find("abstract_origin");
    each = declaration == all.end() ? nullptr : EntryAt(declaration->second);
  }
  return {};
}

std::optional<int64_t> DebugInfo::Number(const Entry& entry, std::string_view attribute) const {
  const std::string_view text = Text(entry, attribute);
  return text.empty() ? std::nullopt : std::optional(NumberIn(text, 0));
}

const Entry* DebugInfo::TypeOf(const Entry& entry) const {
  const Entry* type = EntryAt(Text(entry, "type"));
  while (type != nullptr &&
         (type->tag == "typedef" || type->tag == "const_type" || type->tag == "volatile_type"))
    type = EntryAt(Text(*type, "type"));
  return type;
}

const SourceLine* DebugInfo::LineAt(uintptr_t address) const {
  const auto after = lines_.upper_bound(address);
  if (after == lines_.begin() || std::prev(after)->second.number == 0) return nullptr;
  return &std::prev(after)->second;
}

}  // namespace blizzard::tracer
