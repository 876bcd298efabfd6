#ifndef BLIZZARD_SERVICE_RPC_CALL_H_
#define BLIZZARD_SERVICE_RPC_CALL_H_

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/time/time.h>
#include <google/protobuf/arena.h>
#include <google/protobuf/message.h>

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "proto/support/status_macros.h"

// What a service needs from the transport. Host implements it with gRPC, whose
// headers are slow to compile and so stay out of the services.
namespace blizzard::service {

// Who every caller is on a server without tokens.
inline constexpr const char* kDefaultOwner = "default";

enum class Role : uint8_t { kOwner, kAssistant, kReader, kWorker, kStudent };

// Whom a token stands for.
struct Caller {
  std::string owner;
  Role role = Role::kOwner;

  // A student's link also has these. One for a whole course has only `student`.
  std::string assignment_id;
  std::string student;
  std::string site;
  std::string site_id;
  int64_t assignment_key = 0;  // Tells its assignment from a later one with the same id.

  std::string person;  // The member of staff who holds the token, if its line names one.

  // Whose share of the limits its calls count against. Each student has their own.
  std::string account() const { return role == Role::kStudent ? owner + ' ' + student : owner; }

  bool operator==(const Caller&) const = default;
};

// One RPC, of any shape, in the hands of one thread. It counts as working from each Read until its
// next Read or Write, and otherwise as idle. An idle call may be cancelled to make room.
//
// Reading or writing another type of message than the schema gives the method ends the call with
// INTERNAL, whatever the handler returns.
class Call {
 public:
  virtual ~Call() = default;

  // Waits for the next request. False at the end of the caller's stream;
  // INVALID_ARGUMENT if the message does not parse or has too many entries.
  virtual absl::StatusOr<bool> Read(google::protobuf::Message& request) = 0;

  // Waits for room and sends a reply. CANCELLED if the caller is gone.
  virtual absl::Status Write(const google::protobuf::Message& reply) = 0;

  // Sends the final reply, if it is small in one packet with the status.
  virtual void WriteLast(const google::protobuf::Message& reply) = 0;

  // Counts this call among those that wait, which have a limit of their own so that
  // they cannot lock out the calls that they wait for. RESOURCE_EXHAUSTED past it.
  virtual absl::Status StartWaiting() = 0;

  virtual const Caller& caller() const = 0;

  // UNAUTHENTICATED if the caller's token has been withdrawn since the call began.
  virtual absl::Status CheckStillAllowed() const = 0;

  // When the last byte of the request that was read last reached the server.
  virtual absl::Time arrived() const = 0;

  // The name of the caller's token.
  const std::string& owner() const { return caller().owner; }

  // Whether the caller has cancelled, gone away or run out of time.
  virtual bool cancelled() const = 0;

  // Whether the server is stopping. A call that only waits should end now.
  virtual bool draining() const = 0;
};

// Runs on a thread of its own, and may block.
using Handler = std::function<absl::Status(Call&)>;

struct Service {
  std::string name;  // As in the schema: "blizzard.v1.JudgeService".
  std::map<std::string, Handler> methods;
  int max_calls;  // Working at once, and as many waiting. More get RESOURCE_EXHAUSTED.

  // The methods that these roles may call. An owner may call any.
  std::set<std::string> for_readers;
  std::set<std::string> for_workers;

  std::set<std::string> not_for_assistants;  // They may call all the others.

  // A student's link reaches only these, which stand in for the methods of the same names.
  std::map<std::string, Handler> for_students;
};

// The handler of a method that takes one request, and writes its own replies.
template <typename Request>
Handler OneRequest(std::function<absl::Status(Call&, const Request&)> method) {
  return [method = std::move(method)](Call& call) {
    google::protobuf::Arena arena;
    Request& request = *Request::default_instance().New(&arena);
    ASSIGN_OR_RETURN(const bool read, call.Read(request));
    return read ? method(call, request) : absl::InvalidArgumentError("the call has no request");
  };
}

// The handler of a method with one request and one reply.
template <typename Request, typename Reply>
Handler Unary(std::function<absl::StatusOr<Reply>(Call&, const Request&)> method) {
  return OneRequest<Request>([method = std::move(method)](Call& call, const Request& request) {
    const absl::StatusOr<Reply> reply = method(call, request);
    if (reply.ok()) call.WriteLast(*reply);
    return reply.status();
  });
}

}  // namespace blizzard::service

#endif  // BLIZZARD_SERVICE_RPC_CALL_H_
