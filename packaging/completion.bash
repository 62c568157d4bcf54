# Bash completion for faceflux. Commands, options and back ends come from the program's own help.

_faceflux_choices() {
    local program=$1 command=$2 word=$3 previous=$4
    case $COMP_CWORD:$previous:$word in
    1:*:-*) echo --help --version ;;
    1:* | 2:help:*) "$program" --help | sed -n 's/^  \([a-z]*\) .*/\1/p' ;;
    *:--backend:*) echo auto && "$program" --version | sed -n 's/^back ends: //p' ;;
    *:--model:*) echo euler navier_stokes shallow_water transport ;;
    *:-*) "$program" "$command" --help | sed -n 's/^  \(--[a-z-]*\) .*/\1/p' ;;
    esac
}

# With no choice left, the shell completes file names.
_faceflux() {
    local program=${1/#\~/$HOME} word=$2 previous=$3
    # Bash splits --name=value at the equals sign.
    if [ "$previous" = = ]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
    local choices
    choices=$(_faceflux_choices "$program" "${COMP_WORDS[1]}" "$word" "$previous" 2>/dev/null)
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _faceflux faceflux
