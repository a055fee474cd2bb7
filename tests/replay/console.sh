#!/usr/bin/env bash
# A trace saved from a serial console gives the answers of the clean one.
# shellcheck source=tests/support/lib.sh
. "$(dirname "$0")/../support/lib.sh"

answers() {
    expect_status 0 ramwright replay "$1" --json
    jq -c 'del(.. | .peak_line?)' out
}

# Seeded calls, and the same calls among a program's lines, each dressed as some terminal or logger would.
awk 'BEGIN {
    srand(7)
    texts = split("Booting v1.2|a new client came|a 5 second delay|r 12 g 30 b 5|x 2 8|f = 50 Hz|==========|buf 3|sensor 3 25|job #3 done", text, "|")
    stamps = split("|[12:00:01.123] |12:00:01.123 -> |00> |2027-01-03T12:00:01Z |\033[0;32mI (31) heap: |Connecting...|job #4: |Sending", stamp, "|")
    for (step = 0; step < 3000 || live; step++) {
        id = 100 + int(rand() * 40)
        if (id in used) {
            if (rand() < 0.3) call = "r " id " " 1 + int(rand() * 900)
            else { call = "f " id; delete used[id]; live-- }
        } else if (step < 3000) {
            call = "a " id " " 1 + int(rand() * 500) (rand() < 0.2 ? " fast" : "") (rand() < 0.1 ? " @64" : "")
            used[id]; live++
        } else continue
        print call >"clean.trace"
        if (rand() < 0.3) printf "%s\r\n", text[1 + int(rand() * texts)] >"console.trace"
        printf "%s%s\033[0m\r\n", stamp[1 + int(rand() * stamps)], call >"console.trace"
    }
}'
answers clean.trace >clean.json
[ ! -s err ] || fail "a clean trace got a note: $(cat err)"
{ printf '\0\xFF\xFE noise at reset\0\n' && cat console.trace && printf 'a 12'; } >saved.trace
answers saved.trace | cmp - clean.json
expect_text err "passed over the program's own text"
expect_no_text err 'ends like a request'
iconv -f utf-8 -t utf-16 clean.trace >powershell.trace
answers powershell.trace | cmp - clean.json

printf '%s\n' 'a 1 8' 'data 2 5000' 'Boot' >chance.trace
expect_status 0 ramwright replay chance.trace --json
expect_json out '.peak == 8 and .calls == 1'
expect_text err 'chance.trace:2: note: this text ends like a request'

# Text that ends like a free or a realloc of a block in use never makes the answer smaller.
peak_of() {
    printf '%s\n' 'a 1 4000' "${@:2}" >chance.trace
    expect_status 0 ramwright replay chance.trace --json
    expect_json out ".peak == $1"
}
doubt='note: this text ends like a call on a block'
peak_of 8000 'page 1 of 1' 'a 2 4000'
expect_text err "chance.trace:2: $doubt"
peak_of 8000 'sensor 1 20' 'a 2 4000' 'f 1' 'f 2'
expect_text err "chance.trace:2: $doubt"
peak_of 9000 'Sendingr 1 5000' 'a 2 4000'
expect_text err "chance.trace:2: $doubt"
peak_of 10000 'r 1 6000' 'sensor 1 5000' 'a 2 4000'
peak_of 8000 'page 1 of 1' 'a 2 4000' 'f 1' 'a 1 8'
expect_json out '.calls == 4'
expect_no_text err 'ends like'
peak_of 8000 'page 1 of 1' 'a 2 4000' 'Sendingf 1' 'a 1 8'
# The ID's next request shows that it was freed; and text that has come before other calls is an unfinished line.
peak_of 4008 'Sendingf 1' 'a 2 4000' 'a 1 8'
expect_no_text err 'ends like'
peak_of 4020 '[1.5] Sendinga 3 8' 'f 3' '[1.6] Sendingr 1 20' 'a 2 4000'
expect_no_text err 'ends like'

# A damaged call is never taken for the program's text.
for damaged in 'a 2' '[1.5] f 1 8' 'a 2 40 fast Hello there'; do
    printf '%s\n' 'Boot' 'a 1 8' "$damaged" >damaged.trace
    expect_status 2 ramwright replay damaged.trace
    expect_text err 'damaged.trace:3: expected'
done
expect_status 2 ramwright replay "$BUILD/ramwright"
