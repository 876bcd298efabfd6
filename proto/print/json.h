#ifndef BLIZZARD_PROTO_PRINT_JSON_H_
#define BLIZZARD_PROTO_PRINT_JSON_H_

#include <nlohmann/json.hpp>
#include <string>

#include "blizzard/v1/diagnosis.pb.h"
#include "blizzard/v1/grading_service.pb.h"
#include "proto/print/summary.h"

// The JSON that scripts depend on. docs/reports.md lists its keys.
namespace blizzard {

using Json = nlohmann::ordered_json;

Json ToJson(const Summary& summary);

// An object with `mistakes`, `together` and `setup`.
Json ToJson(const v1::Diagnosis& diagnosis);

// A whole number is written without a fraction.
Json PointsJson(double points);
Json GroupsJson(const v1::Submission& marks);

// On one line, and safe to show on a terminal.
std::string Dump(const Json& json);

// Writes objects as they arrive: one on each line, or else as the list `key` in a document. The
// document's other keys come after the list, so that the list need not be held in memory.
class JsonList {
 public:
  JsonList(const std::string& key, bool document)
      : start_("{\"" + key + "\":["), document_(document) {}

  void Add(const Json& json, std::string& out);

  // `rest` is an object of the document's other keys.
  void Finish(const Json& rest, std::string& out) const;

 private:
  const std::string start_;
  const bool document_;
  bool started_ = false;
};

}  // namespace blizzard

#endif  // BLIZZARD_PROTO_PRINT_JSON_H_
