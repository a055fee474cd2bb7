#!/usr/bin/env bash
# The first screen, where regions come from, and the drill-down.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=tests/report/build.sh
. "$HERE/build.sh"
use_target m4

build app
report_json app.elf
expect_json out '.format == 1 and [.regions[].name] == ["FLASH", "RAM", "CCMRAM"]'
expect_json out '.regions[1] | .origin == 536870912 and .length == 65536 and .used == 8240 and .free == 57296'
expect_json out '.regions[1].contents == {code: 0, constants: 0, data: 400, zero: 6304, heap: 512, stack: 1024, padding: 0}'
expect_json out '.regions[0].contents | .data == 400 and .constants == 800 and .code > 0'
expect_json out '.totals | .globals == 6704 and .room == 58832 and .ram == 8240 and .ram_length == 131072'
expect_json out '.largest[0] | .name == "samples" and .size == 4000 and .region == "RAM"'
expect_status 0 ramwright report app.elf
expect_text out "Global variables: 6,704 bytes (400 initialised, 6,304 zero)"
expect_text out "Room for heap and stack: 58,832 bytes in RAM"
expect_no_text out $'\033'
script -qec "ramwright report app.elf" /dev/null >out
expect_text out $'\033['
NO_COLOR=1 script -qec "ramwright report app.elf" /dev/null >out
expect_no_text out $'\033'

# Every grouping adds up to the same totals, at every level.
for group in region section kind symbol file directory object library; do
    report_json app.elf --by "$group,symbol" --top 2
    expect_json out '([.breakdown[].ram] | add) == .totals.ram and ([.breakdown[].flash] | add) == .totals.flash'
    expect_json out 'all(.breakdown[] | select(.children); .ram == ([.children[].ram] | add))'
done
row() { expect_json out ".breakdown[] | select(.name == \"$1\") | .ram == $2"; }
report_json app.elf --by file
row src/main.c 6448
row src/dsp/filter.c 256
report_json app.elf --by directory
row src/dsp 256
report_json app.elf --by library
row libdsp.a 256
report_json app.elf --only file=filter.c --only region=ram
expect_json out '.breakdown == [{name: "taps", ram: 256, flash: 0}]'
expect_status 2 ramwright report app.elf --by flie
expect_text err "did you mean 'file'"

# The same from a map alone, and from link-time optimisation, which makes up its own units.
mkdir alone
cp app.map alone/only.map
report_json alone/only.map --by symbol
row samples 4000
row taps 256
expect_json out '.regions[1].contents | .heap == 512 and .stack == 1024 and .zero == 6304'
build lto -flto -Wl,-u,main
report_json lto.elf --by file
row src/main.c 6448

# Regions without a map: unknown, then from a script, a chip and a map of another name.
mkdir bare
cp app.elf bare/
report_json bare/app.elf
expect_json out '[.regions[] | [.origin, .length, .ram]] == [[134217728, null, false], [536870912, null, true]]'
expect_text out "sizes of the regions are unknown"
report_json bare/app.elf --script "$HERE/firmware.ld"
expect_json out '.regions[1] | .name == "RAM" and .used == 8240'
report_json bare/app.elf --chip stm32h743
expect_json out '.regions[] | select(.origin == 536870912) | .used == 8240 and .length == 131072'
cp app.map bare/output.map
report_json bare/app.elf
expect_json out '.regions[1].name == "RAM"'
report_json "$HERE/firmware.ld"
expect_json out '[.regions[] | .length, .used] == [131072, 0, 65536, 0, 65536, 0]'

# A map from an earlier build gives no inputs, and a stripped file no names.
build other -DSAMPLES=8
report_json app.elf --map other.map --by library
expect_text out "from another link"
expect_json out '.regions[1].used == 8240 and all(.breakdown[]; .name != "libdsp.a")'
arm-none-eabi-strip -o stripped.elf app.elf
report_json stripped.elf --map app.map
expect_json out '.regions[1].used == 8240 and .largest == []'

# A pinned stack makes ld say that RAM is full.
sed 's/\._user_heap_stack .*>RAM/.stack ORIGIN(RAM) + LENGTH(RAM) - 1024 : { . += 1024; } >RAM/' "$HERE/firmware.ld" >pinned.ld
SCRIPT=pinned.ld build pinned
report_json pinned.elf
expect_json out '.regions[1] | .used == 65536 and .occupied == 7728 and .free == 57808'
expect_text out "57,808 of them are a free gap, mostly before .stack"

# One RAM at two addresses, as ESP-IDF lays it out, counts once.
cat >aliased.ld <<'END'
MEMORY { iram0_0_seg (rx) : ORIGIN = 0x40380000, LENGTH = 64K  dram0_0_seg (rw) : ORIGIN = 0x3FC80000, LENGTH = 64K }
SECTIONS {
    .iram0.text : { *(.text*) . = 4096; } >iram0_0_seg
    .dram0.dummy (NOLOAD) : { . += 4096; } >dram0_0_seg
    .dram0.data : { *(.data* .rodata*) } >dram0_0_seg
    .dram0.bss : { *(.bss*) } >dram0_0_seg
}
END
SCRIPT=aliased.ld build aliased
report_json aliased.elf
expect_json out '.regions[1] | .used == 11600 and .occupied == 7504 and .shared == 4096'
expect_json out '.regions[0].free == .regions[1].free and .totals.ram == 11600 and .totals.ram_length == 65536'

# Names are demangled, and stay text.
build names "$HERE/names.s"
arm-none-eabi-objcopy --redefine-sym $'history=\033[2Jhistory' names.elf
expect_status 0 ramwright report names.elf --by symbol
expect_text out "audio::Mixer::buffer"
expect_text out "game::world::TILES"
expect_text out "dsp::Ring<int, 4>::storage"
expect_text out "printf"
expect_no_text out "iprintf"
expect_no_text out $'\033'
expect_status 0 ramwright report names.elf --by symbol --markdown
expect_no_text out "<img"
expect_no_text out "a|b"
expect_no_text out "[link]"

# Budgets, by flag and in the description.
expect_status 0 ramwright report app.elf --budget RAM=8240 --budget flash=2%
expect_status 1 ramwright report app.elf --budget ram=8K
expect_text out "over by 48"
expect_status 2 ramwright report app.elf --budget RAN=8K
expect_text err "did you mean 'RAM'"
rm bare/output.map
expect_status 2 ramwright report bare/app.elf --budget ram=50%
printf 'chip: stm32f746\nbudgets: {dtcm: 12%%}\n' >board.yaml
expect_status 1 ramwright report app.elf --board board.yaml
expect_status 0 ramwright report app.elf --board board.yaml --budget dtcm=13%
