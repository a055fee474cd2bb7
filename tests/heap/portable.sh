#!/usr/bin/env bash
# The single file compiles with no option for every target, needs only memcpy and memset, and refuses a useless lock.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

for compiler in "arm-none-eabi-gcc -mcpu=cortex-m55" "arm-none-eabi-gcc -mcpu=cortex-m23 -std=gnu99" \
    "xtensa-lx106-elf-gcc -ffreestanding" \
    "riscv64-unknown-elf-gcc -ffreestanding" "avr-gcc -mmcu=attiny85" "clang" \
    "clang --target=arm-none-eabi -mcpu=cortex-m4 -ffreestanding" "clang --target=riscv32 -ffreestanding"; do
    $compiler "${STRICT[@]}" -c "$DIST/ramwright.c" || fail "$compiler"
done
echo '#include "ramwright.h"' | g++ -std=c++11 -pedantic "${STRICT[@]}" -I"$DIST" -x c++ -fsyntax-only -
# Mbed and avr-g++ 5 still compile as C++98.
echo '#include "ramwright.h"' | arm-none-eabi-g++ -std=gnu++98 -O2 "${STRICT[@]}" -I"$DIST" -x c++ -fsyntax-only -

# It exports only names that the header has.
for compiler in "arm-none-eabi-gcc -mcpu=cortex-m7" "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -ffreestanding" \
    "avr-gcc -mmcu=atmega328p"; do
    $compiler -Og "${STRICT[@]}" -c "$DIST/ramwright.c"
    nm -g --defined-only ramwright.o | awk '$2 != "V" && $2 != "W" {print $3}' >>exported
done
expect_equal "$(grep -vxFf <(grep -o 'rw_\w*' "$DIST/ramwright.h") exported | sort -u | xargs)" "" \
    "what is exported and not declared"

arm-none-eabi-gcc -mcpu=cortex-m0 -Os -ffunction-sections -fdata-sections -c "$DIST/ramwright.c"
arm-none-eabi-ld -r --gc-sections -u rw_add_region -u rw_malloc -u rw_realloc -u rw_free -u rw_alloc -u rw_aligned_alloc \
    -u rw_stats_at -u rw_check_heap -u rw_owner_named ramwright.o -o used.o
expect_equal "$(arm-none-eabi-objdump -r used.o | grep -owFf <(arm-none-eabi-nm -u used.o | awk '$1 == "U" {print $2}') | sort -u | xargs)" \
    "memcpy memset" "what the heap needs"

# A debug build's tasks have no more stack than a release's.
arm-none-eabi-gcc -mcpu=cortex-m4 -O0 -Werror=stack-usage=200 -c "$DIST/ramwright.c" -o unoptimised.o

expect_status 1 arm-none-eabi-gcc -mcpu=cortex-m0 -DRW_LOCK_BASEPRI=64 -fsyntax-only "$DIST/ramwright.c"
expect_text err "has no BASEPRI"

# A program that asks only with plain words links no parser, and one that asks for a guarantee does.
for tags in fast:0 dma:1; do
    printf '#include "ramwright.h"\nvoid *ask(size_t size) { return rw_alloc("%s", size); }\n' "${tags%:*}" >ask.c
    arm-none-eabi-gcc -mcpu=cortex-m0 -Os "${STRICT[@]}" -pedantic -I"$DIST" -c ask.c
    arm-none-eabi-ld -r --gc-sections -u ask -u rw_add_region -u rw_free ask.o ramwright.o -o used.o
    expect_equal "$(arm-none-eabi-nm used.o | grep -c ' rw_tags_match')" "${tags#*:}" "the parsers linked for ${tags%:*}"
done
