#ifndef BLIZZARD_SERVICE_RUNNER_TRACERS_SHAPE_H_
#define BLIZZARD_SERVICE_RUNNER_TRACERS_SHAPE_H_

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "service/runner/tracers/debug_info.h"

namespace blizzard::tracer {

// Where a value is: at an address, or at an offset from the base of its function's frame.
struct Location {
  int64_t offset = 0;
  bool in_frame = false;
  bool indirect = false;  // What is there is the value's address.

  // Nothing for an expression that unoptimized code does not use.
  static std::optional<Location> Parse(std::string_view expression);

  uintptr_t In(uintptr_t frame_base) const;
};

// How a type that holds numbers is laid out. The containers are those of libstdc++.
struct Shape {
  enum class Kind : uint8_t {
    kNumber,
    kRecord,
    kArray,
    kPointer,  // To an array on the heap.
    kLinked,   // A pointer to the first node of the program's own linked list.
    kVector,
    kDeque,
    kList,
    kString,
    kMap,  // Its values, in the order of their keys.
  };

  struct Field {
    std::string name;
    int64_t offset;
    const Shape* shape;
  };

  Kind kind = Kind::kNumber;
  int64_t size = 0;  // In bytes, except for an array.
  const Shape* item = nullptr;
  int64_t count = 0;                   // Of an array's items,
  std::optional<Location> last_index;  // or where to find that, less one.
  int64_t item_offset = 0;             // In a node, of its item,
  int64_t link_offset = 0;             // and of its pointer to the next.
  std::vector<Field> fields;           // Of a record.
};

class Shapes {
 public:
  explicit Shapes(const DebugInfo& info) : info_(info) {}

  // Null if the type is of no interest.
  const Shape* Of(const Entry* type);

 private:
  const Shape* OfArray(const Entry& type);
  const Shape* OfClass(const Entry& type);
  const Shape* OfContainer(const Entry& type, Shape shape);
  const Shape* OfPointer(const Entry* target);
  const Shape* Keep(Shape shape) { return &shapes_.emplace_back(std::move(shape)); }

  const DebugInfo& info_;
  std::deque<Shape> shapes_;
  std::map<const Entry*, const Shape*> known_;
};

// The sizes of the program's allocations, by their addresses.
using HeapBlocks = std::map<uintptr_t, int64_t>;

// Reads values out of the program's memory. It holds nothing that needs destroying, so the caller
// may jump out of it at a bad address.
struct ValueReader {
  const HeapBlocks& heap;
  uintptr_t frame_base;
  std::string& text;
  std::set<uintptr_t>& seen;  // Gets each node of a linked list.

  // Appends the value as a recording spells it. False if that is 0 or an empty list.
  bool Append(const Shape& shape, uintptr_t address, size_t depth = 0) const;

 private:
  int64_t CountOf(const Shape& array) const;
  int64_t SizeOf(const Shape& shape) const;
  template <typename Visit>
  void ForEachItem(const Shape& shape, uintptr_t address, const Visit& visit) const;
  template <typename Visit>
  void ForEachNode(const Shape& shape, uintptr_t address, const Visit& visit) const;
};

}  // namespace blizzard::tracer

#endif  // BLIZZARD_SERVICE_RUNNER_TRACERS_SHAPE_H_
