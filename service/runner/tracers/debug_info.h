#ifndef BLIZZARD_SERVICE_RUNNER_TRACERS_DEBUG_INFO_H_
#define BLIZZARD_SERVICE_RUNNER_TRACERS_DEBUG_INFO_H_

#include <cstdint>
#include <cstdio>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace blizzard::tracer {

// One entry of DWARF: a function, a block, a variable or a type.
struct Entry {
  std::string tag;  // This and the attributes' names are without "DW_TAG_" and "DW_AT_".
  std::map<std::string, std::string, std::less<>> attributes;
  const Entry* parent = nullptr;
  std::vector<const Entry*> children;
};

struct SourceLine {
  std::string file;
  int number = 0;
};

// A program's debugging information, from `readelf --wide --debug-dump=info,decodedline`.
class DebugInfo {
 public:
  // `own_files` are the paths of the program's source files.
  DebugInfo(std::FILE* dump, const std::vector<std::string>& own_files);

  const std::map<uint64_t, Entry>& entries() const { return entries_; }

  // Empty or nothing if neither the entry nor its declaration has that attribute.
  std::string_view Text(const Entry& entry, std::string_view attribute) const;
  std::optional<int64_t> Number(const Entry& entry, std::string_view attribute) const;

  // Without typedefs and qualifiers. Null for void.
  const Entry* TypeOf(const Entry& entry) const;

  // Null unless the address is in the code of one of the program's own files.
  const SourceLine* LineAt(uintptr_t address) const;

 private:
  const Entry* EntryAt(std::string_view reference) const;

  std::map<uint64_t, Entry> entries_;      // By offset.
  std::map<uintptr_t, SourceLine> lines_;  // By the address at which each starts.
};

}  // namespace blizzard::tracer

#endif  // BLIZZARD_SERVICE_RUNNER_TRACERS_DEBUG_INFO_H_
