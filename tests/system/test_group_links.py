"""Who may link to a replica, and what is said of a group that is set up wrongly."""

import socket
import ssl
import struct

import pytest
from support.group import standing_of
from support.relay import Relay
from support.waiting import PATIENCE_SECONDS, wait_until

PEERS = "a=127.0.0.1:1,b=127.0.0.1:2,c=127.0.0.1:3"


def replace_argument(replica, option, value):
    replica.arguments[replica.arguments.index(option) + 1] = value


def call(group, name):
    host, port = group.seats[name].split(":")
    return socket.create_connection((host, int(port)), PATIENCE_SECONDS)


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--replica", "z", "--peers must also name this replica, 'z'"),
        ("--peers", "a=h:1,b=h:2", "three or five replicas, and --peers names 2"),
        ("--peers", PEERS + ",d=h:4,e=h:5,f=h:6", "three or five replicas, and --peers names 6"),
        ("--peers", "a=h:1,a=h:2,c=h:3", "names replica a twice"),
        ("--peers", "a=h:1,b=h(1),c=h:3", "gives h:1 to two replicas"),
        ("--peers", "a=h:1,b=h,c=h:3", "'b=h' in --peers is not NAME=HOST:PORT"),
        ("--peers", "a=h:1,b=h:65536,c=h:3", "needs a port from 1 to 65535"),
        ("--peers", "a=h:1,b=:2,c=h:3", "needs a host's name or address"),
        ("--peers", f"a=h:1,{'b' * 49}=h:2,c=h:3", "needs a name of 1 to 48"),
        ("--peers", 'a=h:1,b"=h:2,c=h:3', "needs a name of 1 to 48"),
        ("--replica-key", "/no/such/file", "/no/such/file"),
        ("--replica-key", "/dev/null", "has 0 bytes, and needs at least 16"),
    ],
)
def test_a_bad_option_is_refused_before_anything_is_made(group, option, value, cause):
    replica = group["a"]
    replace_argument(replica, option, value)
    replica.launch()
    assert replica.wait_for_exit() == 1
    if "cannot replicate" in replica.log():
        pytest.skip(replica.log())
    assert cause in replica.log()
    assert not replica.data.exists()


@pytest.mark.parametrize(("allowed", "refused"), [(100, 99), (60_000, 60_001)])
def test_the_timeout_has_a_range(group, allowed, refused):
    replica = group["a"]
    replica.arguments += ["--replica-timeout", allowed]
    group.launch(replica)
    replica.kill()
    replace_argument(replica, "--replica-timeout", refused)
    replica.launch()
    assert replica.wait_for_exit() != 0
    assert "--replica-timeout" in replica.log()


def test_a_name_has_up_to_48_characters_and_a_key_at_least_16_bytes(group):
    replica = group["a"]
    replace_argument(replica, "--peers", group.peers.replace("b=", f"{'b' * 48}="))
    group.key.write_text("k" * 16)
    group.launch(replica)
    replica.kill()
    group.key.write_text("k" * 15)
    replica.launch()
    assert replica.wait_for_exit() == 1
    assert "has 15 bytes, and needs at least 16" in replica.log()


def test_the_options_go_together(group):
    refused = group["a"].run("quoin", "serve", "QM1", "--replica", "a", check=False)
    assert "needs all of --replica, --peers and --replica-key" in refused.stderr


def test_a_key_is_the_same_however_it_was_saved(group):
    secret = "sixteen  letters"
    forms = [secret.encode(), f"\ufeff{secret}\r\n".encode(), f"{secret}\r\n".encode("utf-16")]
    for (name, replica), form in zip(group.replicas.items(), forms, strict=True):
        file = group.key.with_name(f"key of {name}")
        file.write_bytes(form)
        replace_argument(replica, "--replica-key", file)
    assert standing_of(group.start())["QUORUM"] == "3/3"


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("key", "with the same --replica-key?"),
        ("queue manager", "it is a replica of queue manager QM1, not OTHER"),
        ("names", "its --peers names a, b, c, and ours names a, c, x"),
    ],
)
def test_one_that_does_not_belong_gets_no_link(group, mistake, cause):
    leader = group.start()
    stranger = group["c"]
    stranger.stop()
    stranger.data = stranger.data.with_name("new")
    if mistake == "key":
        replace_argument(stranger, "--replica-key", other := group.key.with_name("other"))
        other.write_text("another secret, and long enough")
    elif mistake == "queue manager":
        stranger.name = "OTHER"
    else:
        replace_argument(stranger, "--peers", group.peers.replace("b=", "x="))
    group.launch(stranger)
    stranger.wait_for_log(cause)
    leader = group.leader()
    leader.wait_for_log("Refused a link from 127.0.0.1")
    assert standing_of(leader)["QUORUM"] == "2/3"
    assert "Linked to" not in stranger.log()


def test_strangers_at_the_port_do_not_keep_a_replica_out(group):
    group.launch(group["a"])
    silent = [call(group, "a") for _ in range(100)]
    with call(group, "a") as babbler:
        babbler.sendall(struct.pack("<I", 20) + b"x" * 20)
        group["a"].wait_for_log("Is it a replica")
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
    with call(group, "a") as browser, pytest.raises(OSError):
        trusting.wrap_socket(browser)
    group.start()
    for connection in silent:
        with connection:
            assert connection.recv(1) == b""


def test_no_message_crosses_in_clear(group):
    secret = b"the number of a card"
    port = int(group.seats["c"].rpartition(":")[2])
    with Relay(port, keeps_bytes=True) as relay:
        for name in "ab":
            relayed = group.peers.replace(group.seats["c"], f"127.0.0.1:{relay.port}")
            replace_argument(group[name], "--peers", relayed)
        # Its own calls lead nowhere, so all goes through the relay.
        replace_argument(group["c"], "--peers", f"a=127.0.0.1:1,b=127.0.0.1:2,c={group.seats['c']}")
        leader = group.start()
        before = len(relay.kept)
        leader.quoin("put", "DEV.QUEUE.1", secret.decode() * 5000, "--persistent")
        wait_until(lambda: len(relay.kept) > before + 100_000, "the message to cross")
        assert secret not in relay.kept
