# shellcheck shell=bash
# Bash completion for ompnames. Where it offers nothing, Bash offers files.

_ompnames_options() {
  case $1 in
  list) echo --json --needed --no-needed --resources --wide ;;
  explain) echo --no-needed ;;
  filter) echo --format --identity --no-needed --short ;;
  diff) echo --json --needed --resources --tolerance ;;
  lookup) echo --device-address --host-address --image --index ;;
  verify) echo --expect --json --no-needed --object --require-plugin ;;
  dlink)
    echo --cache --cache-policy --clang --clang-arg --closed --dependency --force --gcc --gcc-arg \
      --jobs --link --print-link-flags --target -j -o -v
    ;;
  flags) echo --cache --cache-policy --clang --flang --jobs --link -j -v ;;
  run) echo -- --others ;;
  doctor) echo --clang --clang-arg --flang --target ;;
  esac
}

_ompnames_offer() {
  mapfile -t COMPREPLY < <(compgen "$@" -- "$word")
}

# The compiler and its arguments, after `ompnames run`.
_ompnames_compile() {
  local flag=-fplugin-arg-ompnames-
  if [[ $option == -- || $option == run || $option == ccache ]]; then
    _ompnames_offer -c
  elif [[ $option == "${flag}mismatch" ]]; then
    _ompnames_offer -W "warn error ignore"
  elif [[ $word == -fp* ]]; then
    _ompnames_offer -W "$(echo "$flag"{unit-id=,scheme=,mismatch=,allow=,advisory,short-names,skip-empty,remarks,anchor,no-manifest,off,help})"
    [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null
  fi
}

_ompnames() {
  local subcommand=${COMP_WORDS[1]} word=${COMP_WORDS[COMP_CWORD]}
  local option=${COMP_WORDS[COMP_CWORD - 1]}
  # Bash splits --option=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    _ompnames_offer -W "list explain filter lookup diff verify dlink flags run doctor --help --version"
  elif [[ $option == --others ]]; then
    _ompnames_offer -W "error pass"
  elif [[ $subcommand == run ]] && { ((COMP_CWORD > 2)) || [[ $word != -* ]]; }; then
    _ompnames_compile
  elif [[ $option == --[cf]lang ]]; then
    _ompnames_offer -c -X "!*${option#--}*"
  elif [[ $option == --format ]]; then
    _ompnames_offer -W "text csv json"
  elif [[ $option == --target || $option == --expect ]]; then
    _ompnames_offer -W "amdgcn-amd-amdhsa nvptx64-nvidia-cuda x86_64-pc-linux-gnu"
  elif [[ $word == -* ]]; then
    _ompnames_offer -W "$(_ompnames_options "$subcommand") --help --version"
  fi
}

complete -o default -o bashdefault -F _ompnames ompnames
