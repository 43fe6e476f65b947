#!/bin/sh
# A build's last step: proves a CAP file into build/proved.cap, and loads that on the simulated card.
# Usage: ship.sh CAP POLICY
set -eu
cap=$1 policy=$2

ifverifier prove "$cap" --policy "$policy" --target avr --embed --output build/proved.cap
ifverifier check build/proved.cap --policy "$policy" --target avr
