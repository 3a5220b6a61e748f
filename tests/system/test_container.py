"""The entry point of packaging/container, with its real paths and ports. No image is built."""

import contextlib
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.certificates import Workshop
from support.container import Container, instructions
from support.installation import SOURCE_ROOT
from support.machines import Lan
from support.queue_manager import READY
from support.waiting import wait_until

LOGIN = "/ibmmq/rest/v3/login"
APP_SECRET = "/run/secrets/mqAppPassword"
KEY = "/etc/mqm/pki/keys/a/tls.key"
REFUSED = "ConnectionRefusedError\n"


@pytest.fixture
def make_container(installation, data_folder):
    with contextlib.ExitStack() as cleanup:
        lan = Lan(cleanup)

        def make(machine):
            container = Container(installation, lan, machine, data_folder / machine)
            cleanup.callback(container.finish)
            return container

        yield make


@pytest.fixture
def container(make_container):
    return make_container("mq")


def put(container, text="hello", queue="DEV.QUEUE.1", user=None, password=None, **options):
    """Whether a client on another machine can."""
    if user:
        text, options["MQSAMP_USER_ID"] = f"{password}\n{text}", user
    return container.client("amqsputc", queue, input=f"{text}\n", **options).returncode == 0


def test_with_no_settings_it_is_named_after_its_host_and_open_to_app(container):
    container.start()
    assert f"{READY} mq1.test as process 1," in container.log()
    assert " warning " not in container.log()
    assert put(container)
    assert not put(container, channel="DEV.ADMIN.SVRCONN", user="admin", password="passw0rd")
    assert container.execute("quoin", "get", "DEV.QUEUE.1").stdout == "hello\n"
    assert container.execute("id", "-u").stdout == "1001\n"
    assert container.fetch("http", 9443, "/health/ready").startswith("200 ")
    assert container.fetch("http", 9157, "/metrics") == REFUSED


def test_the_listener_is_announced_once_at_every_start(container):
    for _ in range(2):
        container.launch(LICENSE="accept", MQ_QMGR_NAME="QM1")
        container.wait_for_log("AMQ5026I: The listener 'SYSTEM.LISTENER.TCP.1' has started.")
        assert put(container)
        container.stop()
        assert container.log().count("AMQ5026I") == 1


def test_sigterm_stops_it_and_the_volume_keeps_messages_and_passwords(container):
    container.mount("/etc/mqm/20-keep.mqsc", "ALTER QLOCAL(DEV.QUEUE.1) DEFPSIST(YES)")
    container.start(MQ_QMGR_NAME="QM1", MQ_APP_PASSWORD="passw0rd")
    assert put(container, "kept", user="app", password="passw0rd")
    container.stop()
    assert "Stopped queue manager QM1" in container.log()
    assert container.path("/mnt/mqm/data/qmgrs/QM1/store").is_dir()

    container.start(MQ_QMGR_NAME="QM1")
    assert " warning " not in container.log()
    assert container.execute("quoin", "get", "DEV.QUEUE.1").stdout == "kept\n"
    assert not put(container)
    assert put(container, user="app", password="passw0rd")


def test_the_probes_ask_about_the_queue_manager_that_runs(container):
    container.start()
    container.stop()
    container.host_name = "another"
    container.start()
    for probe in ["chkmqstarted", "chkmqready", "chkmqhealthy"]:
        assert container.execute(probe).stdout == "QMNAME(another) STATUS(Running)\n"
        assert container.execute(probe, "mq1.test", check=False).returncode == 1


def test_view_prints_the_licence_and_makes_nothing(container):
    assert container.run(LICENSE="view") == 0
    assert container.log() == (SOURCE_ROOT / "LICENSE").read_text()
    assert not list(container.path("/mnt/mqm").iterdir())


def test_password_variables(container):
    password = ' it\'s $HOME \\ "*" '
    container.start(MQ_APP_PASSWORD=password, MQ_ADMIN_PASSWORD="passw0rd\r\n")
    assert put(container, user="app", password=password)
    assert not put(container)
    assert put(container, channel="DEV.ADMIN.SVRCONN", user="admin", password="passw0rd")
    assert "MQWebAdmin" in container.fetch("https", 9443, LOGIN, "admin:passw0rd")
    assert "passw0rd" not in container.log()


