# shellcheck shell=bash
# What guest.sh works with: checks, the feed, and boards that plug into the guest's own USB.

state=/var/lib/boardwatch
gadgets=/sys/kernel/config/usb_gadget
declare -A sockets=([dgt]=dummy_udc.0 [chessnut]=dummy_udc.1)
wait=$(grep -oP 'guest_wait=\K\S+' /proc/cmdline)

# check WHAT COMMAND...: waits for the command to succeed.
check() {
    local what=$1 deadline=$((SECONDS + wait))
    shift
    until "$@" >/run/last-check 2>&1; do
        if ((SECONDS > deadline)); then
            echo "FAILED $what"
            cat /run/last-check
            return 1
        fi
        sleep 0.5
    done
    echo "ok $what"
}

not() { ! "$@"; }
# ask TOKEN PATH [CURL_OPTION...]
ask() { curl -sSf -m "$wait" -H "Authorization: Bearer $1" "http://${address:-127.0.0.1:8064}/api/$2" "${@:3}"; }
property() { systemctl show --value -p "$1" boardwatch; }
status_is() { property StatusText | grep "$1"; }
restarts_are() { [ "$(property NRestarts)" = "$1" ] && systemctl is-active boardwatch; }
broker_pid() { grep -lx mosquitto /proc/[0-9]*/comm 2>/dev/null | cut -d/ -f3 | grep .; }
logged() { journalctl -b -o cat -u boardwatch | grep "$1"; }

# What the feed has held so far, or that part of it which came after `mark`.
feed() {
    ask "$(cat $state/token)" events -N -m 2 2>/dev/null | grep '^data:'
}
mark() { marked=$(feed | wc -l); }
news() { feed | tail -n "+$((marked + 1))"; }
news_has() { news | grep "$1"; }
one_violation() { [ "$(news | grep '"level":"violation"' | grep -o '"kind":"[a-z_]*"')" = "\"kind\":\"$1\"" ]; }

link_token() { grep -oP '/#/sign-in/\K\w+' /boot/firmware/boardwatch-link.txt; }
opens() { ask "$1" boards; }
board_files() { ask "$(link_token)" "board-files$1" "${@:2}"; }
is_board() { opens "$(cat $state/token)" | grep "\"board\":$1,"; }

# decide FIELDS: an action on the game of the last move.
decide() {
    local seen
    seen=$(feed | grep '"type":"move"' | tail -1 | grep -oE '"(ply|game_id)":[^,]*,' | tr -d '\n')
    ask "$(cat $state/token)" boards/7/actions --json "{\"id\": \"a\", \"td\": \"TD\", $seen $1}"
}

# All that the daemon has written to the disk or the log.
writes() {
    grep ^write_bytes "/proc/$(property MainPID)/io"
    stat -c '%n %s %y' $state/*
    journalctl -b -o cat -u boardwatch | wc -l
}

# make_gadget NAME VENDOR PRODUCT FUNCTION: it is plugged in for the first time by `plug`.
make_gadget() {
    mkdir -p "$gadgets/$1"/{configs/c.1,"functions/$4"}
    echo "0x$2" >"$gadgets/$1/idVendor"
    echo "0x$3" >"$gadgets/$1/idProduct"
    if [ "$4" = hid.0 ]; then
        echo 64 >"$gadgets/$1/functions/$4/report_length"
        # One vendor-defined report of 64 bytes each way.
        printf '\x06\x00\xff\x09\x01\xa1\x01\x15\x00\x26\xff\x00\x75\x08\x95\x40\x09\x01\x81\x02\x09\x01\x91\x02\xc0' >/run/report
        cat /run/report >"$gadgets/$1/functions/$4/report_desc"
    fi
    ln -s "$gadgets/$1/functions/$4" "$gadgets/$1/configs/c.1/"
}

make_gadgets() {
    modprobe dummy_hcd num=2
    modprobe libcomposite
    mountpoint -q /sys/kernel/config || mount -t configfs none /sys/kernel/config || true
    make_gadget dgt 045b 8111 acm.0
    make_gadget chessnut 2d80 8003 hid.0
}

# bring BOARD DEVICE: puts it on the table, where `act` plays at it.
bring() {
    # The board before it goes once its input is closed.
    exec 3>&-
    [ -z "${simulator:-}" ] || wait "$simulator" || true
    exec 3> >(exec /test/qemu-board "$@")
    simulator=$!
}
act() { printf '%s\n' "$@" >&3; }

# cable BOARD in|out: works the host's port. Unbinding a HID gadget can crash the kernel, and one
# that disconnects itself is never enumerated again.
cable() {
    local host=/sys/devices/platform/${sockets[$1]/udc/hcd} is_out=0
    [ "$2" = in ] || is_out=1
    echo $is_out | tee "$host"/usb*/*-0:1.0/usb*-port1/disable >/dev/null
}

plug() {
    case $1 in
    millennium) modprobe xhci_pci ;;
    *) if grep -q . "$gadgets/$1/UDC"; then cable "$1" in; else echo "${sockets[$1]}" >"$gadgets/$1/UDC"; fi ;;
    esac
}

unplug() {
    case $1 in
    millennium) modprobe -r xhci_pci ;;
    *) cable "$1" out ;;
    esac
    act lose-power
}

# Whether the udev rules have done all their work on the device with this stable name.
is_ours() {
    local device=/dev/boardwatch/$1
    [ "$(stat -L -c '%G %a' "$device")" = 'boardwatch 660' ] &&
        udevadm info "$device" | grep ID_MM_DEVICE_IGNORE=1 &&
        [ "$(udevadm info -a "$device" | grep -A60 -m1 -E 'DRIVERS?=="usb"' | grep -m1 -o 'power/control}==.*')" = 'power/control}=="on"' ]
}
