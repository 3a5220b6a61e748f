#!/bin/sh
# compile-cached.sh SOURCE_ROOT COMPILER ARGUMENT...: compiles through ccache, in such a way that
# two checkouts of the same code share their results.
export CCACHE_BASEDIR="$1" CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=pch_defines,time_macros
shift

# ccache would take an outdated precompiled header for an input of its own replacement.
previous=
for argument; do
    case $previous:$argument in
        -o:*.gch | -o:*.pch) rm -f "$argument" ;;
    esac
    previous=$argument
done
exec ccache "$@"
