#!/bin/bash
# Runs inside the guest. The kernel's command line names the part for this boot.
set -eu
# shellcheck source=tests/qemu/bench.sh
. /test/bench.sh

card=/boot/firmware
config=/etc/boardwatch/boardwatch.toml
own_address=192.0.2.7:8070

first_boot() {
    # So that the rules are seen to turn it off.
    modprobe usbcore
    echo 'SUBSYSTEM=="usb", TEST=="power/control", ATTR{power/control}="auto"' >/etc/udev/rules.d/60-suspend.rules
    installs
    make_gadgets
    watches dgt /dev/ttyGS0 dgt
    watches chessnut /dev/hidg0 chessnut
    watches millennium /dev/ttyS1 ftdi
    check "the daemon never had to restart" restarts_are 0
    bring dgt /dev/ttyGS0
    plug dgt
    survives_freezing
    spares_the_card
    upgrades

    # As Notepad would: UTF-16, CRLF, and an ending of its own.
    printf '%s\r\n' 'board-number = 7' "listen = \"$own_address\"" 'rules = "club.toml"' |
        iconv -t UTF-16 >$card/boardwatch.toml.txt
    echo 'extends = "fide-blitz"' >$card/club.toml
    feed >/test/events
    sync
    mark
    act open
    check "a game is in play as the power goes" news_has '"uci":"e7e5"'
}

installs() {
    dpkg -i /test/first.deb
    check "it is ready with no board and no network" status_is 'waiting for the board'
    check "it starts at boot" systemctl is-enabled boardwatch
    check "it has a user of its own" test "$(stat -c %U "/proc/$(property MainPID)/")" = boardwatch
    check "its log has priorities" journalctl -u boardwatch -p warning -g 'no board is found'
    check "the set-up ran" systemctl is-active boardwatch-setup
    check "the link on the card works" opens "$(link_token)"
    link_token >/test/link
    check "the manuals are there" ls /usr/share/man/man1/boardwatch{,-run}.1.gz \
        /usr/share/bash-completion/completions/boardwatch
}

# watches BOARD FAR_END STABLE_NAME
watches() {
    bring "$1" "$2"
    plug "$1"
    check "$1: found when plugged in" status_is "watching the ${1^}\|watching the ${1^^}"
    check "$1: named, in the group, kept from ModemManager and awake" is_ours "$3"
    mark
    act open
    check "$1: moves are on the feed" news_has '"uci":"e2e4"'
    sleep 8
    unplug "$1"
    check "$1: unplugging is reported" news_has '"kind":"board_lost"'
    plug "$1"
    check "$1: found again in mid-game" status_is watching
    sleep 3
    act touch
    check "$1: a touch-move is on the feed, and no other violation" one_violation touch_move
    check "$1: so is the reply, which with no clock must rest first" news_has '"uci":"b8c6"'
    act set-up
    check "$1: the game is on record" news_has '"moves":\["e2e4","e7e5","g1f3","b8c6"\]'
    unplug "$1"
    check "$1: let go" status_is waiting
}

survives_freezing() {
    check "a board is watched" status_is watching
    mark
    act open
    check "a game is in play" news_has '"uci":"e7e5"'
    kill -STOP "$(property MainPID)"
    check "the watchdog replaces a frozen daemon" restarts_are 1
    check "the new one has the board" status_is watching
    sleep 3
    act touch
    check "it sees a touch-move in the same game" one_violation touch_move
    act set-up
    check "the game is whole" news_has '"moves":\["e2e4","e7e5","g1f3","b8c6"\]'
}

spares_the_card() {
    local before
    sleep 40 # Evidence waits for up to 30 s.
    before=$(writes)
    sleep 65
    check "nothing is written while nothing changes" test "$before" = "$(writes)"
    check "though the board is watched" status_is watching
}

upgrades() {
    local pid before
    echo 'rules = "uschess"' >>$config
    pid=$(property MainPID) before=$(cat $config $state/token)
    feed >/test/events
    dpkg -i /test/upgrade.deb </dev/null
    check "an upgrade restarts the daemon" test "$(property MainPID)" != "$pid"
    check "which SIGTERM stopped cleanly" logged 'boardwatch.service: Deactivated successfully'
    check "the config and the token are kept" test "$before" = "$(cat $config $state/token)"
    check "every event is kept" keeps_events
    check "the board is watched again" status_is watching
}

keeps_events() {
    test -s /test/events && feed | head -n "$(wc -l </test/events)" | cmp - /test/events
}

# The guest has no network card, so this leads nowhere.
join_network() {
    ip link add hall type dummy
    ip address add "${own_address%:*}/24" dev hall
    ip link set hall multicast on up
    address=$own_address
}

searches() {
    make_gadgets
    bring dgt /dev/ttyGS0
    plug dgt
    check "a board is watched" status_is watching
    mark
    act set-up open
    check "a game is in play" news_has '"uci":"e7e5"'
    # Only a search can tell that a lone knight could mate here.
    local ending=4kn2/8/8/8/8/8/7P/4K3
    check "the TD sets a position" decide "\"do\": \"set_position\", \"fen\": \"$ending w - - 0 1\""
    act "put $ending"
    sleep 5
    act flag
    check "a search runs as a child process" news_has '"type":"alert_update".*"result":"0-1"'
}

