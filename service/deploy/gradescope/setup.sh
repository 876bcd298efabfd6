#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
[[ -d blizzard ]] || cd source  # A copy in /autograder lies beside the unpacked zip.

# Unpacking a zip may lose the files' modes.
chmod -R u+x blizzard/bin blizzard/lib

# Missing or invalid tests fail the build, where the staff see it, and not a student's hand-in.
if [[ ! -d tests ]]; then
  echo "setup.sh: the zip has no tests folder; add yours with: zip -r autograder.zip tests" >&2
  exit 2
fi
blizzard/bin/blizzard judge tests

# C, C++, Python, Java and JavaScript. Add the packages of any other language here.
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
  g++ python3 default-jdk-headless nodejs

# Ubuntu 22.04's Node.js is too old for today's JavaScript. The build fails if this one is too.
is_recent() { "$1" -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)'; }
if ! is_recent node; then
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates curl
  release=${NODEJS_ORG_MIRROR:-https://nodejs.org/dist}/latest-v22.x
  listed=$(curl -fsSL "$release/SHASUMS256.txt" | grep 'linux-x64\.tar\.gz$')
  curl -fsSLO "$release/${listed##* }"
  sha256sum --check <<<"$listed"
  mkdir -p ../node
  tar -xzf "${listed##* }" -C ../node --strip-components 1 --no-same-owner
  rm "${listed##* }"
  is_recent ../node/bin/node
fi
