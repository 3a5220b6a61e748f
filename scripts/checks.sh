# shellcheck shell=bash
# Part of ./dev: the commands that test and lint.

: "${root:?}" "${jobs:?}" "${venv:?}"

# run_ctest PRESET [OPTION]...
run_ctest() {
    ctest --test-dir "$root/build/$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"
}

dev_test() {
    need_packages test
    need_python_tools
    if [[ $# -eq 0 ]]; then
        build release
        run_ctest release
        cd "$root" || exit
        # One more than the cores, because the tests spend much of their time waiting.
        set -- --numprocesses="$((jobs + 1))" --durations=10
    fi
    stage release
    "$venv/bin/pytest" "$@"
}

dev_sanitize() {
    local option preset=sanitize system=false
    for option in "$@"; do
        case $option in
            --system) system=true ;;
            --thread) preset=thread ;;
            --clang) preset=fuzz ;;
            *) fail "usage: ./dev sanitize [--clang | [--thread] [--system]]" ;;
        esac
    done
    if [[ $preset == fuzz ]]; then
        ! $system || fail "the system tests know only the sanitizers of GCC: leave out --clang"
        need_packages fuzz
    fi
    export UBSAN_OPTIONS=print_stacktrace=1 TSAN_OPTIONS=halt_on_error=1
    build "$preset" unit_tests
    run_ctest "$preset"
    if $system; then
        need_packages test
        need_python_tools
        build "$preset" quoin
        stage release
        # Only quoin is swapped: an ordinary C program cannot load an instrumented libmqm.
        local mixed=$root/build/$preset/prefix
        cmake --install "$QUOIN_BUILD" --prefix "$mixed" >/dev/null
        cp --remove-destination "$root/build/$preset/bin/quoin" "$mixed/bin/quoin"
        QUOIN_PREFIX=$mixed "$venv/bin/pytest" "$root/tests/system"
    fi
}

# run_fuzzer NAME SECONDS. What it learns stays in build/fuzz/corpus, for the next run.
run_fuzzer() {
    local name=$1 folder=$root/build/fuzz
    local corpora=("$folder/corpus/$name") log=$folder/$name.log
    mkdir -p "${corpora[0]}" "$folder/findings"
    if [[ -d $root/tests/fuzz/corpus/$name ]]; then
        corpora+=("$root/tests/fuzz/corpus/$name")
    fi
    if ! "$folder/bin/${name}_fuzzer" -max_total_time="$2" -timeout=25 \
        -artifact_prefix="$folder/findings/$name-" "${corpora[@]}" >"$log" 2>&1; then
        tail -n 80 "$log" >&2
        fail "the $name fuzzer failed; its input is in build/fuzz/findings"
    fi
    say "$name: $(grep '^Done ' "$log")"
}

dev_fuzz() {
    local seconds=${1:-60} names=("${@:2}") name
    [[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "usage: ./dev fuzz [SECONDS] [NAME]..."
    if [[ ${#names[@]} -eq 0 ]]; then
        for name in "$root"/tests/fuzz/*_fuzzer.cpp; do
            names+=("$(basename "$name" _fuzzer.cpp)")
        done
    fi
    need_packages fuzz
    build fuzz "${names[@]/%/_fuzzer}"
    export -f run_fuzzer say fail
    printf '%s\n' "${names[@]}" |
        root=$root xargs --max-procs="$jobs" -I NAME bash -c 'run_fuzzer "$@"' - NAME "$seconds"
}

dev_lint() {
    need_packages lint
    need_python_tools
    need_node_tools
    build release generated
    PYTHONPATH=$root/scripts "$venv/bin/python" -B -m lint --jobs "$jobs" "$@"
}

dev_format() {
    need_packages lint
    need_python_tools
    need_node_tools
    PYTHONPATH=$root/scripts "$venv/bin/python" -B -m lint --format "$@"
}
