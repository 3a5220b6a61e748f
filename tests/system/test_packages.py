"""The .deb and the tarball, unpacked in a folder. `./dev trial deb` really installs the first."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from support.installation import SOURCE_ROOT, Installation, clean_environment
from support.queue_manager import READY

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's tools")

FLAG = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*")


def output(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert (result.returncode, result.stderr) == (0, ""), command
    return result.stdout


@pytest.fixture(scope="module")
def packages(installation, tmp_path_factory):
    if installation.is_sanitized:
        pytest.skip("an instrumented program is never packed")
    folder = tmp_path_factory.mktemp("packages")
    quickly = os.environ | {"DPKG_DEB_COMPRESSOR_TYPE": "none"}
    output(SOURCE_ROOT / "packaging/pack.sh", installation.prefix, folder, env=quickly)
    return folder


@pytest.fixture(scope="module")
def deb(packages):
    """The root that the .deb would be unpacked over, with its control files in DEBIAN."""
    [file] = packages.glob("*.deb")
    output("dpkg-deb", "--raw-extract", file, packages / "root")
    return packages / "root"


@pytest.fixture(scope="module")
def moved(packages):
    [file] = packages.glob("*.tar.gz")
    output("tar", "--extract", "--file", file, "--directory", packages)
    return (packages / file.name.removesuffix(".tar.gz")).rename(packages / "some where")


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def needed_packages(deb, field):
    line = re.search(f"^{field}: (.*)", (deb / "DEBIAN/control").read_text(), re.MULTILINE)[1]
    return {entry.split()[0] for entry in line.split(", ")}


def test_both_hold_the_installed_tree_and_the_documents(installation, deb, moved):
    installed = [path.relative_to(installation.prefix) for path in installation.prefix.rglob("*")]
    documents = ["README.md", "SECURITY.md", "docs/operations.md", "examples/c/put.c"]
    fixtures = ["fixtures/pytest/quoin_fixture.py", "fixtures/junit/QuoinExtension.java"]
    documents += [name for name in fixtures if (SOURCE_ROOT / name).exists()]
    for tree in (deb / "opt/quoin", moved):
        assert [path for path in installed if not (tree / path).exists()] == []
        for name in documents:
            assert (tree / "share/doc/quoin" / name).read_text() == (SOURCE_ROOT / name).read_text()


def test_the_deb_shows_its_commands_and_libraries_to_the_system(installation, deb):
    links = {link.name: str(link.readlink()) for link in (deb / "usr/bin").iterdir()}
    assert links == {n: f"/opt/quoin/bin/{n}" for n in names_in(installation.prefix / "bin")}
    search = os.environ | {"PKG_CONFIG_LIBDIR": str(deb / "usr/share/pkgconfig")}
    flags = output("pkg-config", "--cflags", "--libs", "quoin-mqic", env=search).split()
    assert {"-I/opt/quoin/inc", "-L/opt/quoin/lib64", "-lmqic"} <= set(flags)


def test_the_deb_owns_no_data_and_lets_only_root_write(packages):
    listing = output("dpkg-deb", "--contents", *packages.glob("*.deb"))
    for mode, owner, _, _, _, path, *_ in map(str.split, listing.splitlines()):
        assert owner == "root/root", path
        assert mode[0] == "l" or mode[4:] in ("r--r--", "r-xr-x"), path
        assert not path.startswith("./var")


def test_every_library_that_the_programs_name_has_its_package_named(deb, moved):
    """Finds those given to dlopen too, of which dpkg-shlibdeps knows nothing."""
    tree = deb / "opt/quoin"
    programs = [tree / "bin/quoin", *tree.glob("lib64/*.so")]
    contents = b"".join(file.read_bytes() for file in programs)
    libraries = {name.decode() for name in re.findall(rb"lib[\w+.-]+\.so(?:\.\d+)+", contents)}
    loaded = libraries - set(output("objdump", "--private-headers", *programs).split())
    assert {"libssl.so.3", "libsqlite3.so.0"} <= loaded
    loaded.remove("libldap.so.2")  # Tried second, for later versions of Debian.

    depends = needed_packages(deb, "Depends")
    assert {"libssl3", "libstdc++6", "libsodium23"} <= depends
    named = (depends | needed_packages(deb, "Recommends")) - {"adduser"}
    # This fails for a virtual package, and still lists the others.
    listing = subprocess.run(["dpkg-query", "-L", *named], capture_output=True, text=True).stdout
    assert loaded <= {os.path.basename(line) for line in listing.splitlines()}
    assert named <= set((moved / "share/doc/quoin/libraries.txt").read_text().split())


def test_every_command_has_a_page_that_renders_and_names_every_option(installation, deb, moved):
    pages = moved / "share/man/man1"
    assert names_in(deb / "usr/share/man/man1") == {f"{name}.gz" for name in names_in(pages)}
    programs = names_in(installation.prefix / "bin")
    waiting, seen = [[name] for name in programs], set()
    for words in waiting:
        text = output(installation.program(words[0]), *words[1:], "--help")
        if listed := re.search(r"^Subcommands:\n((?:  .*\n)+)", text, re.MULTILINE):
            waiting += [[*words, n] for n in re.findall(r"^  (\S+)", listed[1], re.MULTILINE)]
        page = pages / f"{'-'.join(words)}.1"
        seen.add(page.name)
        shown = output("groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=500n", page)
        assert set(FLAG.findall(text)) <= set(FLAG.findall(shown)), page.name
        assert text.splitlines()[0] in shown
        assert text.split()[-1] in shown
    assert seen == names_in(pages) >= {"quoin-serve.1", "quoin-flow-run.1", "runmqsc.1"}


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("quoin ser", ["serve"]),
        ("quoin serve QM1 --l", ["--listen", "--log-format"]),
        ("quoin flow r", ["run"]),
        ("quoin flow run --in", ["--instances"]),
        ("quoin user j", ["join"]),
        ("quoin put -m get --prop", ["--property"]),
        ("quoin put -m ", ["QM.A"]),
        ("dspmq -m Q", ["QM.A"]),
        ("endmqm -t", ["-t", "-tp"]),
        ("quoin endmqm -t", ["-t", "-tp"]),
        ("quoin serve --mqsc -", []),
        ("quoin put s", []),
    ],
)
def test_bash_completes(deb, moved, data_folder, line, offered):
    env = clean_environment() | {"QUOIN_DATA": str(data_folder)}
    env["PATH"] = f"{moved}/bin:{env['PATH']}"
    if " -m " in line:
        output(moved / "bin/crtmqm", "-z", "QM.A", env=env)
    script = """
        source "$0/usr/share/bash-completion/completions/$1"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        [[ $(complete -p "$1") =~ -F\\ ([^ ]+) ]] && "${BASH_REMATCH[1]}"
        echo "${COMPREPLY[@]}"
    """
    assert output("bash", "-c", script, deb, *line.split(" "), env=env).split() == offered


def test_the_units_command_starts_a_queue_manager(deb, data_folder):
    unit = (deb / "lib/systemd/system/quoin@.service").read_text()
    settings = dict(re.findall(r"^(\w+)=(.*)", unit, re.MULTILINE))
    variables = dict(pair.split("=") for pair in settings["Environment"].split())
    assert variables["QUOIN_DATA"] == f"/var/lib/{settings['StateDirectory']}"

    line = settings["ExecStart"].replace("%I", "QM.A")
    program, *arguments = shlex.split(line.replace("$QUOIN_OPTIONS", "--port 0"))
    env = clean_environment() | variables | {"QUOIN_DATA": str(data_folder)}
    command = [f"{deb}{program}", *arguments]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any(READY in entry for entry in server.stdout)
            shown = output(deb / "opt/quoin/bin/dspmq", env=env)
            assert shown.split() == ["QMNAME(QM.A)", "STATUS(Running)"]
        finally:
            server.terminate()
            server.communicate()
    assert server.returncode == 0


def test_the_moved_tarball_runs_a_queue_manager_and_an_example(moved, make_queue_manager, tmp_path):
    qm = make_queue_manager(start=False)
    qm.installation = Installation(moved, None, tmp_path)
    qm.start()
    examples = moved / "share/doc/quoin/examples/c"
    put = qm.installation.compile(examples / "put.c", examples / "common.c")
    qm.run(put, "DEV.QUEUE.1", "QM1", input="from the tarball\n")
    assert qm.quoin("get", "DEV.QUEUE.1") == "from the tarball\n"
