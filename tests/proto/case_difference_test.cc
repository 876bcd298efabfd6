#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "proto/differences.h"
#include "tests/support/cases.h"

namespace blizzard {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Gives a field a value that is not its default.
void SetField(Message& message, const FieldDescriptor* field) {
  const google::protobuf::Reflection& access = *message.GetReflection();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      access.MutableMessage(&message, field);
      return;
    case FieldDescriptor::CPPTYPE_STRING:
      return field->is_repeated() ? access.AddString(&message, field, "x")
                                  : access.SetString(&message, field, "x");
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return access.SetDouble(&message, field, 7);
    case FieldDescriptor::CPPTYPE_INT64:
      return access.SetInt64(&message, field, 7);
    case FieldDescriptor::CPPTYPE_BOOL:
      return access.SetBool(&message, field, true);
    case FieldDescriptor::CPPTYPE_ENUM:
      return access.SetEnumValue(&message, field, 2);
    default:
      return access.SetInt32(&message, field, 7);
  }
}

// The fields of one part of a case that may change unnoticed.
template <typename Part>
std::vector<std::string> IgnoredFields(v1::Case stored, Part part) {
  std::vector<std::string> ignored;
  const google::protobuf::Descriptor& type = *part(stored)->GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    v1::Case sent = stored;
    SetField(*part(sent), type.field(i));
    if (CaseDifference(stored, sent).empty()) ignored.emplace_back(type.field(i)->name());
  }
  return ignored;
}

// A field that is added to the schema fails this until it is compared, or listed here.
TEST(CaseDifference, ComparesEveryFieldButThePaths) {
  // An empty comparison is the usual one.
  EXPECT_THAT(IgnoredFields({}, [](v1::Case& test) { return &test; }),
              testing::ElementsAre("source", "comparison"));
  EXPECT_THAT(IgnoredFields({}, std::mem_fn(&v1::Case::mutable_comparison)), testing::IsEmpty());
  for (const auto content : {&v1::Case::mutable_input_content, &v1::Case::mutable_answer_content})
    EXPECT_THAT(IgnoredFields({}, std::mem_fn(content)), testing::IsEmpty());
  for (const auto diagnostic : {&v1::Case::mutable_input_error, &v1::Case::mutable_answer_error,
                                &v1::Case::mutable_answer_warning}) {
    EXPECT_THAT(IgnoredFields({}, std::mem_fn(diagnostic)), testing::IsEmpty());
  }
  v1::Case test = test::SampleCase();
  EXPECT_THAT(IgnoredFields(test, std::mem_fn(&v1::Case::mutable_source)),
              testing::ElementsAre("file", "first_line", "answer_file"));
  for (const std::string& names_a_line : {"Title\n" + test.text(), std::string("5 3\n1 2")}) {
    test.set_text(names_a_line);
    EXPECT_THAT(IgnoredFields(test, std::mem_fn(&v1::Case::mutable_source)),
                testing::ElementsAre("file", "answer_file"));
  }
}

}  // namespace
}  // namespace blizzard
