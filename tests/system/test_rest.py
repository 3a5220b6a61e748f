"""The REST API: logins, commands, and the same authority as by every other way."""

import json
import signal
import socket
import ssl
import subprocess
import sys
from urllib.parse import quote

import pytest
from support import authority
from support.certificates import Workshop
from support.installation import SOURCE_ROOT
from support.web import CSRF, JSON, PASSWORD, TEXT, Web, basic, message_path

API = "/ibmmq/rest/v2"
LOGIN = f"{API}/login"


@pytest.fixture
def web(make_queue_manager):
    return Web.start(make_queue_manager, open_to_all=False)


def structured(web, command, qualifier, name=None, wanted=None, user="admin", **parameters):
    request = {"type": "runCommandJSON", "command": command, "qualifier": qualifier}
    request |= {"name": name, "parameters": parameters, "responseParameters": wanted}
    return web.action(request, user)


def reasons(reply):
    assert reply.status == 200, reply.body
    found = [entry["reasonCode"] for entry in reply.json["commandResponse"]]
    overall = (reply.json["overallCompletionCode"], reply.json["overallReasonCode"])
    assert overall == ((2, 3008) if any(found) else (0, 0))
    return found


def shown(reply):
    assert not any(reasons(reply)), reply.body
    return [entry["parameters"] for entry in reply.json["commandResponse"]]


def log_in(web, user="admin", password=PASSWORD):
    return web.send("POST", LOGIN, json.dumps({"username": user, "password": password}), JSON)


def cookie_from(reply):
    assert reply.status == 204, reply.body
    return {"Cookie": "other=1; " + reply.headers["Set-Cookie"].partition(";")[0]}


def test_a_token_stands_for_a_login_until_it_is_ended(web):
    reply = log_in(web)
    assert "HttpOnly; SameSite=Strict" in reply.headers["Set-Cookie"]
    first, second = cookie_from(reply), cookie_from(log_in(web, "app"))
    assert [web.send("GET", LOGIN, headers=each).json["user"] for each in (first, second)] == [
        [{"name": "admin", "role": ["MQWebAdmin", "MQWebUser"]}],
        [{"name": "app", "role": ["MQWebUser"]}],
    ]
    assert web.send("DELETE", LOGIN, headers=first).problem == (401, "MQWB0100E", 0)
    assert web.send("DELETE", LOGIN, headers=first | CSRF).status == 204
    assert web.send("GET", LOGIN, headers=first).problem == (401, "MQWB0112E", 0)
    assert web.send("GET", LOGIN, headers=second).status == 200
    web.qm.mqsc("REFRESH SECURITY TYPE(CONNAUTH)")
    assert web.send("GET", LOGIN, headers=second).problem == (401, "MQWB0112E", 0)


def test_admin_is_an_administrator_only_for_developers(web):
    web.qm.arguments = []
    web.qm.restart()
    assert web.mqsc("PING QMGR").problem == (403, "MQWB0103E", 2035)
    with pytest.raises(ssl.SSLError):
        web.call("GET", LOGIN, tls=ssl.create_default_context())
    assert not (web.qm.folder / "self-signed.pem").exists()


def test_a_password_is_needed_whatever_connauth_says(web):
    web.qm.mqsc("ALTER QMGR CONNAUTH(' ')\nREFRESH SECURITY TYPE(CONNAUTH)")
    nobody = web.send("GET", LOGIN)
    assert nobody.headers["WWW-Authenticate"].startswith("Basic ")
    wrong = [basic("admin", "guess"), basic("admin", ""), basic("admin", PASSWORD + "\0x")]
    wrong += [basic("stranger"), basic(""), {"Authorization": "Bearer x"}]
    for reply in [nobody, log_in(web, "admin", "guess")] + [
        web.send("GET", LOGIN, headers=headers) for headers in wrong
    ]:
        assert reply.problem == (401, "MQWB0104E", 0)
    assert web.call("GET", LOGIN).status == 200
    assert "AMQ5534E: user 'stranger'" in web.qm.log() and "guess" not in web.qm.log()
    form = web.send("POST", LOGIN, json.dumps({"username": "admin", "password": PASSWORD}), TEXT)
    assert form.status == 415


