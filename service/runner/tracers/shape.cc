#include "service/runner/tracers/shape.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <ranges>
#include <utility>

// NOLINTBEGIN(misc-no-recursion, performance-no-int-to-ptr): it follows types through raw memory.
namespace blizzard::tracer {
namespace {

using Kind = Shape::Kind;

// Of a list, of a list in that, and of one in that.
constexpr std::array<int, 3> kMostItems = {300, 16, 4};

constexpr auto kContainers = std::to_array<std::pair<std::string_view, Kind>>({
    {"vector<", Kind::kVector},
    {"deque<", Kind::kDeque},
    {"list<", Kind::kList},
    {"basic_string<", Kind::kString},
    {"map<", Kind::kMap},
});

constexpr int64_t kWordBytes = sizeof(uintptr_t);

// How the other link of a node may be named.
constexpr auto kBackward = std::to_array<std::string_view>({"pre", "left", "back", "before"});

template <typename Value>
Value At(uintptr_t address) {
  return *reinterpret_cast<const volatile Value*>(address);
}

// The pointer that is `index` pointers after the address.
uintptr_t Word(uintptr_t address, int index = 0) {
  return At<uintptr_t>(address + index * sizeof(uintptr_t));
}

// The words of a map's node are its colour, its parent and its two children.
uintptr_t NextInTree(uintptr_t node, uintptr_t header) {
  if (Word(node, 3) != 0) {
    for (node = Word(node, 3); Word(node, 2) != 0;) node = Word(node, 2);
    return node;
  }
  while (Word(node, 1) != header && Word(Word(node, 1), 3) == node) node = Word(node, 1);
  return Word(node, 1);
}

int NumberAt(uintptr_t address, int64_t size) {
  if (size == 1) return At<int8_t>(address);  // NOLINT(*-signed-char-misuse): -1 is a marker.
  if (size == 2) return At<int16_t>(address);
  return size == 4 ? At<int32_t>(address) : static_cast<int>(At<int64_t>(address));
}

}  // namespace

std::optional<Location> Location::Parse(std::string_view expression) {
  const bool indirect = expression.ends_with("; DW_OP_deref)");
  if (std::ranges::count(expression, ';') != (indirect ? 1 : 0)) return std::nullopt;
  for (const bool in_frame : {true, false}) {
    const std::string_view operation = in_frame ? "(DW_OP_fbreg:" : "(DW_OP_addr:";
    const size_t start = expression.find(operation);
    if (start == std::string_view::npos) continue;
    const std::string operand(expression.substr(start + operation.size()));
    return Location{std::strtoll(operand.c_str(), nullptr, in_frame ? 10 : 16), in_frame, indirect};
  }
  return std::nullopt;
}

uintptr_t Location::In(uintptr_t frame_base) const {
  const uintptr_t address = (in_frame ? frame_base : 0) + offset;
  return indirect ? Word(address) : address;
}

const Shape* Shapes::Of(const Entry* type) {
  if (type == nullptr) return nullptr;
  // While it is being read it is null, so a type that points to itself ends there.
  const auto [known, is_new] = known_.try_emplace(type, nullptr);
  if (!is_new) return known->second;
  const Shape*& shape = known->second;
  if (type->tag == "base_type" &&
      info_.Text(*type, "encoding").find("float") == std::string::npos) {
    shape = Keep({.size = info_.Number(*type, "byte_size").value_or(0)});
  } else if (type->tag == "array_type") {
    shape = OfArray(*type);
  } else if (type->tag == "structure_type" || type->tag == "class_type") {
    shape = OfClass(*type);
  } else if (type->tag == "pointer_type") {
    shape = OfPointer(info_.TypeOf(*type));
  }
  return shape;
}

const Shape* Shapes::OfPointer(const Entry* target) {
  if (target == nullptr) return nullptr;
  Shape node = {Kind::kRecord};
  std::optional<int64_t> link;
  for (const Entry* member : target->children) {
    const Entry* const type = info_.TypeOf(*member);
    const std::optional<int64_t> offset = info_.Number(*member, "data_member_location");
    if (member->tag != "member" || !offset || type == nullptr) continue;
    const std::string_view name = info_.Text(*member, "name");
    const bool is_backward = std::ranges::any_of(
        kBackward, [name](std::string_view start) { return name.starts_with(start); });
    if (!link && !is_backward && type->tag == "pointer_type" && info_.TypeOf(*type) == target)
      link = offset;
    if (type->tag == "base_type" && Of(type) != nullptr)
      node.fields.push_back({std::string(name), *offset, Of(type)});
  }
  if (!link || node.fields.empty()) {
    const Shape* const item = Of(target);
    return item == nullptr ? nullptr : Keep({Kind::kPointer, sizeof(uintptr_t), item});
  }
  const bool has_one = node.fields.size() == 1;
  return Keep({.kind = Kind::kLinked,
               .size = sizeof(uintptr_t),
               .item = has_one ? node.fields[0].shape : Keep(node),
               .item_offset = has_one ? node.fields[0].offset : 0,
               .link_offset = *link});
}

const Shape* Shapes::OfArray(const Entry& type) {
  const Shape* shape = Of(info_.TypeOf(type));
  for (const Entry* range : std::views::reverse(type.children)) {
    if (shape == nullptr) break;
    const int64_t count = info_.Number(*range, "upper_bound").value_or(-1) + 1;
    shape = Keep({.kind = Kind::kArray,
                  .item = shape,
                  .count = info_.Number(*range, "count").value_or(count),
                  .last_index = Location::Parse(info_.Text(*range, "upper_bound"))});
  }
  return shape;
}

const Shape* Shapes::OfContainer(const Entry& type, Shape shape) {
  std::vector<const Shape*> arguments;
  for (const Entry* child : type.children) {
    if (child->tag == "template_type_param") arguments.push_back(Of(info_.TypeOf(*child)));
  }
  arguments.resize(2);
  shape.item = arguments[shape.kind == Kind::kMap ? 1 : 0];
  if (shape.kind == Kind::kMap) {
    const auto is_number = [](const Shape* each) {
      return each != nullptr && each->kind == Kind::kNumber;
    };
    if (!std::ranges::all_of(arguments, is_number)) return nullptr;
    shape.item_offset = 4 * kWordBytes + std::max(arguments[0]->size, shape.item->size);
  }
  return shape.item == nullptr ? nullptr : Keep(shape);
}

const Shape* Shapes::OfClass(const Entry& type) {
  const std::string_view name = info_.Text(type, "name");
  Shape shape = {Kind::kRecord, info_.Number(type, "byte_size").value_or(0)};
  const bool is_library = type.parent != nullptr && type.parent->tag == "namespace" &&
                          (info_.Text(*type.parent, "name") == "std" ||
                           info_.Text(*type.parent, "name").starts_with("__"));
  for (const auto& [prefix, kind] : kContainers) {
    if (!is_library || !name.starts_with(prefix) || name.starts_with("vector<bool")) continue;
    return OfContainer(type, {kind, shape.size});
  }
  for (const Entry* member : type.children) {
    const std::optional<int64_t> offset = info_.Number(*member, "data_member_location");
    if (member->tag != "member" || !offset) continue;
    if (const Shape* const part = Of(info_.TypeOf(*member)))
      shape.fields.push_back({std::string(info_.Text(*member, "name")), *offset, part});
  }
  if (shape.fields.empty()) return nullptr;
  if (!is_library || name.starts_with("pair<")) return Keep(shape);
  const bool wraps =
      name.starts_with("array<") || name.starts_with("queue<") || name.starts_with("stack<");
  return wraps ? shape.fields.front().shape : nullptr;
}

int64_t ValueReader::CountOf(const Shape& array) const {
  return array.last_index ? static_cast<int64_t>(array.last_index->In(frame_base)) + 1
                          : array.count;
}

int64_t ValueReader::SizeOf(const Shape& shape) const {
  return shape.kind == Kind::kArray ? CountOf(shape) * SizeOf(*shape.item) : shape.size;
}

template <typename Visit>
void ValueReader::ForEachNode(const Shape& shape, uintptr_t address, const Visit& visit) const {
  const Shape& item = *shape.item;
  if (shape.kind == Kind::kList) {
    for (uintptr_t node = Word(address); node != address && visit(item, node + 2 * kWordBytes);)
      node = Word(node);
  } else if (shape.kind == Kind::kMap) {
    const uintptr_t header = address + kWordBytes;
    for (uintptr_t node = Word(header, 2); node != header && visit(item, node + shape.item_offset);)
      node = NextInTree(node, header);
  } else {
    for (uintptr_t node = Word(address); node != 0 && visit(item, node + shape.item_offset);) {
      seen.insert(node);
      node = Word(node + shape.link_offset);
      if (node == Word(address)) break;
    }
  }
}

// `visit` takes an item's shape and address, and returns whether to go on.
template <typename Visit>
void ValueReader::ForEachItem(const Shape& shape, uintptr_t address, const Visit& visit) const {
  for (const Shape::Field& field : shape.fields) {
    if (field.shape->kind == Kind::kNumber && !visit(*field.shape, address + field.offset)) return;
  }
  if (shape.item == nullptr) return;
  const Shape& item = *shape.item;
  const int64_t size = SizeOf(item);
  const auto range = [&](uintptr_t first, uintptr_t end) {
    while (first + size <= end && visit(item, first)) first += size;
    return first + size > end;
  };
  if (shape.kind == Kind::kArray) {
    range(address, address + CountOf(shape) * size);
  } else if (shape.kind == Kind::kVector) {
    range(Word(address), Word(address, 1));
  } else if (shape.kind == Kind::kString) {
    range(Word(address), Word(address) + Word(address, 1));
  } else if (shape.kind == Kind::kList || shape.kind == Kind::kLinked || shape.kind == Kind::kMap) {
    ForEachNode(shape, address, visit);
  } else if (shape.kind == Kind::kDeque) {
    // Its words 2 to 5 are its start: an item, the two ends of that block, and the block's place in
    // a table. Words 6 to 9 are its end.
    const uintptr_t block_size = Word(address, 4) - Word(address, 3);
    uintptr_t first = Word(address, 2);
    for (uintptr_t block = Word(address, 5); block != Word(address, 9); first = Word(block)) {
      if (block_size == 0 || !range(first, Word(block) + block_size)) return;
      block += sizeof(block);
    }
    range(first, Word(address, 6));
  } else if (const auto block = heap.find(Word(address)); block != heap.end()) {
    range(block->first, block->first + block->second);
  }
}

bool ValueReader::Append(const Shape& shape, uintptr_t address, size_t depth) const {
  if (shape.kind == Kind::kNumber || depth == kMostItems.size()) {
    const int number = shape.kind == Kind::kNumber ? NumberAt(address, shape.size) : 0;
    std::array<char, 16> digits = {};
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
    return number != 0;
  }
  text += '[';
  const size_t start = text.size();
  size_t used = start;
  int room = kMostItems[depth];
  ForEachItem(shape, address, [&](const Shape& item, uintptr_t place) {
    if (Append(item, place, depth + 1)) used = text.size();
    text += ' ';
    return --room > 0;
  });
  text.resize(used);
  text += ']';
  return used > start;
}

}  // namespace blizzard::tracer
// NOLINTEND(misc-no-recursion, performance-no-int-to-ptr)
