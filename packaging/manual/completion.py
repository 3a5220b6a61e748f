"""Writes completion for bash and zsh, which share one function that knows the commands."""

import re
import shlex

from manual.commands import Command

# `_quoin_offer PROGRAM WORD... CURRENT` sets `offer`. If it is empty, the shell offers files.
OFFER = r"""
_quoin_offer() {
    local program=$1 command=${1##*/} flags valued subcommands actions waiting=
    _quoin_describe "$command"
    shift
    while [ $# -gt 1 ]; do
        if [ -n "$waiting" ]; then
            waiting=
        elif [[ " $valued " == *" $1 "* ]]; then
            waiting=$1
        elif [[ " $subcommands " == *" $1 "* ]]; then
            command="$command $1"
            _quoin_describe "$command"
        elif [[ $1 != -* ]]; then
            subcommands= actions=
        fi
        shift
    done
    case $waiting:$1 in
        -m:* | --manager:*)
            offer=$("${program%"${program##*/}"}quoin" dspmq 2>/dev/null |
                sed -n 's/^QMNAME(\([^)]*\)).*/\1/p')
            ;;
        :-*) offer=$flags ;;
        :*) offer="$subcommands $actions" ;;
        *) offer= ;;
    esac
}
"""

BASH = r"""
_quoin() {
    local offer
    _quoin_offer "${COMP_WORDS[@]:0:COMP_CWORD+1}"
    mapfile -t COMPREPLY < <(compgen -W "$offer" -- "${COMP_WORDS[COMP_CWORD]}")
}
"""

ZSH = r"""
local offer
_quoin_offer "${(@)words[1,CURRENT]}"
compadd -- ${=offer} || _files
"""


def programs(commands: list[Command]) -> list[str]:
    return [command.words[0] for command in commands if len(command.words) == 1]


def actions(command: Command) -> list[str]:
    """The words of an ACTION that the help explains by listing them: `add, remove or list`."""
    texts = [row.text for row in command.arguments if row.term.startswith("ACTION")]
    words = [word for text in texts for word in re.split(", | or ", text)]
    return words if all(re.fullmatch("[a-z-]+", word) for word in words) else []


def branch(command: Command) -> str:
    name = " ".join(command.words)
    names = [name] if command.words[0] == "quoin" else [name, f"quoin {name}"]
    lists = {
        "flags": [flag for row in command.options for flag in row.flags],
        "valued": [flag for row in command.options if row.values for flag in row.flags],
        "subcommands": [row.term for row in command.subcommands],
        "actions": actions(command),
    }
    settings = " ".join(f"{key}={shlex.quote(' '.join(words))}" for key, words in lists.items())
    return f"        {' | '.join(map(shlex.quote, names))}) {settings} ;;\n"


def shared(commands: list[Command]) -> str:
    branches = "".join(map(branch, commands))
    return f"_quoin_describe() {{\n    case $1 in\n{branches}    esac\n}}\n{OFFER}"


def for_bash(commands: list[Command]) -> str:
    names = " ".join(programs(commands))
    return f"{shared(commands)}{BASH}\ncomplete -o default -F _quoin {names}\n"


def for_zsh(commands: list[Command]) -> str:
    return f"#compdef {' '.join(programs(commands))}\n\n{shared(commands)}{ZSH}"
