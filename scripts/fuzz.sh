#!/usr/bin/env bash
# Usage: fuzz.sh SECONDS TARGET...
# Fuzzes each target in turn, starting from the tests' scripts and files. What it learns and finds
# is kept in target/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$PWD/target/fuzz

# Usage: seed_scripts LANGUAGE FOLDER
# Each paragraph of a golden script in that language is a seed, after what made its tables.
seed_scripts() {
  awk -v wanted="$1" -v folder="$2" '
    FNR == 1 { setup = ""; language = "hbase" }
    FNR == 1 || /^$/ { close(file); file = "" }
    /^> \.lang/ { language = $3; next }
    !/^[>+]/ || language != wanted { next }
    file == "" { file = folder "/seed-" ++seeds; printf "%s", setup > file }
    /^>/ { sets_up = tolower($0) ~ /^> (create|use|\.ring)/ && length(setup) < 600 }
    { print substr($0, 3) > file; if (sets_up) setup = setup substr($0, 3) "\n" }
  ' tests/scripts/*.txt
}

# Usage: seed TARGET FOLDER
seed() {
  case $1 in
    hbase | cql | cli | sql) seed_scripts "$1" "$2" ;;
    filters) sed -nE 's/.*FILTER => "([^"]*)".*/\1/p' tests/scripts/*.txt | split -l 1 - "$2/seed-" ;;
    tables) for file in tests/files/*sv; do { printf 0 && cat "$file"; } >"$2/${file##*/}"; done ;;
    lessons) cp core/src/course/lessons/*.md "$2" ;;
  esac
  cp "fuzz/seeds/$1"/* "$2"
}

command -v cargo-fuzz >/dev/null || cargo install --locked --root "$TOOLS" cargo-fuzz@0.13.2
mkdir -p "$work/found"
cp Cargo.lock fuzz
# The languages' words, and numbers at the edges of their types.
{
  LC_ALL=C grep -rohE '"[[:alnum:]_.:]{2,30}"' \
    protocol/src/syntax core/src/{hbase,cassandra,transfer,course,database/dot,relational}
  printf '"%s"\n' -1 65536 2147483647 4294967296 9223372036854775807 -9223372036854775808 1e999 \
    '\x1b' '\xc2\x9b' '\xe2\x80\x99'
} | sort -u >"$work/words"

for target in "${@:2}"; do
  mkdir -p "$work/corpus/$target"
  seed "$target" "$work/corpus/$target"
  cargo fuzz run --dev --sanitizer none --target-dir "$work" "$target" "$work/corpus/$target" -- \
    -max_total_time="$1" -timeout=20 -max_len=4096 -dict="$work/words" \
    -artifact_prefix="$work/found/$target-"
done