def test_a_failed_login_waits_and_holds_nobody_up(web):
    web.qm.mqsc(
        "DEFINE AUTHINFO(SLOW) AUTHTYPE(IDPWOS) FAILDLAY(60)\n"
        "ALTER QMGR CONNAUTH(SLOW)\nREFRESH SECURITY TYPE(CONNAUTH)"
    )
    with web.connect() as guesser:
        guess = basic("admin", "guess")["Authorization"]
        guesser.sendall(f"GET {LOGIN} HTTP/1.1\r\nAuthorization: {guess}\r\n\r\n".encode())
        web.qm.wait_for_log("AMQ5534E")
        assert web.call("GET", LOGIN, user="app").status == 200
        guesser.setblocking(False)
        with pytest.raises(BlockingIOError):
            guesser.recv(1)


def test_the_resources_of_each_version(web):
    for api in (f"/ibmmq/rest/v{version}" for version in (1, 2, 3)):
        running = {"qmgr": [{"name": "QM1", "state": "running"}]}
        assert web.call("GET", f"{api}/admin/qmgr/").json == running
        assert web.call("GET", f"{api}/admin/qmgr/QM1").json == running
        [installation] = web.call("GET", f"{api}/admin/installation").json["installation"]
        assert installation["version"] in web.qm.run("dspmq", "-o", "installation").stdout
    assert web.call("GET", f"{API}/admin/qmgr?state=ended").json == {"qmgr": []}
    [status] = web.call("GET", f"{API}/admin/qmgr?status=*").json["qmgr"]
    assert status["status"]["connectionCount"] == 0
    assert web.call("GET", f"{API}/admin/qmgr/QM2").problem == (404, "MQWB0009E", 2058)
    assert web.call("GET", "/ibmmq/rest/v4/admin/qmgr").problem == (404, "MQWB0116E", 0)
    wrong = web.call("PUT", LOGIN)
    assert (wrong.status, wrong.headers["Allow"]) == (405, "POST, GET, DELETE")


def test_a_plain_command_is_answered_and_logged_as_by_runmqsc(web):
    reply = web.mqsc("DEFINE QLOCAL(A) DESCR('é')")
    assert reply.json["commandResponse"] == [
        {"completionCode": 0, "reasonCode": 0, "text": ["AMQ8006I: Quoin queue created."]}
    ]
    assert "ran DEFINE QLOCAL(A) DESCR('é'): AMQ8006I" in web.qm.log()
    assert "admin by REST from 127.0.0.1(" in web.qm.log()
    texts = [each["text"] for each in web.mqsc("DIS QL(DEV.QUEUE.*)").json["commandResponse"]]
    assert [text.split()[4] for [text] in texts] == [f"QUEUE(DEV.QUEUE.{n})" for n in (1, 2, 3)]
    assert reasons(web.mqsc("DISPLAY QLOCAL(ABSENT)")) == [2085]
    assert reasons(web.mqsc("DEFINE QLOCAL(A)")) == [4001]
    assert reasons(web.mqsc("DEFINE QLOCAL(B)\nDELETE QLOCAL(A)")) == [3097]
    assert reasons(web.mqsc("REFRESH SECURITY TYPE(SSL)")) == [0]


