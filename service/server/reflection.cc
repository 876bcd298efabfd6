#include "service/server/reflection.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <functional>
#include <map>
#include <string>

#include "grpc/health/v1/health.pb.h"
#include "grpc/reflection/v1/reflection.pb.h"
#include "grpc/reflection/v1alpha/reflection.pb.h"
#include "proto/support/status_macros.h"

namespace blizzard::service {
namespace {

using google::protobuf::FileDescriptor;
namespace current = grpc::reflection::v1;
namespace alpha = grpc::reflection::v1alpha;

// Taking the name from the schema also links that in.
template <typename Request>
std::string ServiceOf() {
  return std::string(Request::descriptor()->file()->service(0)->full_name());
}

void AddWithImports(const FileDescriptor* file, auto& answer) {
  std::vector<const FileDescriptor*> files = {file};
  for (size_t i = 0; i < files.size(); ++i) {
    google::protobuf::FileDescriptorProto proto;
    files[i]->CopyTo(&proto);
    answer.mutable_file_descriptor_response()->add_file_descriptor_proto(proto.SerializeAsString());
    for (int j = 0; j < files[i]->dependency_count(); ++j) {
      const FileDescriptor* const import = files[i]->dependency(j);
      if (std::ranges::count(files, import) == 0) files.push_back(import);
    }
  }
}

template <typename Question, typename Answer>
Answer Reflect(const std::vector<std::string>& services, const Question& question) {
  const auto& pool = *google::protobuf::DescriptorPool::generated_pool();
  const FileDescriptor* const file =
      question.has_file_by_filename()
          ? pool.FindFileByName(question.file_by_filename())
          : pool.FindFileContainingSymbol(question.file_containing_symbol());
  Answer answer;
  answer.set_valid_host(question.host());
  *answer.mutable_original_request() = question;
  if (file != nullptr) {
    AddWithImports(file, answer);
  } else if (question.has_list_services()) {
    for (const std::string& name : services) {
      answer.mutable_list_services_response()->add_service()->set_name(name);
    }
  } else if (pool.FindMessageTypeByName(question.all_extension_numbers_of_type()) != nullptr) {
    answer.mutable_all_extension_numbers_response()->set_base_type_name(
        question.all_extension_numbers_of_type());  // The schema has none.
  } else {
    answer.mutable_error_response()->set_error_code(static_cast<int>(absl::StatusCode::kNotFound));
    answer.mutable_error_response()->set_error_message("the schema has no such file or symbol");
  }
  return answer;
}

template <typename Question, typename Answer>
absl::Status ReflectAll(const std::vector<std::string>& services, Call& call) {
  for (Question question;;) {
    const absl::StatusOr<bool> read = call.Read(question);
    if (!read.ok() || !*read) return read.status();
    RETURN_IF_ERROR(call.Write(Reflect<Question, Answer>(services, question)));
  }
}

}  // namespace

void AddReflection(std::vector<Service>& services, int max_calls) {
  // The two versions are the same on the wire, and older tools ask only for the second.
  const std::map<std::string, absl::Status (*)(const std::vector<std::string>&, Call&)> versions = {
      {ServiceOf<current::ServerReflectionRequest>(),
       ReflectAll<current::ServerReflectionRequest, current::ServerReflectionResponse>},
      {ServiceOf<alpha::ServerReflectionRequest>(),
       ReflectAll<alpha::ServerReflectionRequest, alpha::ServerReflectionResponse>}};
  std::vector<std::string> names = {ServiceOf<grpc::health::v1::HealthCheckRequest>()};
  for (const auto& [name, reflect] : versions) names.push_back(name);
  for (const Service& service : services) names.push_back(service.name);
  for (const auto& [name, reflect] : versions) {
    services.push_back({.name = name,
                        .methods = {{"ServerReflectionInfo", std::bind_front(reflect, names)}},
                        .max_calls = max_calls,
                        .for_readers = {"ServerReflectionInfo"},
                        .for_workers = {"ServerReflectionInfo"}});
  }
}

}  // namespace blizzard::service
