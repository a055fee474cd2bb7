#!/usr/bin/env bash
# The heap beside its peers, in instructions a call. Figures are geometric means over the traces, but for "worst".
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../../tests/support/lib.sh"
# shellcheck source=bench/heap/meter.sh
. "$HERE/meter.sh"
# shellcheck source=bench/heap/code_size.sh
. "$HERE/code_size.sh"

# Reads the meter's rows, each with a first column of any kind, and prints one row of means.
summarise() {
    awk -F'\t' -v name="$1" '
        { dearest = $8 > $11 ? $8 : $11; if ($19 > dearest) dearest = $19; if (dearest > worst) worst = dearest
          n++; mean += log($5); most += log(dearest)
          if (NF > 13) { ratio += log($15); tight += log($16); snug += log(NF > 17 ? $18 : $5) } }
        END { printf "%-36s %7.1f %8.0f %6d", name, exp(mean / n), exp(most / n), worst
              if (ratio) printf " %9.3f %7.1f %7.1f", exp(ratio / n), exp(tight / n), exp(snug / n)
              print "" }'
}

# measure NAME [--least-ram] -- COMPILER_ARGUMENT...
measure() {
    local name=$1 options=()
    [ "$2" = -- ] || { options=("$2") && shift; }
    shift 2
    build_for_meter allocator "$@"
    printf '%s\n' "$HERE"/traces/*.trace | xargs -d '\n' -n 1 -P "$(nproc)" ./heapmeter "${options[@]}" allocator.elf |
        sed '/^trace/d; s/^/-\t/' | summarise "$name"
}

ours=("$HERE/shim.c" "$DIST/ramwright.c")
printf '%-36s %7s %8s %6s %9s %7s %7s\n' "Cortex-M4, -O2" roomy dearest worst RAM/peak tight snug
measure ramwright --least-ram -- "${ours[@]}"
measure "ramwright, RW_LISTS=0" --least-ram -- "${ours[@]}" -DRW_LISTS=0
measure "ramwright, -Os" --least-ram -- "${ours[@]}" -Os
measure "ramwright, -Os, RW_LISTS=0" -- "${ours[@]}" -Os -DRW_LISTS=0
measure newlib --least-ram -- "$HERE/libc_shim.c"
measure newlib-nano --least-ram -- "$HERE/libc_shim.c" --specs=nano.specs
echo 'SECTIONS { .text 0x8000 : { *(.text*) *(.rodata*) } .data : { *(.data*) } .bss : { *(.bss*) } }' >plain.ld
measure picolibc --least-ram -- "$HERE/libc_shim.c" --specs=picolibc.specs -Tplain.ld
for peer in esp-idf esp-tlsf tlsf o1heap zephyr heap_4 umm_malloc; do
    grep "^$peer"$'\t' "$HERE/peers.tsv" | summarise "$peer (quoted)"
done
tail -n +2 "$HERE/peers.tsv" | awk -F'\t' '
    function keep(best, value) { if (!($2 in best) || value < best[$2]) best[$2] = value }
    BEGIN { split("", mean); split("", ratio); split("", aligned) }
    { keep(mean, $5); keep(ratio, $15); if ($13 >= 8) keep(aligned, $15) }
    END { for (t in mean) { n++; m += log(mean[t]); r += log(ratio[t]); a += log(aligned[t]) }
          printf "%-36s %7.1f %25.3f (%.3f among those aligned to 8)\n", "best peer on each trace", exp(m / n), exp(r / n), exp(a / n) }'

printf '\nOther ways to ask\n'
measure "by handle, second region" -- "${ours[@]}" -DWAY=BY_HANDLE
measure "by a literal word, second region" -- "${ours[@]}" -DWAY=BY_STRING
measure "by a guarantee, second region" -- "${ours[@]}" -DWAY=BY_STRING '-DTAGS="dtcm!"'
measure rw_calloc -- "${ours[@]}" -DWAY=BY_CALLOC
measure "  newlib calloc" -- "$HERE/libc_shim.c" -DWAY=3
measure "rw_aligned_alloc, 32" -- "${ours[@]}" -DWAY=BY_ALIGNED
measure "  newlib memalign" -- "$HERE/libc_shim.c" -DWAY=4
measure "Cortex-M0" -- "${ours[@]}" -mcpu=cortex-m0
measure "  newlib" -- "$HERE/libc_shim.c" -mcpu=cortex-m0

printf '\nCode at -Os for add_region, malloc, realloc and free, without memcpy and memset\n'
# show_size NAME OPTION...
show_size() {
    code_size "${@:2}" | awk -v name="$1" '{ print name ": " $1 " bytes of code, " $2 " of constants, " $3 " of RAM" }'
}
show_size "by default"
show_size -O2 -O2
show_size RW_LISTS=0 -DRW_LISTS=0
show_size 'with rw_alloc("fast", n)' -DWAY=BY_STRING -Wl,-u,bench_alloc
show_size "with rw_alloc of any tags" -Wl,-u,rw_alloc

echo
"$HERE/avr.sh"
