#!/usr/bin/env bash
# Usage: suite.sh TARGET [OPTION...]   Runs the heap's tests on a PC (host, host32, threads) or on an emulator.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

target=$1
shift
files=(traffic calls diagnosis graceful tags)
options=(-O2)
case $target in
host*) CC=(gcc -g "-fsanitize=address,undefined" -fno-sanitize-recover=all) options=(-O1) files+=(host) LIBC=() ;;&
host32) CC+=(-m32) ;;
host) ;;
threads) CC=(gcc -g -fsanitize=thread) options=(-O1) files=(host) LIBC=() ;;
atmega328p) use_target "$target" && files=(avr) options=(-Os -DARENA_SIZE=100) ;;
atmega2560) use_target "$target" && files=(traffic calls diagnosis graceful shared avr) options=(-Os -DARENA_SIZE=3600 -DCALLS=1000) ;;
atmega-guard) use_target atmega2560 && files=(avr_guard) options=(-Os -DARENA_SIZE=100) ;;
unoptimised) use_target m4 && files=(calls diagnosis graceful tags) options=(-O0) ;;
xtensa) use_target xtensa ;;
m0) use_target m0 && files+=(interrupts shared) && options+=(-DARENA_SIZE=9000) ;;
*) use_target "$target" && files+=(interrupts shared) ;;
esac
options+=("$@" -DRW_CHECK_INVARIANTS -ffunction-sections -fdata-sections -I"$DIST" -I"$ROOT/tests")

headers=()
[[ ${LIBC[0]:-} != --specs* ]] || headers=("${LIBC[0]}")
"${CC[@]}" -std=c11 "${options[@]}" "${STRICT[@]}" "${headers[@]}" -c "$DIST/ramwright.c"
"${CC[@]}" "${options[@]}" "${headers[@]}" -c "$HERE/harness.c"
for file in "${files[@]}"; do
    echo "$file.c"
    "${CC[@]}" "${options[@]}" -Wl,--gc-sections "$HERE/$file.c" harness.o ramwright.o "${LIBC[@]}" -o test.elf
    case $target in
    host* | threads) ASAN_OPTIONS=detect_leaks=0 setarch -R ./test.elf ;;
    atmega*) emulate "$MACHINE" test.elf ;;
    *) emulate "$MACHINE" test.elf -icount 4 ;;
    esac | tee out
    expect_text out "tests ran"
done
