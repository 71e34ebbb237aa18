# shellcheck shell=bash
# What the scripts in this folder share. They source it.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# The full matrix. The scripts that source this use it.
# shellcheck disable=SC2034
all_agents=codex,codex-direct,pi,pi-direct,oh-my-pi,claude,gemini,copilot,opencode
# shellcheck disable=SC2034
all_agents_lanes='task team daemon thread resilience terminal memory runtime'

# Prints the files below the given paths that git tracks, or would.
project_files() {
  local file
  git ls-files -z --cached --others --exclude-standard -- "$@" | while IFS= read -rd '' file; do
    [[ ! -f $file ]] || echo "$file"
  done
}

is_opt_in() { grep -qsw OPT_IN "$root/lanes/$1/CMakeLists.txt"; }

# Whether the folder is an opt-in lane that QA_WITH does not name.
is_left_out() {
  local name=${1##*/} with=${QA_WITH:-}
  [[ $1 == "$root/lanes/$name" && ,${with//[; ]/,}, != *,$name,* ]] && is_opt_in "$name"
}

# A lane's further Debian packages are the group of its name. Prints those of the given lanes that will run.
package_groups() {
  local folder
  for folder in "$@"; do
    [[ ! -f $root/scripts/packages/${folder##*/} ]] || is_left_out "$folder" || echo "${folder##*/}"
  done
}

# A lane or a suite of tests lists further packages that it needs in a file called "installs".
# Prints what those in the given folders list, except for opt-in lanes that QA_WITH does not name.
listed_installs() {
  local folder entry
  for folder in "$@"; do
    if [[ ! -f $folder/installs ]] || is_left_out "$folder"; then continue; fi
    while read -r entry || [[ -n $entry ]]; do
      case $entry in
        '' | '#'*) ;;
        */*) echo "$root/$entry" ;;
        *) echo "$entry" ;;
      esac
    done < <(tr -d '\r' <"$folder/installs")
  done | sort -u
}

# Installs the targets of the run, and what the given folders list. Returns the installer's worst status.
install_agents() {
  local listed chosen=0 further=0
  mapfile -t listed < <(listed_installs "$@")
  "$root/scripts/install-agents" || chosen=$?
  ((${#listed[@]} == 0)) || "$root/scripts/install-agents" "${listed[@]}" || further=$?
  return $((chosen > further ? chosen : further))
}

# Usage: write_or_print_page FILE CMAKE_TARGET [--print BUILD_FOLDER]
# The caller's function `page` prints the page from a build folder.
write_or_print_page() {
  local file=$root/docs/$1 target=$2 text
  shift 2
  export LC_ALL=C
  case $#:${1:-} in
    2:--print) page "$2" ;;
    0:)
      "$root/scripts/build" "$target"
      text=$(page "$root/build")
      printf '%s\n' "$text" >"$file"
      ;;
    *)
      echo "usage: $0 [--print BUILD_FOLDER]" >&2
      exit 2
      ;;
  esac
}

name_the_run() { export QA_RUN_ID=${QA_RUN_ID:-$(date -u +%Y%m%dT%H%M%SZ)-$$}; }

# CTest hides the output of a verdict that passes. Returns the verdict's status.
print_verdict() {
  echo
  "$root/build/bin/qa-lanes" verdict --ctest "$root/build/evidence"
}
