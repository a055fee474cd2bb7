#!/usr/bin/env bash
# The treemap and the search, on a small firmware and on one of 60,000 symbols.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=tests/pages/lib.sh
. "$HERE/lib.sh"
# shellcheck source=tests/report/build.sh
. "$HERE/../report/build.sh"
use_target m4

deep=a/path/that/every/file/shares/and/no/tile/has/room/for
mkdir -p $deep/{radio,sensor}
echo 'static char buffer[3000]; char *radio(void) { return buffer; }' >$deep/radio/driver.c
echo 'static char buffer[1000]; char *sensor(void) { return buffer; }
    __attribute__((section(".ccm"))) char quick[700];' >$deep/sensor/driver.c
{
    echo 'void free(void *block) {} void release(void *block) __attribute__((alias("free"), weak));'
    echo 'void donate(void) {} void give(void) __attribute__((alias("donate")));'
    seq -f 'char list_of_free_blocks_%g[64];' 40
} >$deep/pool.c
build app "$HERE/../report/names.s" $deep/{radio,sensor}/driver.c $deep/pool.c
both app 0 report app.elf --by file --only region=RAM

awk 'BEGIN {
    print ".bss"
    for (i = 0; i < 60000; i++)
        printf ".type s%d, %%object\n.size s%d, 8\ns%d: .space 8\n", i, i, i
}' >many.s
sed 's/64K/1M/' "$HERE/../report/firmware.ld" >many.ld
SCRIPT=many.ld build many many.s
both many 0 report many.elf
browse
