#include "service/worker/run_slots.h"

#include <algorithm>
#include <chrono>

namespace blizzard::service {

RunSlots::Client::Client(RunSlots& slots) : slots_(slots) {
  const std::lock_guard lock(slots_.mutex_);
  slots_.clients_.push_front(this);
}

RunSlots::Client::~Client() {
  const std::lock_guard lock(slots_.mutex_);
  slots_.clients_.remove(this);
  slots_.changed_.notify_all();
}

bool RunSlots::Client::ForEach(int count, const std::function<void(int)>& work,
                               const std::function<bool()>& cancelled) {
  constexpr std::chrono::milliseconds kPoll(5);
  if (cancelled()) return false;
  Items items = {count, work};
  std::unique_lock lock(slots_.mutex_);
  calls_.push_back(&items);
  slots_.changed_.notify_all();
  bool completed = true;
  const auto done = [&] { return items.next == count && items.running == 0; };
  while (!item_ended_.wait_for(lock, kPoll, done)) {
    lock.unlock();
    completed = completed && !cancelled();
    lock.lock();
    if (!completed) items.next = count;
  }
  std::erase(calls_, &items);
  return completed;
}

RunSlots::RunSlots(int count) : count_(count) {
  for (int i = 0; i < count; ++i) threads_.emplace_back([this] { Serve(); });
}

RunSlots::~RunSlots() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  changed_.notify_all();
}

std::pair<RunSlots::Client*, RunSlots::Client::Items*> RunSlots::Next() {
  int spare = count_;
  for (const Client* client : clients_) spare -= std::max(client->running_, 1);
  std::pair<Client*, Client::Items*> next;
  for (Client* client : clients_) {
    if (client->running_ > 0 && spare <= 0) continue;
    if (next.first != nullptr && next.first->running_ <= client->running_) continue;
    for (Client::Items* items : client->calls_) {
      if (items->next < items->count) next = {client, items};
    }
  }
  return next;
}

void RunSlots::Serve() {
  for (std::unique_lock lock(mutex_); !stopping_;) {
    const auto [client, items] = Next();
    if (client == nullptr) {
      changed_.wait(lock);
      continue;
    }
    clients_.splice(clients_.end(), clients_, std::ranges::find(clients_, client));
    const int item = items->next++;
    ++items->running;
    ++client->running_;
    lock.unlock();
    items->work(item);
    lock.lock();
    --client->running_;
    if (--items->running == 0) client->item_ended_.notify_all();
  }
}

}  // namespace blizzard::service
