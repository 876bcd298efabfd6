#include "service/input/json_tests.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "blizzard/codes.h"
#include "blizzard/diagnostic.h"
#include "engine/text/utf8.h"

namespace blizzard::service {
namespace {

using TestsJson = nlohmann::json;

std::vector<JsonTest> Failed(const TextFile& file, Diagnostic error) {
  std::vector<JsonTest> tests;
  tests.push_back({std::make_unique<TextFile>(file.name(), std::move(error))});
  return tests;
}

Checked<TestsJson> Parse(const std::string& text) {
  // Small values could fill memory. A parser callback could count them, but makes parsing
  // quadratic.
  constexpr int kMaxValues = 1'000'000;
  if (std::ranges::count_if(text, [](char c) { return c == '[' || c == '{' || c == ','; }) >
      kMaxValues) {
    return Diagnostic{.code = codes::kTooLarge,
                      .message = "a JSON file is over the limit of a million values"};
  }
  try {
    return TestsJson::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const TestsJson::parse_error& error) {
    const size_t stop = std::min(error.byte - 1, text.size());
    return Diagnostic{.code = codes::kBadJson,
                      .message = stop == text.size()
                                     ? "the JSON is cut short"
                                     : "the JSON is not valid at " + Quoted(text.substr(stop, 20)),
                      .line = 1 + std::count(text.data(), text.data() + stop, '\n')};
  } catch (const TestsJson::out_of_range&) {
    return Diagnostic{.code = codes::kBadJson, .message = "a number in the JSON is too large"};
  }
}

// Null if the test has no such text.
std::unique_ptr<TextFile> Field(const TestsJson& test, const char* key, const std::string& name) {
  const auto value = test.find(key);
  if (value == test.end() || value->is_null()) return nullptr;
  if (!value->is_string() && !value->is_number()) {
    return std::make_unique<TextFile>(
        name, Diagnostic{.code = codes::kBadJson, .message = "it must be a string"});
  }
  std::string text = value->is_string() ? value->get<std::string>() : value->dump();
  if (absl::StripAsciiWhitespace(text).empty()) return nullptr;
  return std::make_unique<TextFile>(name, std::move(text));
}

// The list of tests, or null. A list under any key but "tests" must also have an input that starts
// with a number.
const TestsJson* ListOfTests(const TestsJson& json) {
  const auto has_input = [](const TestsJson& test) { return test.contains("input"); };
  const auto has_numbers = [](const TestsJson& test) {
    const auto input = test.find("input");
    if (input == test.end() || !input->is_string()) return false;
    const auto text = absl::StripLeadingAsciiWhitespace(input->get_ref<const std::string&>());
    return !text.empty() && absl::ascii_isdigit(text.front());
  };
  if (json.is_array()) return std::ranges::any_of(json, has_numbers) ? &json : nullptr;
  for (const std::string key : {"tests", "testcases", "testCases", "test_cases"}) {
    const auto list = json.find(key);
    if (list == json.end() || !list->is_array()) continue;
    if (std::ranges::any_of(*list, key == "tests" ? +has_input : +has_numbers)) return &*list;
  }
  return nullptr;
}

const char* AnswerKey(const TestsJson& test) {
  for (const char* key : {"expected_output", "expectedOutput", "expected", "answer"}) {
    if (test.contains(key)) return key;
  }
  return "output";
}

}  // namespace

std::vector<JsonTest> ReadJsonTests(TextFile& file) {
  const std::string text = file.ReadAtLeast(kMaxJsonBytes);
  if (const auto& error = file.error()) return Failed(file, *error);
  if (text.find("\"input\"") == std::string::npos) return {};
  const bool says_tests = text.find("\"test") != std::string::npos;
  if (text.size() > kMaxJsonBytes) {
    return Failed(file, {.code = codes::kTooLarge,
                         .message = absl::StrCat("a JSON file is over the limit of ",
                                                 kMaxJsonBytes >> 20, " MiB")});
  }
  const Checked<TestsJson> json = Parse(text);
  if (!json.ok() && (says_tests || json.error().code == codes::kTooLarge))
    return Failed(file, json.error());
  const TestsJson* const list = json.ok() ? ListOfTests(*json) : nullptr;
  if (list == nullptr) return {};
  if (constexpr size_t kMaxTests = 50'000; list->size() > kMaxTests)
    return Failed(file, {.code = codes::kTooLarge,
                         .message = "a JSON file is over the limit of 50,000 tests"});

  std::vector<JsonTest> tests;
  for (const TestsJson& test : *list) {
    const auto name = [&](const char* key) {
      return absl::StrCat(file.name(), " (", key, " ", tests.size() + 1, ")");
    };
    JsonTest read = {Field(test, "input", name("input")),
                     Field(test, AnswerKey(test), name("output"))};
    if (read.input == nullptr) {
      read.input = std::make_unique<TextFile>(name("input"), std::string());
    }
    tests.push_back(std::move(read));
  }
  return tests;
}

}  // namespace blizzard::service
