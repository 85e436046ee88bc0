#!/usr/bin/env bash
# Bash completion for tintype. It reads the program's --help, so it knows every command and option.
_tintype() {
    local program=${1/#\~\//$HOME/} current=$2 previous=$3 words
    if ((COMP_CWORD == 1)) && [[ $current != -* ]]; then
        words=$("$program" --help 2>/dev/null | sed -nE '/^Subcommands:/,/^$/s/^  ([a-z]+) .*/\1/p')
    elif [[ $current == -* ]]; then
        local command=()
        ((COMP_CWORD == 1)) || command=("${COMP_WORDS[1]}")
        words=$("$program" "${command[@]}" --help 2>/dev/null | sed -nE 's/^  (-[^ ]+).*/\1/p' | tr , ' ')
    else
        case $previous in
        --aov) words="depth normal id part instance albedo" ;;
        --views) words="front back left right top bottom corner" ;;
        --depfile-for) words="make ninja" ;;
        --up) words="x y z" ;;
        --background) words="transparent environment" ;;
        --effect) words=$("$program" schema --markdown 2>/dev/null | sed -nE '/^## Effect/,/^## /s/^### `?([a-z_]+).*/\1/p') ;;
        --device) words="auto cpu gpu" ;;
        *) words= ;; # With no reply, Bash offers files.
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -o bashdefault -F _tintype tintype