def test_json_is_another_spelling_of_a_command(web):
    description = "It's ') MAXDEPTH(1) \\ \"é\""
    attributes = {"descr": description, "MaxDepth": 77, "defpsist": "yes", "share": "no"}
    assert reasons(structured(web, "define", "qlocal", "a.b", replace="yes", **attributes)) == [0]
    assert shown(structured(web, "display", "ql", "a.b", list(attributes))) == [
        {"queue": "a.b", "type": "QLOCAL"}
        | {"descr": description, "maxdepth": 77, "defpsist": "YES", "share": "NO"}
    ]
    assert reasons(structured(web, "define", "qlocal", "a.b", replace="no")) == [4001]
    assert reasons(structured(web, "define", "qlocal", "c", like="a.b", descr="")) == [0]
    found = shown(structured(web, "display", "queue", "*", ["descr"], where="maxdepth eq 77"))
    assert {each["queue"]: each["descr"] for each in found} == {"a.b": description, "c": ""}

    structured(web, "define", "namelist", "N", names=["one", "Two"])
    assert shown(structured(web, "display", "namelist", "N"))[0]["names"] == ["one", "Two"]
    record = {"profile": "a.b", "objtype": "queue", "principal": "Alice"}
    assert reasons(structured(web, "set", "authrec", authadd=["put", "get"], **record)) == [0]
    assert "ENTITY(Alice)" in web.qm.mqsc("DISPLAY AUTHREC PROFILE('a.b')")

    assert reasons(structured(web, "alter", "qmgr", keyrpwd="hush'hush")) == [0]
    assert b"hush" not in structured(web, "display", "qmgr").body
    assert "ALTER QMGR KEYRPWD" in web.qm.log() and "hush" not in web.qm.log()


def test_no_part_of_a_json_command_can_add_another(web):
    smuggled = [
        structured(web, "delete qlocal(DEV.QUEUE.1)", "purge"),
        structured(web, "delete", "qlocal(DEV.QUEUE.1)"),
        structured(web, "alter", "qlocal", "DEV.QUEUE.1", **{"put(disabled) descr": "x"}),
        structured(web, "alter", "qlocal", "DEV.QUEUE.1", ["put(disabled)"]),
        structured(web, "alter", "qlocal", "DEV.QUEUE.1", descr="a\nb"),
        structured(web, "display", "qlocal", "*", where="curdepth eq 0) script(full"),
        structured(web, "alter", "qlocal", "DEV.QUEUE.1", maxdepth=1.5),
        web.action({"type": "runCommandJSON", "command": "ping", "qualifier": "qmgr", "nme": ""}),
        web.action({"type": "runCommand"}),
        web.action([]),
        web.call("POST", f"{API}/admin/action/qmgr/QM1/mqsc", "[" * 200_000, JSON),
    ]
    assert {reply.problem for reply in smuggled} == {(400, "MQWB0107E", 0)}
    assert reasons(structured(web, "alter", "qlocal", "DEV.QUEUE.1", get="enabled) put(disabled"))[
        0
    ]
    assert reasons(structured(web, "alter", "qlocal", "DEV.QUEUE.1') put(disabled) descr('"))[0]
    assert "PUT(ENABLED)" in web.qm.mqsc("DISPLAY QLOCAL(DEV.QUEUE.1) PUT")


def test_the_table_of_authority_holds(web):
    authority.prepare(web.qm)

    def attempt(case):
        if case.action in ("connect", "command"):
            command = "DISPLAY QLOCAL(ABSENT)" if case.action == "connect" else case.target
            reply = web.mqsc(command, case.user)
            if reply.status == 200:
                assert case.action == "connect" or reasons(reply) in ([0], [2035]), reply.body
                return case.action == "connect" or reasons(reply) == [0]
        else:
            topic = f"{API}/messaging/qmgr/QM1/topic/{quote(case.target)}/message"
            path = topic if case.action == "publish" else message_path(case.target)
            method = {"get": "DELETE", "browse": "GET"}.get(case.action, "POST")
            reply = web.call(method, path, "text" if method == "POST" else None, TEXT, case.user)
        assert reply.status < 300 or reply.problem == (403, "MQWB0103E", 2035), reply.body
        return reply.status < 300

    actions = {"connect", "put", "put1", "get", "browse", "publish", "command"}
    authority.check_way(web.qm, attempt, actions)

    partly = structured(web, "display", "qlocal", "APP.*", user="alice")
    assert reasons(partly) == [0, 0, 2035, 2035]
    assert web.call("GET", f"{API}/admin/qmgr?status=*", user="bob").problem[2] == 2035