@pytest.mark.parametrize("form", ["{}", "{}\n", "\ufeff{}\r\n\r\n"])
def test_a_password_file_wins_over_the_variable(container, form):
    container.mount(APP_SECRET, form.format("pässw0rd 1"))
    container.mount("/run/secrets/mqAdminPassword", form.format("passw0rd2"))
    container.start(MQ_APP_PASSWORD="overruled")
    assert put(container, user="app", password="pässw0rd 1")
    assert put(container, channel="DEV.ADMIN.SVRCONN", user="admin", password="passw0rd2")
    assert "passw0rd2" not in container.execute("cat", "/proc/1/environ", "/proc/1/cmdline").stdout


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "has no password"),
        (b"\xef\xbb\xbf\r\npassw0rd", "has no password"),
        ("passw0rd".encode("utf-16"), "has NUL bytes: save it as UTF-8"),
    ],
)
def test_a_password_file_without_a_password_stops_the_start(container, content, words):
    container.mount(APP_SECRET, content)
    assert container.run() == 1
    assert f"{APP_SECRET} {words}" in container.log()


@pytest.mark.parametrize(
    "path",
    [APP_SECRET, "/run/secrets", "/etc/mqm", "/etc/mqm/20.mqsc", "/etc/mqm/pki", KEY, "/mnt/mqm"],
)
def test_what_user_1001_cannot_use_stops_the_start(container, path):
    for file in [APP_SECRET, "/etc/mqm/20.mqsc", KEY]:
        container.mount(file, "* text")
    container.path(path).chmod(0)
    assert container.run() == 1
    assert path in container.log()


def test_without_the_developer_objects_passwords_still_make_users(container):
    container.mount(
        "/etc/mqm/own.mqsc",
        """DEFINE QLOCAL(OWN)
        DEFINE CHANNEL(OWN) CHLTYPE(SVRCONN)
        SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT)
        SET AUTHREC PROFILE(OWN) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(PUT)""",
    )
    for password in ["passw0rd1", "passw0rd2"]:
        container.start(MQ_DEV="False\r", MQ_APP_PASSWORD=password)
        assert put(container, queue="OWN", channel="OWN", user="app", password=password)
        assert "AMQ8147E" in container.mqsc("DISPLAY QLOCAL(DEV.QUEUE.1)")
        assert password not in container.execute("cat", "/proc/1/environ").stdout
        container.stop()


def test_scripts_run_in_order_after_the_developer_objects(container):
    alter = "ALTER QLOCAL(DEV.QUEUE.1)"
    container.mount("/etc/mqm/30-last.MQSC", f"\ufeff{alter} DESCR('last')\r\n")
    container.mount("/etc/mqm/05 a.mqsc", f"DELETE QLOCAL(NO)\n{alter} DESCR('first') MAXDEPTH(7)")
    container.mount("/etc/mqm/40-other.txt", f"{alter} DESCR('no script')")
    container.start()
    shown = container.mqsc("DISPLAY QLOCAL(DEV.QUEUE.1) DESCR MAXDEPTH")
    assert "DESCR(last)" in shown
    assert "MAXDEPTH(7)" in shown
    assert "/etc/mqm/05 a.mqsc:1: AMQ8147E" in container.log()


def test_the_log_says_what_has_no_effect(container):
    page = (SOURCE_ROOT / "docs/container.md").read_text()
    [row] = [line for line in page.splitlines() if "| No effect" in line]
    variables = re.findall(r"MQ_\w+", row)
    assert variables
    container.mount("/etc/mqm/tuning.ini", "Channels:\n  MaxChannels=1\n")
    container.start(**dict.fromkeys(variables, "1"))
    ignored = re.findall(r"^\S+Z warning  Ignored (\S+): ", container.log(), re.MULTILINE)
    assert ignored == ["/etc/mqm/tuning.ini", *variables]


