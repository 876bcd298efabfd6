#ifndef BLIZZARD_CLIENT_REPORT_JSON_H_
#define BLIZZARD_CLIENT_REPORT_JSON_H_

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "blizzard/v1/case.pb.h"
#include "client/report/summary.h"

// The JSON that scripts depend on. docs/reports.md lists its keys.
namespace blizzard::client {

using Json = nlohmann::ordered_json;

Json ToJson(const v1::CaseResult& result);
Json ToJson(const Summary& summary);

// On one line, and safe to show on a terminal.
std::string Dump(const Json& json);

// Writes objects as they come: a line for each, or else a document of the list `key` and a
// summary. That comes last, so that the list need not be held until it is known.
class JsonList {
 public:
  JsonList(const std::string& key, bool document)
      : start_("{\"" + key + "\":["), document_(document) {}

  void Add(const Json& json, std::string& out);
  void Finish(const Json& summary, std::string& out) const;

 private:
  const std::string start_;
  const bool document_;
  bool started_ = false;
};

}  // namespace blizzard::client

#endif  // BLIZZARD_CLIENT_REPORT_JSON_H_