def test_a_developer_gets_a_certificate_until_there_are_keys(web, tmp_path):
    own = web.qm.folder / "self-signed.pem"
    assert not own.exists()
    trusting = ssl.create_default_context()
    with pytest.raises(ssl.SSLCertVerificationError):
        web.call("GET", LOGIN, tls=trusting)
    assert own.stat().st_mode & 0o077 == 0
    trusting.load_verify_locations(own)
    web.qm.restart()
    text = "é" * 1_500_000
    assert (
        web.call("POST", message_path("DEV.QUEUE.1"), text.encode(), TEXT, tls=trusting).status
        == 201
    )
    assert web.call("DELETE", message_path("DEV.QUEUE.1"), tls=trusting).body.decode() == text
    credentials = json.dumps({"username": "admin", "password": PASSWORD})
    assert "; Secure" in web.send("POST", LOGIN, credentials, JSON, trusting).headers["Set-Cookie"]

    workshop = Workshop(tmp_path)
    holder = workshop.make("/CN=QM1", extension="subjectAltName=IP:127.0.0.1")
    web.qm.mqsc(f"ALTER QMGR SSLKEYR('{workshop.bundle(holder)}')")
    real = ssl.create_default_context(cafile=holder.certificate)
    assert web.call("GET", LOGIN, tls=real).status == 200

    web.qm.mqsc(f"ALTER QMGR SSLKEYR('{workshop.bundle('spoilt')}')")
    with pytest.raises(ssl.SSLError):
        web.call("GET", LOGIN, tls=trusting)


def test_a_long_request_may_come_with_the_end_of_the_handshake(web):
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    client = ssl._create_unverified_context().wrap_bio(incoming, outgoing)
    body = b"x" * 100_000
    lines = ("Content-Type: text/plain", f"Content-Length: {len(body)}")
    with web.connect() as peer:
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2 * len(body))

        def complete(step):
            while True:
                try:
                    return step()
                except ssl.SSLWantReadError:
                    peer.sendall(outgoing.read())
                    assert incoming.write(peer.recv(65536)), "the server closed the connection"

        complete(client.do_handshake)
        client.write(web.head_of("POST", message_path("DEV.QUEUE.1"), *lines) + body)
        # Stopped, the server finds all of it in one read.
        web.qm.send_signal(signal.SIGSTOP)
        peer.sendall(outgoing.read())
        web.qm.send_signal(signal.SIGCONT)
        assert complete(client.read).startswith(b"HTTP/1.1 201")


FROM_ELSEWHERE = """
import http.client, ssl, sys
from support.web import basic
place = {"host": "127.0.0.1", "port": sys.argv[1], "source_address": ("192.0.2.1", 0)}
plain = http.client.HTTPConnection(**place)
secure = http.client.HTTPSConnection(**place, context=ssl._create_unverified_context())
for connection in (plain, secure):
    for path in ("/health/ready", "/metrics", "/ibmmq/rest/v2/login"):
        connection.request("GET", path, headers=basic("admin"))
        response = connection.getresponse()
        response.read()
        print(response.status)
"""


def test_another_machine_may_send_a_password_only_by_tls(make_queue_manager, own_network):
    second_address = 'PATH=$PATH:/sbin ip address add 192.0.2.1/32 dev lo && exec "$@"'
    web = Web.start(make_queue_manager, wrapper=[*own_network, "sh", "-c", second_address, "sh"])
    enter = ["nsenter", "--target", str(web.qm.pid), "--net", "--user", "--preserve-credentials"]
    statuses = subprocess.check_output(
        [*enter, sys.executable, "-c", FROM_ELSEWHERE, str(web.port)],
        cwd=SOURCE_ROOT / "tests",
        text=True,
    )
    assert statuses.split() == ["200", "403", "403", "200", "200", "200"]
