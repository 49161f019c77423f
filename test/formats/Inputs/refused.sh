# refused TEXT COMMAND...: the command ends with status 1 and one error, which contains TEXT. It
# prints no result, and leaves nothing new in the current folder.
refused() {
  local text=$1 before status=0 said
  shift
  before=$(find . | sort)
  said=$("$@" 2>&1) || status=$?
  echo "$said" >&2
  test $status = 1 && test "$(grep -c 'error: ' <<<"$said")" = 1 && [[ $said == *"$text"* ]] &&
    ! grep -q '^module\|^node {' <<<"$said" && test "$(find . | sort)" = "$before"
}

# quiet COMMAND...: the command succeeds, and prints nothing.
quiet() {
  local said
  said=$("$@" 2>&1) && test -z "$said" || { echo "$said" >&2; return 1; }
}
