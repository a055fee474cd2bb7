#!/usr/bin/env bash
# `ramwright replay` as a user meets it: a recorded trace, tags, a size to try, the page, and bad input.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

use_target m4
"${CC[@]}" -O1 -I"$DIST" "${LIBC[@]}" "$HERE/recorder.c" "$DIST/ramwright.c" -o recorder.elf
emulate "$MACHINE" recorder.elf >recorded.trace
expect_status 0 ramwright replay recorded.trace --json --html page.html
expect_json out '.calls == 80 and .peak == 3520 and [.tags[] | [.tag, .peak]] == [["default", 3020], ["fast", 500]]'
expect_json out '[., .tags[]] | all(.peak_with_headers < .least_size and .least_size <= .safe_size and .least_size < .peak + 1000)'
expect_text page.html '"largest_free"'

# A realloc that moved its block is one call again, though others come between its lines; other comments say nothing.
printf '%s\n' 'a 1 1000' 'a 2 8' 'r 1 1500' 'a 3 8' 'f 1' 'a 1 9' 'a 4 7' 'f 1' >resized.trace
printf '%s\n' 'a 1 1000' 'a 2 8' 'a 9 1500 # realloc-of=1' 'a 3 8' 'f 1' 'f 9' 'a 1 9 # was 2' 'a 4 7 # realloc-of=5' 'f 1' >moved.trace
ramwright replay resized.trace --json | jq 'del(.peak_line, .tags)' >resized.json
ramwright replay moved.trace --json | jq 'del(.peak_line, .tags)' | cmp - resized.json

# Two holes of 1,000 bytes cannot serve 1,500.
printf '%s\n' 'a 1 1000' 'a 2 8' 'a 3 1000' 'a 4 8' 'f 1' 'f 3' '' 'a 1 1500' >holes.trace
expect_status 1 ramwright replay holes.trace --size 2800 --json
expect_json out '.least_size > 3500 and (.trial | .line == 8 and .request == 1500 and .free > 2000 and .largest_free == 1004)'
expect_status 0 ramwright replay holes.trace --size 5K
expect_text out '5,120 bytes complete the trace.'

# As people save and type it.
ramwright replay holes.trace --json >plain.json
printf '\xEF\xBB\xBFA 0x1 1000\r\n a\t2 8 # a pin\r\na 3 1000\r\na 4 8\r\nf 1\r\nf 3\r\n# format 1\r\na 18446744073709551615 1500' >typed.trace
ramwright replay typed.trace --json | cmp - plain.json

printf '%s\n' 'a 1 10 DMA-cached!,x' 'a 2 10 dma-cached' >cached.trace
expect_status 0 ramwright replay cached.trace --cache-line 32 --json
expect_json out '[.tags[] | [.tag, .peak]] == [["dma-cached", 64]]'
ramwright replay cached.trace --chip stm32h743 --json | cmp - out
ramwright replay holes.trace --rv32 --json >rv32.json
ramwright replay holes.trace --chip ch32v307 --json | cmp - rv32.json
expect_status 2 ramwright replay holes.trace --chip atmega328p
echo 'a 1 10 </script><b>' >markup.trace
ramwright replay markup.trace --html page.html >out
expect_no_text page.html '<b>'
echo 'a 1 4000000000 @2147483648' >huge.trace
expect_status 1 ramwright replay huge.trace --json --html page.html
expect_json out '.least_size == null and .peak == 4000000000'

refuses() {
    printf '%b\n' "a 1 8\n$1" >bad.trace
    expect_status 2 ramwright replay bad.trace
    expect_text err "bad.trace:2: $2"
}

refuses 'x 2 8' "expected a, r or f, not 'x'"
refuses 'a 2' 'expected a size under 4 GiB;'
refuses 'a 2 -8' "expected a size under 4 GiB, not '-8'"
refuses 'a 2 1 000' 'expected tags'
refuses 'a 18446744073709551616 8' 'expected an ID'
refuses 'f 1 8' "expected the end of the line, not '8'"
refuses 'a 2 8 @24' 'the alignment 24 is not a power of two'
refuses 'a 1 8' 'block 1 is still in use since line 1'
refuses 'r 2 8' 'no block 2 is in use'
refuses '# format 2' 'this trace has a newer format'
: >empty.trace
expect_status 2 ramwright replay empty.trace
