#include "proto/rpc/process_setup.h"

#include <gtest/gtest.h>
#include <openssl/crypto.h>

#include <cstdlib>

namespace blizzard::service {
namespace {

bool OpenSslWorks() { return OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CRYPTO_STRINGS, nullptr) == 1; }

// Exit handlers run in reverse order, so this one sees what those of OpenSSL have left.
[[noreturn]] void UseOpenSslDuringExit() {
  if (std::atexit([] { std::_Exit(OpenSslWorks() ? 0 : 1); }) != 0) std::_Exit(2);
  SetUpProcess();
  if (!OpenSslWorks()) std::_Exit(3);
  std::exit(4);
}

TEST(SetUpProcessDeathTest, KeepsOpenSslForThreadsThatOutliveMain) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, where OpenSSL is still unused.
  EXPECT_EXIT(UseOpenSslDuringExit(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace blizzard::service
