#!/usr/bin/env bash
# A leak and a skipped PIN check found, the mended applet proved and loaded, a tampered class rejected,
# and a proved CAP file loaded on the simulated card.
# Needs `ifverifier`, its `python` and `javac` on PATH. Leaves its files in build/demo.
set -euo pipefail
cd "$(dirname "$0")/.."

wallet=examples/wallet
policy=$wallet/wallet.policy
out=build/demo

step() {
    printf '\n== %s\n' "$1"
}

# Shows a command and runs it. The demo stops unless it ends with the given status.
expect() {
    local wanted=$1 status=0
    shift
    printf '\n$ %s\n' "$*"
    "$@" || status=$?
    if [ "$status" != "$wanted" ]; then
        echo "demo: expected exit status $wanted, got $status" >&2
        exit 1
    fi
}

# api/ declares the few Java Card methods that the wallet calls, so that no SDK is needed.
compile() {
    local form=$1 common=$2 rest=$3
    javac -g --release 8 -Xlint:-options -sourcepath $wallet/api -implicit:none -d "$out/$form" \
        "$common"/com/example/wallet/*.java "$rest"/com/example/wallet/*.java
}

if ! command -v javac >/dev/null; then
    echo "demo: javac is not on PATH; install a JDK" >&2
    exit 2
fi
rm -rf $out
mkdir -p $out
compile leaking $wallet/common $wallet/leaking
compile mended $wallet/common $wallet/mended

# A third form, in which `setLimit` has lost its first line.
applet=com/example/wallet/WalletApplet.java
cp -R $wallet/common $out/careless-source
sed '/void setLimit(/{n;d;}' $wallet/common/$applet > $out/careless-source/$applet
compile careless $out/careless-source $wallet/mended

step "1. A wallet applet gives its balance away, in two places"
expect 1 ifverifier prove $out/leaking -p $policy --source-path $wallet/common:$wallet/leaking

step "2. The leaks are mended, but one command now skips its PIN check"
expect 1 diff $wallet/common/$applet $out/careless-source/$applet
expect 1 ifverifier prove $out/careless -p $policy --source-path $out/careless-source

step "3. The mended wallet is proved: each class now carries its certificate"
expect 0 ifverifier prove $out/mended -p $policy -o $out/proved

step "4. The C checker verifies the certificates as it loads the classes"
expect 0 ifverifier load $out/proved -p $policy --store $out/card.store

step "5. Someone changes a proved class to send the balance in clear: it is rejected"
cp -R $out/proved $out/tampered
expect 0 python $wallet/tamper.py $out/tampered/com/example/wallet/Receipt.class
expect 1 ifverifier load $out/tampered -p $policy --store $out/other-card.store

# The two CAP files are what Oracle's converter makes of the same sources.
step "6. A card loads CAP files, so the wallet is proved as one"
expect 0 ifverifier prove $wallet/mended.cap -p $policy --target avr -o $out/wallet.cap
expect 1 ifverifier prove $wallet/leaking.cap -p $policy --target avr -o $out/leaking.cap --force \
    > $out/leaking.txt
echo "The leaking one has the findings of step 1, and gets a truthful certificate."

step "7. An 8-bit card refuses the leaking wallet, and loads the mended one"
# Status 2 means that the simulator's tools are missing, and the message says what to install.
target=avr status=0
printf '\n$ %s\n' "ifverifier check $out/leaking.cap -p $policy --target $target"
ifverifier check $out/leaking.cap -p $policy --target $target || status=$?
if [ $status != 1 ]; then
    test $status = 2
    echo "So the card's checker runs on the host."
    target=host
    expect 1 ifverifier check $out/leaking.cap -p $policy --target $target
fi
expect 0 ifverifier check $out/wallet.cap -p $policy --target $target

printf '\nThe demo went as it should. Its files are in %s.\n' $out
