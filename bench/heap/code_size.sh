# shellcheck shell=bash
# Sourced after tests/support/lib.sh.

# code_size OPTION...   Prints the bytes of code, constants and RAM that add_region, malloc, realloc and free link at -Os.
code_size() {
    arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -Os -ffunction-sections -fdata-sections "$@" -nostdlib -I"$DIST" \
        "$ROOT/bench/heap/shim.c" "$DIST/ramwright.c" -o size.elf \
        -Wl,--gc-sections,-e,rw_add_region,-u,rw_malloc,-u,rw_realloc,-u,rw_free,--defsym=memcpy=1,--defsym=memset=1
    arm-none-eabi-size -A size.elf | awk '{ size[$1] = $2 } END { print size[".text"], size[".rodata"], size[".bss"] }'
}
