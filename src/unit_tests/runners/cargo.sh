# shellcheck shell=sh
# Builds each file of tests as Cargo does, and leaves its executable in judge_runner/bin.
# $1 is the edition for a manifest that the judge has made, and any other arguments name crates.
edition=${1#*=}
shift
manifest=$(sed "s/^edition = .EDITION.$/edition = '$edition'/" Cargo.toml) && printf '%s\n' "$manifest" >Cargo.toml
cc -fPIC -c -o .finished.o judge_runner/finished.c || exit
link="-Clink-arg=$PWD/.finished.o -Clink-arg=-Wl,--wrap=__libc_start_main"
# shellcheck disable=SC2086
CARGO_ENCODED_RUSTFLAGS=$(printf '%s\037' -Cdebuginfo=0 -Cstrip=symbols $link $RUSTFLAGS "$@")--cap-lints=allow
export CARGO_HOME="$PWD/.cargo-home" CARGO_INCREMENTAL=0 CARGO_ENCODED_RUSTFLAGS
set -- --quiet --message-format=json --offline --jobs=1 --target-dir=.target

# The library is built while the tests are empty, so that `include_str!` finds nothing. They come
# back older than the library, which is then not built again.
if [ -e src/lib.rs ]; then
    hidden=$(mktemp -d .XXXXXXXXXXXXXXXX) || exit
    find . -name '*.rs' ! -path './src/*' ! -path './.*' ! -name build.rs >"$hidden/list"
    count=0
    while read -r file; do mv "$file" "$hidden/$((count += 1))" && : >"$file"; done <"$hidden/list"
    cargo build "$@" --lib >.messages || { cat .messages; exit 1; }
    count=0
    while read -r file; do mv "$hidden/$((count += 1))" "$file"; done <"$hidden/list"
fi

# Cargo itself finds those in tests/.
count=0
for file in *.rs; do
    [ ! -f "$file" ] || [ "$file" = build.rs ] || grep -qF "\"$file\"" Cargo.toml ||
        printf '\n[[test]]\nname = "judge_%s"\npath = "%s"\n' $((count += 1)) "$file" >>Cargo.toml
done
cargo test "$@" --no-run --test='*' >.messages || { cat .messages; exit 1; }
sed -n "s|.*\"kind\":\[\"test\"\].*\"src_path\":\"$(pwd -P)/\([^\"]*\)\".*\"executable\":\"\([^\"]*\)\".*|\1\n\2|p" .messages |
    while read -r file && read -r executable; do
        mkdir -p "$(dirname "judge_runner/bin/$file")" && cat "$executable" >"judge_runner/bin/$file.bin" || exit
    done
