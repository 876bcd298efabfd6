#include "service/files/yaml_size.h"

#include <absl/strings/match.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <sstream>
#include <utility>
#include <vector>

namespace blizzard::service {
namespace {

// What all aliases may stand for together, counting one for each node and each byte of text.
constexpr size_t kMaxAliased = 100'000;

class SizeCheck final : public YAML::EventHandler {
 public:
  // yaml-cpp 0.7 finds an empty document at a stray comma, again and again.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos)
      throw YAML::ParserException(mark, "there is a stray character, such as a comma");
  }
  void OnDocumentEnd() override { sizes_.clear(); }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto known = sizes_.find(anchor);
    if (known == sizes_.end()) throw YAML::RepresentationException(mark, "a value holds itself");
    total_ += known->second;
    aliased_ += known->second;
    if (aliased_ > kMaxAliased)
      throw YAML::RepresentationException(mark, "its aliases stand for too much; write it out");
  }

  void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t anchor) override { Add(anchor, 0); }
  void OnScalar(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    Add(anchor, value.size());
  }
  void OnSequenceStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/,
                       YAML::anchor_t anchor, YAML::EmitterStyle::value /*style*/) override {
    Open(anchor);
  }
  void OnMapStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(anchor);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  void Add(YAML::anchor_t anchor, size_t bytes) {
    Open(anchor);
    total_ += bytes;
    Close();
  }

  void Open(YAML::anchor_t anchor) { open_.emplace_back(anchor, total_++); }

  void Close() {
    sizes_[open_.back().first] = total_ - open_.back().second;
    open_.pop_back();
  }

  int document_start_ = -1;
  size_t total_ = 0;
  size_t aliased_ = 0;
  std::vector<std::pair<YAML::anchor_t, size_t>> open_;  // With the total before each.
  std::map<YAML::anchor_t, size_t> sizes_;
};

}  // namespace

void CheckYamlSize(const std::string& text) {
  // yaml-cpp takes some hundreds of bytes for each value, and reads far ahead of its events.
  constexpr int kMaxValues = 500'000;
  const auto starts_value = [](char c) { return absl::StrContains("\n,[{", c); };
  if (std::ranges::count_if(text, starts_value) > kMaxValues)
    throw YAML::RepresentationException(YAML::Mark(), "it has over 500,000 lines and values");
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  SizeCheck check;
  while (parser.HandleNextDocument(check)) {
  }
}

}  // namespace blizzard::service
