#!/usr/bin/env bash
# At -Os on a Cortex-M4, the heap's code stays under the sizes that the manual promises for GCC 12, and near them for
# any other GCC.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=bench/heap/code_size.sh
. "$ROOT/bench/heap/code_size.sh"

percent=105
[[ $(arm-none-eabi-gcc -dumpversion) != 12.* ]] || percent=100

# expect_code_under BYTES OPTION...
expect_code_under() {
    local code
    read -r code _ < <(code_size "${@:2}")
    [ $((code * 100)) -le $(($1 * percent)) ] || fail "$code bytes of code with '${*:2}', and the most is $1"
}

expect_code_under 2800
expect_code_under 3600 -DWAY=BY_STRING -Wl,-u,bench_alloc
