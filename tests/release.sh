# shellcheck shell=bash
# `./dev test --release`: all that CI leaves out. ./dev reads this file, and lends it its functions.

# Each has a function below, named part_NAME.
release_parts=(languages mix marks replicas workers old-release soak fuzz conda deploy)

# run_pytest PATH [ARGUMENT...]: the tests may import tests/e2e's helpers, and get its rule on skips.
run_pytest() {
  PYTHONPATH=$root/tests/e2e /usr/bin/python3 -B -m pytest -v -p no:cacheprovider -p parts \
    "$root/tests/$1" "${@:2}"
}

# run_gtest SUITE FILTER. GoogleTest itself passes when its tests skip, or when none matches.
run_gtest() {
  configure build -DBLIZZARD_TESTS=ON
  compile build "$1_tests"
  /usr/bin/python3 -B "$root/tests/e2e/postgres.py" "$root/build/bin/$1_tests" "--gtest_filter=$2" |
    awk '{ print } /PASSED.* [1-9]/ { ran = 1 } /SKIPPED/ { skipped = 1 } END { exit !ran || skipped }'
}

# conda_prefix FOLDER PACKAGE...
conda_prefix() {
  [[ ! -e $1/complete ]] || return 0
  command -v micromamba >/dev/null || { say "this part needs micromamba on the PATH"; exit 2; }
  micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"
  touch "$1/complete"
}

# Debian 12's Kotlin and Java are too old, and its Go is from before builds compiled the library.
part_languages() {
  local prefix=$root/build-languages
  install rustc
  conda_prefix "$prefix" go-nocgo kotlin 'openjdk>=25'
  build_programs blizzard
  PATH=$prefix/bin:$PATH BLIZZARD_TEST_ALL=languages \
    run_pytest e2e/test_languages.py -m rare_language "$@"
}

part_mix() { BLIZZARD_TEST_CASES=10000000 run_gtest engine '*Mix*'; }

part_marks() { BLIZZARD_TEST_SEEDS=200 run_gtest threaded '*MarksModelTest*'; }

part_replicas() {
  configure build -DBLIZZARD_TESTS=ON
  compile build benchmarks
  BLIZZARD_TEST_CASES=50000 run_pytest e2e/test_replicas.py "$@"
}

part_workers() {
  build_programs "${programs[@]}"
  BLIZZARD_TEST_STUDENTS=300 run_pytest e2e/test_worker.py "$@"
}

part_old_release() {
  build_programs "${programs[@]}"
  run_pytest old_release "$@"
}

part_soak() { soak "$@"; }

part_fuzz() { fuzz "${@:-30}"; }

# Those three libraries bring conda's libstdc++, OpenSSL and zlib. Everything else stays Debian's.
part_conda() {
  local prefix=$root/build-conda/prefix
  conda_prefix "$prefix" libgrpc libprotobuf libabseil
  configure build-conda -DBLIZZARD_TESTS=ON -DBLIZZARD_WERROR=ON "-DCMAKE_PREFIX_PATH=$prefix" \
    "-DCMAKE_EXE_LINKER_FLAGS=-L$prefix/lib -Wl,-rpath,$prefix/lib"
  compile build-conda all_tests
  # The packages are made of Debian's libraries only.
  run_ctest build-conda --exclude-regex 'e2e_(install|recipes)' "$@"
}

part_deploy() {
  ((EUID == 0)) || { say "this part needs root, for debootstrap and for mounts"; exit 2; }
  install debootstrap debian-archive-keyring e2fsprogs iproute2 lintian qemu-system-x86
  conda_prefix "$root/build-deploy/node" 'nodejs>=22'  # It stands in for the one from nodejs.org.
  package
  run_pytest deploy "$@"
}

# Each part gets a process of its own, since bash ignores `set -e` in a function whose result is tested.
run_all_parts() {
  local part result start summary=() failed=0
  for part in "${release_parts[@]}"; do
    say "the part $part"
    result=passed start=$SECONDS
    "$root/dev" test --release "$part" || result=FAILED failed=1
    summary+=("$part" "$result" $((SECONDS - start)))
  done
  echo
  printf '%-12s %s %5d s\n' "${summary[@]}"
  return "$failed"
}

# test_release [PART [ARGUMENT...]]
test_release() {
  if (($# == 0)); then
    run_all_parts
    return
  fi
  local part=part_${1//-/_}
  declare -F "$part" >/dev/null || { say "the parts are: ${release_parts[*]}"; exit 2; }
  install "${build_packages[@]}" "${test_packages[@]}" "${large_test_packages[@]}"
  export BLIZZARD_TEST_ALL=1
  "$part" "${@:2}"
}