@pytest.mark.parametrize(
    ("arguments", "variables"),
    [([], {"MQ_LOGGING_CONSOLE_FORMAT": "JSON"}), (["--log-format=json"], {})],
)
def test_every_line_of_a_json_log_is_json(container, arguments, variables):
    container.mount('/etc/mqm/a"b\\c\nd.ini', "")
    container.start(*arguments, **variables)
    container.stop()
    first, *rest = map(json.loads, container.log().splitlines())
    assert first["message"].startswith('Ignored /etc/mqm/a"b\\c?d.ini')
    assert first.keys() == rest[-1].keys()
    for field in ["type", "host", "ibm_serverName", "ibm_processId"]:
        assert first[field] == rest[-1][field]


def test_the_first_key_folder_turns_tls_on_until_it_is_taken_away(container, tmp_path):
    workshop = Workshop(tmp_path)
    issuer, clients = workshop.make_issuer("/CN=Servers"), workshop.make_issuer("/CN=Clients")
    for label, subject in [("a's key", "first"), ("b", "second")]:
        holder = workshop.make(f"/CN={subject}", issuer)
        files = {"tls.key": holder.key, "tls.crt": holder.certificate, "ca.crt": issuer.certificate}
        for name, file in files.items():
            container.mount(f"/etc/mqm/pki/keys/{label}/{name}", file.read_bytes())
    container.mount("/etc/mqm/pki/trust/0/tls.crt", clients.certificate.read_bytes())
    program = container.installation.compile(SOURCE_ROOT / "tests/support/tls_client.c")

    def reason(*keys):
        fields = [f"address={container.address}(1414)", "channel=DEV.APP.SVRCONN", "cipher=ANY"]
        fields += ["peer=CN=first", f"keys={workshop.bundle(issuer.certificate, *keys)}"]
        return int(container.client(program, *fields).stdout.split()[0])

    container.start(MQ_QMGR_NAME="QM1", MQ_ADMIN_PASSWORD="passw0rd")
    assert reason() == 0, container.log()
    assert reason(workshop.make("/CN=known", clients)) == 0
    assert reason(workshop.make("/CN=stranger")) == 2393
    assert not put(container)
    assert container.mqsc("DISPLAY CHANNEL(DEV.*) SSLCIPH").count("(ANY_TLS12_OR_HIGHER)") == 2
    assert container.fetch("https", 9443, LOGIN, "admin:passw0rd").startswith("200 ")

    container.stop()
    shutil.rmtree(container.path("/etc/mqm/pki"))
    container.start(MQ_QMGR_NAME="QM1")
    assert put(container)
    assert container.fetch("https", 9443, LOGIN, "admin:passw0rd").startswith("200 ")


def test_certificates_without_a_key_are_trusted_and_leave_channels_plain(container, tmp_path):
    certificate = Workshop(tmp_path).make_issuer("/CN=Partners").certificate.read_bytes()
    container.mount("/etc/mqm/pki/trust/0/tls.crt", certificate)
    container.mount("/etc/mqm/pki/keys/half/tls.crt", certificate)
    container.start(MQ_ADMIN_PASSWORD="passw0rd")
    assert "Ignored /etc/mqm/pki/keys/half: it has no .key file" in container.log()
    assert "SSLKEYR(/etc/mqm/pki)" in container.mqsc("DISPLAY QMGR SSLKEYR")
    assert put(container)
    assert container.fetch("https", 9443, LOGIN, "admin:passw0rd").startswith("200 ")


def test_a_key_that_does_not_fit_its_certificate_is_reported_at_the_start(container, tmp_path):
    workshop = Workshop(tmp_path)
    one, other = (workshop.make(f"/CN={name}") for name in ("one", "other"))
    container.mount(KEY, one.key.read_bytes())
    container.mount("/etc/mqm/pki/keys/a/tls.crt", other.certificate.read_bytes())
    container.start()
    container.wait_for_log("TLS channels will fail")
    assert re.search("TLS channels will fail: .*/etc/mqm/pki", container.log())