after_a_power_cut() {
    check "it is ready before it has its address" systemctl is-active boardwatch
    join_network
    check "the card's config is in use" is_board 7
    check "the Pi is named after its board" grep -x boardwatch-7 /proc/sys/kernel/hostname
    check "every event is kept" keeps_events
    marked=$(wc -l </test/events)
    check "even the last move before the cut" news_has '"uci":"e7e5"'
    check "there is no error on the card" not ls $card/boardwatch-error.txt
    check "the link has the new address" grep -F "http://$own_address/#/sign-in/$(cat /test/link)" $card/boardwatch-link.txt
    check "and still works, after an upgrade too" opens "$(link_token)"
    searches

    cp $state/token /test/token
    echo 'baord-number = 8' >$card/boardwatch.toml.txt
    sync
}

as_a_copy() {
    join_network
    check "a broken file gets its error" grep 'line 1.*baord-number' $card/boardwatch-error.txt
    check "the last good config runs" is_board 7
    check "a copy has its own token" not cmp $state/token /test/token
    check "and a journal that is empty" test "$(boardwatch events --state-dir $state 2>&1)" = ""
    check "and its own link" opens "$(link_token)"
    check "the original's link does not open it" not opens "$(cat /test/link)"
    check "the original's games are kept" eval "boardwatch events --json --state-dir $state.original-1 | grep touch_move"
    joins_a_hall

    rm $card/2.toml
    echo 'role = "hub"' >$card/boardwatch.toml
    sync
}

as_a_hub() {
    join_network
    address=${own_address%:*}:8065
    check "there is no error on the card" not ls $card/boardwatch-error.txt
    check "the hub's link is on the card" grep -F "http://boardwatch-hall.local:8065/#/sign-in/" $card/boardwatch-link.txt
    check "and works from the network" opens "$(link_token)"
    check "it reaches its broker" logged "connected to the hall's broker"
    check "which runs in the sandbox" grep boardwatch.service "/proc/$(broker_pid)/cgroup"
    check "a TD makes the boards' files" board_files "" --json '{"add_up_to": 3}'
    check "and downloads one" board_files /3.toml -o /test/3.toml
    boardwatch run --config /test/3.toml --state-dir /test/board-3 &>/test/board-3.log &
    local board=$!
    make_gadgets
    bring dgt /dev/ttyGS0
    plug dgt
    check "a board with that file is watched" grep -i 'watching the DGT' /test/board-3.log
    act open touch
    state=$state/hall/state marked=0 check "and its touch-move reaches the hub" one_violation touch_move
    kill $board
    check "the hub never had to restart" restarts_are 0

    echo 'board-number = 1' >$card/boardwatch.toml
    systemctl restart boardwatch-setup boardwatch
    address=127.0.0.1:8064
    check "without the line it is a board again" is_board 1
    check "with no broker" not broker_pid
    check "and the hall is kept" ls $state/hall/boards/3.toml
    removes
}

# The hub's name is one that nothing knows, so the board must find it by mDNS.
joins_a_hall() {
    local hall=/var/lib/boardwatch-hub
    check "the hub is not enabled" test "$(systemctl is-enabled boardwatch-hub)" = disabled
    runuser -u boardwatch-hub -- boardwatch hub init $hall --boards 2 --host hub.invalid
    systemctl start boardwatch-hub
    rm $card/boardwatch.toml.txt
    cp $hall/boards/2.toml $card
    systemctl restart boardwatch-setup boardwatch
    check "the error has gone" not ls $card/boardwatch-error.txt
    make_gadgets
    bring dgt /dev/ttyGS0
    plug dgt
    check "a board is watched" status_is watching
    act open touch
    state=$hall/state address=127.0.0.1:8065 marked=0 check "a touch-move reaches the hub, by mDNS and TLS" \
        one_violation touch_move
}

removes() {
    systemctl start boardwatch-hub
    check "the hub that was set up by hand has its broker" broker_pid
    dpkg -r boardwatch
    check "removal stops the daemon" not systemctl is-active boardwatch
    check "and that hub" not systemctl is-active boardwatch-hub
    check "and its broker" not broker_pid
    dpkg -P boardwatch
    check "a purge takes the config" not ls $config
    check "and leaves the games" ls $state/journal.db
}

# With no sync, so that each boot ends as in a power cut.
finish() {
    set +e
    if [ "$1" = 0 ]; then
        echo "PASSED $part"
    else
        journalctl -b --no-pager -u 'boardwatch*' -n 60
        feed | tail -20
    fi
    sleep 1
    echo o >/proc/sysrq-trigger
    sleep 60
}

part=$(grep -oP 'guest_part=\K\S+' /proc/cmdline)
trap 'finish $?' EXIT
case $part in
first_boot) first_boot ;;
after_a_power_cut) after_a_power_cut ;;
as_a_copy) as_a_copy ;;
as_a_hub) as_a_hub ;;
esac
