# shellcheck shell=bash
# What scripts/install and scripts/package share. They read their options and check their
# destination before they source scripts/setup, so that a mistake costs no download and no build.

PACKAGING=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
LLVM_MAJOR=${LLVM_MAJOR:-22}

die() { printf 'error: %s\n' "$*" >&2; exit 2; }
warn() { printf 'warning: %s\n' "$*" >&2; }

# read_options FOLDER_OPTION VARIABLE [ARGUMENT...]
# Sets VARIABLE from FOLDER_OPTION and LLVM_MAJOR from --llvm. --help calls the script's `usage`.
read_options() {
  local folder_option=$1 folder_variable=$2 variable
  shift 2
  while (($# > 0)); do
    [[ $1 == --*=* ]] && set -- "${1%%=*}" "${1#*=}" "${@:2}"
    case $1 in
      -h | --help) usage; exit ;;
      --llvm) variable=LLVM_MAJOR ;;
      "$folder_option") variable=$folder_variable ;;
      *) die "unknown option '$1'; the options are $folder_option DIR, --llvm N and --help" ;;
    esac
    [[ -n ${2:-} && $2 != -* ]] || die "$1 needs a value"
    printf -v "$variable" %s "$2"
    shift 2
  done
}

# The shell leaves the tilde in --prefix=~/tools as it is.
absolute() {
  local path=$1
  [[ $path == \~ || $path == \~/* ]] && path=$HOME${path:1}
  realpath --canonicalize-missing --no-symlinks -- "$path"
}

# require_writable FOLDER OPTION_THAT_CHOSE_IT
# The folder need not exist yet. Only trying tells: modes say nothing of root or of file systems.
require_writable() {
  local existing=$1 probe
  until [[ -e $existing || -L $existing ]]; do
    existing=$(dirname "$existing")
  done
  [[ -d $existing ]] || die "$existing is not a folder: choose another $2"
  probe=$(mktemp -p "$existing" 2>/dev/null) || die "cannot write in $existing: choose another $2"
  rm "$probe"
}

project_version() {
  sed -n '/^version = /{s/.*"\(.*\)"/\1/p;q}' "$PACKAGING/../Cargo.toml"
}

# build_and_lay_out FOLDER, once scripts/setup is sourced.
build_and_lay_out() {
  local build=${PLUGIN%/*}
  say "Building for LLVM $LLVM_MAJOR"
  # A target-dir in the user's configuration of cargo would put the results elsewhere.
  cargo_for_llvm build --package passes --package passdiff --target-dir "${build%/*}"
  "$PACKAGING/lay-out" "$build" "$LLVM_MAJOR" "$1"
}