def test_the_web_port_can_be_turned_off(container):
    container.start(MQ_ENABLE_EMBEDDED_WEB_SERVER="false")
    assert container.fetch("http", 9443, "/health/ready") == REFUSED


def test_the_console_is_served(container):
    container.start(MQ_QMGR_NAME="QM1\r")
    assert "Started web server" in container.log()
    assert "<title>" in container.fetch("https", 9443, "/ibmmq/console")


def test_metrics_need_no_login_and_no_web_port(container):
    container.start(MQ_ENABLE_METRICS="true", MQ_ENABLE_EMBEDDED_WEB_SERVER="0", MQ_QMGR_NAME="QM1")
    assert 'ibmmq_qmgr_status{qmgr="QM1"} 2' in container.fetch("http", 9157, "/metrics")


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("MQ_QMGR_NAME", "QM-1"),
        ("MQ_QMGR_NAME", "Q" * 49),
        ("MQ_DEV", "no"),
        ("MQ_ENABLE_METRICS", "on"),
        ("MQ_ENABLE_EMBEDDED_WEB_SERVER", "true false"),
        ("MQ_LOGGING_CONSOLE_FORMAT", "xml"),
        ("MQ_APP_PASSWORD", "\npassw0rd"),
        ("MQ_NATIVE_HA", "true"),
        ("MQ_MULTI_INSTANCE", "true"),
    ],
)
def test_a_bad_value_is_named_and_nothing_is_made(container, variable, value):
    assert container.run(**{variable: value}) == 1
    assert variable in container.log()
    assert not list(container.path("/mnt/mqm").iterdir())


def test_arguments_go_to_the_server_and_replace_those_of_the_entry_point(container):
    assert container.run("--no-such-option") == 2
    container.start("--port", "1415", "--http-port=8080")
    assert "PORT(1415)" in container.mqsc("DISPLAY LSSTATUS(*) PORT")
    assert not put(container)
    assert container.fetch("http", 8080, "/health/ready").startswith("200 ")


def test_three_containers_make_a_group(make_container):
    replicas = {name: make_container(name) for name in "abc"}
    peers = ",".join(f"{name}={replica.address}:9414" for name, replica in replicas.items())
    for name, replica in replicas.items():
        replica.mount("/run/secrets/key", "0123456789abcdef")
        group = ["--replica", name, "--peers", peers, "--replica-key", "/run/secrets/key"]
        assert replica.run(*group, MQ_DEV="false", MQ_APP_PASSWORD="passw0rd") == 1
        assert "a new replica with MQ_DEV=false takes no password" in replica.log()
        replica.launch(*group, MQ_QMGR_NAME="QM1", MQ_APP_PASSWORD="passw0rd")

    def takes_a_message(replica):
        if "cannot replicate" in replica.log():
            pytest.skip("built without replication")
        assert "quoin serve: " not in replica.log()
        return READY in replica.log() and put(replica, user="app", password="passw0rd")

    wait_until(lambda: any(map(takes_a_message, replicas.values())), "a leader")


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_image_has_each_library_that_is_linked_or_loaded(installation):
    if installation.is_sanitized or "bookworm" not in Path("/etc/os-release").read_text():
        pytest.skip("needs the programs as the image builds them, on Debian 12")
    [install] = [line for line in instructions("RUN") if "apt-get install" in line]
    packages = [*re.findall(r" (lib\S+)", install), "libc6", "libgcc-s1"]
    files = output_of("dpkg-query", "--listfiles", *packages).splitlines()
    programs = [installation.program("quoin"), *installation.prefix.glob("lib64/*.so")]
    supplied = {Path(file).name for file in [*files, *programs]}

    # The name of a library stands in a program whether it is linked or loaded.
    content = b"".join(program.read_bytes() for program in programs)
    wanted = {name.decode() for name in re.findall(rb"\0(lib[\w.+-]+\.so[.\d]+)(?=\0)", content)}
    assert {"libssl.so.3", "libsodium.so.23"} <= wanted
    assert wanted - supplied == {"libldap.so.2"}  # Its name in later releases of Debian.
