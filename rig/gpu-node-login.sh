#!/bin/sh
# sshd's ForceCommand for a test node. It gives each login mounts of its own, so that nodes on one machine differ
# in their tools, ports, boot id and /tmp, and so that this machine's load and disks cannot colour a verdict.
# $1 holds the node's files, and $2, in memory, is its /tmp.
set -e
if [ "$3" != inside ]; then exec unshare --user --map-root-user --mount sh "$0" "$1" "$2" inside; fi
mount --bind "$1" /mnt
mount --bind /mnt/class /sys/class
mount --bind /mnt/boot_id /proc/sys/kernel/random/boot_id
mount --bind /mnt/loadavg /proc/loadavg
for path in $(awk '$3 ~ /^(ext4|xfs|btrfs|zfs|vfat|overlay)$/ && $4 ~ /^rw/ { print $2 }' /proc/self/mounts); do
  mount -o remount,bind,ro "$path" 2>/dev/null || true
done
mount --bind "$2" /tmp
[ ! -f /mnt/login.sh ] || . /mnt/login.sh
PATH=/mnt/bin:/usr/bin:/bin exec sh -c "$SSH_ORIGINAL_COMMAND"
