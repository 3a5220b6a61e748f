"""C and C++ programs build against the installed libquoin, and run."""

import os
import re
import subprocess

import pytest
from support.installation import SOURCE_ROOT
from support.saving import WAYS

EXAMPLES = SOURCE_ROOT / "examples/kit"
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror"]
PRINTED = {
    "show_route": "APP.ORDERS -> APP.ORDERS.DONE, errors to APP.ERRORS\n",
    "show_config": (
        "qmanager: \n"
        "input_qname: APP.ORDERS\n"
        "output_qname: APP.ORDERS.DONE\n"
        "reply_qname: APP.REPLIES\n"
        "error_qname: APP.ERRORS\n"
        "error_filename: /var/log/orders/errors.log\n"
        "error_mail_addr: operations@example.com\n"
        "sleep_time: 30\n"
        "message_size: 65536\n"
        "warnings_allowed: 5\n"
        "database_login: set\n"
    ),
}


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module", params=["pkg-config", "cmake"])
def programs(request, installation, tmp_path_factory):
    """The folder in which the examples were built."""
    folder = tmp_path_factory.mktemp("kit")
    if request.param == "cmake":
        output_of("cmake", f"-DCMAKE_PREFIX_PATH={installation.prefix}", EXAMPLES, cwd=folder)
        output_of("cmake", "--build", folder)
        return folder
    environment = os.environ | {"PKG_CONFIG_PATH": str(installation.prefix / "lib64/pkgconfig")}
    flags = output_of("pkg-config", "--cflags", "--libs", "quoin-kit", env=environment).split()
    for compiler, standard, source in [
        ("gcc", "-std=c99", EXAMPLES / "show_config.c"),
        ("g++", "-std=c++17", EXAMPLES / "show_route.cpp"),
        ("g++", "-std=c++17", EXAMPLES / "round_trip.cpp"),
    ]:
        output_of(compiler, standard, *STRICT, source, *flags, "-o", folder / source.stem)
    return folder


@pytest.mark.parametrize("name", PRINTED)
def test_a_program_reads_the_file_however_it_was_saved(programs, name, tmp_path):
    clean = (EXAMPLES / "app.conf").read_text()
    for way, save in {"clean": str.encode, **WAYS}.items():
        (tmp_path / "app.conf").write_bytes(save(clean))
        assert output_of(programs / name, tmp_path / "app.conf") == PRINTED[name], way


@pytest.mark.parametrize("name", PRINTED)
def test_an_error_gives_the_place_and_the_keyword_but_not_the_login(programs, name, tmp_path):
    (tmp_path / "app.conf").write_text('# A slip.\n  Databse_Login = "loader/secret"\n')
    result = subprocess.run(
        [programs / name, "app.conf"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == (
        "app.conf:2:3: there is no such keyword; the nearest keyword is database_login\n"
    )


def test_the_example_of_requests_and_replies_runs(programs, qm):
    printed = qm.run(programs / "round_trip", "QM1", "DEV.QUEUE.1", "one", "two").stdout
    assert printed == "Hello, one\nHello, two\n"
    assert qm.depth("DEV.QUEUE.1") == 0


def test_the_library_exports_only_its_interface_and_needs_only_the_mqi(installation):
    path = installation.prefix / "lib64/libquoin.so"
    exported = output_of("nm", "-D", "--defined-only", "--demangle", "-j", path).splitlines()
    names = {re.search(r"(?:quoin::kit::|^(?!.*::))(\w+)", symbol)[1] for symbol in exported}
    assert names == {
        *("quoin_free_config", "quoin_free_config_error", "read_config_file"),
        *("Connection", "Error", "Queue", "Requester", "UnitOfWork", "text_descriptor"),
        *("Chain", "Outage", "get_any", "run_worker"),
    }
    dynamic = output_of("readelf", "-d", path)
    assert "Library soname: [libquoin.so]" in dynamic
    assert re.findall(r"PATH\).*\[(.*)\]", dynamic) == ["$ORIGIN"]
    needed = set(re.findall(r"Shared library: \[lib([^.]+)", dynamic))
    assert {"c", "mqm"} <= needed <= {"c", "m", "mqm", "stdc++", "gcc_s"}
