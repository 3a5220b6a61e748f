"""The console's main tasks, in a real browser."""

import contextlib
import re

import pytest
from playwright.sync_api import expect
from support import letters
from support.browser import Console, chromium, console_of
from support.group import Group
from support.mqi import Client
from support.patient import patient
from support.ports import reserve_port
from support.segments import Peer
from support.web import PASSWORD, Web

QUEUE = "DEV.QUEUE.1"
HOSTILE = "<img src=x onerror=alert(1)><script>alert(2)</script>'\"&amp;"
FAMILY = "\U0001f469\u200d\U0001f467"
PASSWORDS = {"MQ_ADMIN_PASSWORD": PASSWORD, "MQ_APP_PASSWORD": PASSWORD}


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visitor(browser, make_queue_manager):
    with console_of(browser, Web.start(make_queue_manager, open_to_all=False)) as opened:
        yield opened


@pytest.fixture
def console(visitor):
    visitor.log_in()
    expect(visitor.row(QUEUE)).to_be_visible()
    return visitor


@pytest.fixture
def client(console):
    with contextlib.closing(Client(console.qm)) as connected:
        yield connected


def open_message(console, queue, place=0):
    console.go("Queues", queue)
    console.panel("Messages").get_by_role("link").nth(place).click()
    return console.page.get_by_label("Content")


def assert_no_markup_was_made(console):
    expect(console.page.locator("main img, main script, dialog img")).to_have_count(0)


def test_it_needs_a_login_and_has_only_its_users_authority(visitor):
    visitor.qm.mqsc(
        f"SET AUTHREC PROFILE({QUEUE}) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(DSP,BROWSE,GET,PUT)"
    )
    visitor.log_in("app", "wrong")
    expect(visitor.page.get_by_role("alert")).to_contain_text("not accepted")
    visitor.photograph("login")
    visitor.log_in("app")
    expect(visitor.page.get_by_role("row")).to_have_count(2)
    visitor.go(QUEUE)
    visitor.press("Clear")
    visitor.press("Clear")
    expect(visitor.page.locator("dialog")).to_contain_text("Not authorized")
    visitor.press("Cancel")
    visitor.go("Refusals")
    expect(visitor.page.get_by_role("alert")).to_contain_text("only an administrator may")
    visitor.go("Queues")
    visitor.qm.mqsc("REFRESH SECURITY TYPE(CONNAUTH)")
    expect(visitor.page.get_by_label("Password of app")).to_be_visible()
    visitor.press("Change user")
    expect(visitor.page.get_by_label("User")).to_be_visible()
    visitor.log_in()
    visitor.press("Log out admin")
    expect(visitor.page.get_by_label("Password")).to_be_visible()


def test_what_was_typed_outlasts_the_end_of_a_login(console):
    console.go(QUEUE)
    console.press("Put a message")
    console.fill(Text="a long draft")
    console.qm.mqsc("REFRESH SECURITY TYPE(CONNAUTH)")
    console.page.get_by_label("Password of admin").fill(PASSWORD)
    console.photograph("login-again")
    console.page.keyboard.press("Enter")
    expect(console.page.locator("dialog")).to_have_count(1)
    console.press("Put")
    expect(console.panel("Messages")).to_contain_text("a long draft")


def test_two_consoles_on_one_host_keep_their_own_logins(console, make_queue_manager, tmp_path):
    web = Web.start(lambda **options: make_queue_manager(data=tmp_path, **options))
    other = Console(console.page.context.new_page(), web)
    other.log_in()
    expect(other.row(QUEUE)).to_be_visible()
    console.page.reload()
    expect(console.row(QUEUE)).to_be_visible()


def test_a_page_that_is_refused_does_not_ask_again(visitor):
    visitor.page.clock.install()
    visitor.log_in("app")
    asked = []
    visitor.page.on("request", lambda sent: "/notices" in sent.url and asked.append(sent))
    visitor.go("Refusals")
    expect(visitor.page.get_by_role("alert")).to_contain_text("only an administrator may")
    visitor.page.clock.run_for(60_000)
    visitor.go("Queues")
    expect(visitor.page.get_by_role("main")).to_contain_text("none that you may display")
    assert len(asked) == 1


def test_queues_show_their_depth_rates_and_users_as_they_change(console, client):
    depth, puts = (console.row(QUEUE).get_by_role("cell").nth(place) for place in (1, 3))
    expect(puts).to_have_text("0")
    for number in range(40):
        client.put(QUEUE, f"order {number}")
    expect(depth).to_have_text("40")
    expect(puts).not_to_have_text("0")
    expect(console.panel("Depth").locator("polyline")).to_have_attribute("points", re.compile(" "))
    console.photograph("queues")
    with patient(console.qm, QUEUE, "hold"):
        console.go(QUEUE)
        expect(console.row("patient")).to_contain_text("input")
        messages = console.panel("Messages").get_by_role("row")
        expect(messages.nth(1)).to_contain_text("order 1")
        console.photograph("queue")
        console.press("Next")
        expect(messages.nth(1)).to_contain_text("order 26")
        expect(console.page.get_by_role("button", name="Next")).to_be_disabled()
    expect(console.row("patient")).to_have_count(0)
    expect(console.page.get_by_role("main")).not_to_contain_text("AMQ")


def hold_requests(console, pattern):
    """Gives the list in which they gather. Each goes on at its `continue_()`."""
    held = []
    console.page.route(re.compile(pattern), lambda route: held.append(route))
    return held


def test_the_messages_shown_are_current_and_answer_the_latest_search(console, client):
    console.go(QUEUE)
    messages = console.panel("Messages")
    expect(messages).to_contain_text("There are no messages")
    for colour in ("red", "blue"):
        client.put(QUEUE, f"{colour} one", {"colour": colour})
        expect(messages).to_contain_text(f"{colour} one")
    held = hold_requests(console, "selector=.*red")
    for colour in ("red", "blue"):
        console.fill(Selector=f"colour = '{colour}'")
        console.page.keyboard.press("Enter")
    expect(messages).not_to_contain_text("red one")
    with console.page.expect_request_finished(lambda sent: sent.url == held[0].request.url):
        held[0].continue_()
    client.put(QUEUE, "later")
    expect(console.page.get_by_role("main")).to_contain_text("Depth, of 5,0003")
    expect(messages).not_to_contain_text("red one")


def test_an_action_under_way_is_not_cancelled_and_its_failure_is_told(console, client):
    client.put(QUEUE, "x")
    open_message(console, QUEUE)
    held = hold_requests(console, "/move")
    console.press("Move")
    console.fill(To_queue="NOWHERE")
    console.press("Move")
    expect(console.page.get_by_role("button", name="Cancel")).to_be_disabled()
    console.page.go_back()
    expect(console.panel("Messages")).to_contain_text("x")
    held[0].continue_()
    expect(console.page.get_by_role("status")).to_contain_text(
        re.compile("Move failed.*2085", re.S)
    )


def test_messages_are_decoded(console, client):
    client.put(QUEUE, '{"total":12345678901234567890,"lines":[1,{}]}', {"colour": "red", "size": 5})
    client.put(QUEUE, "<order id='1'><line>tea</line><paid/></order>")
    client.put(QUEUE, "Grüße vom Großrechner".encode("cp500"), CodedCharSetId=500)
    client.put(QUEUE, "UNLABELLED".encode("cp037"), Format="")
    console.qm.mqsc("DEFINE QLOCAL(FAR) USAGE(XMITQ)\nDEFINE QREMOTE(OUT) RNAME(IN) RQMNAME(FAR)")
    client.put("OUT", "on its way")

    json = '{\n  "total": 12345678901234567890,\n  "lines": [\n    1,\n    {}\n  ]\n}'
    assert open_message(console, QUEUE).text_content() == json
    expect(console.row("colour")).to_contain_text("stringred")
    expect(console.panel("Descriptor")).to_contain_text("8 MQMT_DATAGRAM")
    console.photograph("message")
    xml = "<order id='1'>\n  <line>tea</line>\n  <paid/>\n</order>"
    assert open_message(console, QUEUE, 1).text_content() == xml
    expect(open_message(console, QUEUE, 2)).to_have_text("Grüße vom Großrechner")
    content = open_message(console, QUEUE, 3)
    expect(content).to_contain_text("E4 D5 D3 C1")
    console.page.get_by_label("Read as").select_option("37")
    expect(content).to_have_text("UNLABELLED")
    expect(open_message(console, "FAR")).to_have_text("on its way")
    expect(console.panel("Transmission header")).to_contain_text("RemoteQNameINRemoteQMgrNameFAR")
    console.go("Queues", QUEUE)
    console.fill(Selector="colour = 'red'")
    console.page.keyboard.press("Enter")
    expect(console.panel("Messages").get_by_role("link")).to_have_count(1)


def test_hostile_text_stays_text_wherever_it_is_shown(console, client):
    page = console.page
    client.put(
        QUEUE,
        HOSTILE + "\u202e\x1b\u200b\U000e0041" + FAMILY,
        {"note": "<b>"},
        ApplIdentityData="<img src=x>",
    )
    quoted = HOSTILE.replace("'", "''")
    console.qm.mqsc(
        f"ALTER QLOCAL({QUEUE}) DESCR('{quoted}')\n"
        f"DEFINE SUB('{quoted}') TOPICSTR('{quoted}') DEST({QUEUE})"
    )
    console.qm.run("quoin", "get", "<img src=x>", check=False)

    console.go(QUEUE)
    expect(console.panel("Messages")).to_contain_text(HOSTILE)
    assert_no_markup_was_made(console)
    spelt = "".join(f"\u2039U+{code}\u203a" for code in ("202E", "001B", "200B", "E0041"))
    assert open_message(console, QUEUE).text_content() == HOSTILE + spelt + FAMILY
    assert_no_markup_was_made(console)
    for section, text in [("Objects", HOSTILE), ("Refusals", "<img src=x>"), ("Topics", HOSTILE)]:
        console.go(section)
        expect(page.get_by_role("main")).to_contain_text(text)
        assert_no_markup_was_made(console)
    console.go(HOSTILE)
    expect(page.get_by_label("TOPICSTR")).to_have_value(HOSTILE)
    console.press("Delete")
    expect(page.locator("dialog")).to_contain_text("every publication that has not been read")
    assert_no_markup_was_made(console)
    console.press("Delete")
    expect(page.get_by_role("status")).to_have_text(f"Deleted {HOSTILE}.")
    page.goto(f"{console.origin}/console/index.html#/queues/%3Cimg%20src%3Dx%3E")
    expect(page.get_by_role("heading", level=1)).to_have_text("<img src=x>")
    assert_no_markup_was_made(console)


def test_messages_are_put_moved_deleted_and_cleared(console, client):
    console.go(QUEUE)
    for text in ("to move", "to delete", "to clear"):
        console.press("Put a message")
        console.fill(Text=text, Priority="3")
        console.photograph("put")
        console.press("Put")
        expect(console.panel("Messages")).to_contain_text(text)
    first = client.browse(QUEUE)[0]
    assert (first["Priority"], first["Persistence"], first["UserIdentifier"]) == (3, 1, "admin")

    open_message(console, QUEUE)
    console.press("Move")
    console.fill(To_queue="NOWHERE")
    console.press("Move")
    expect(console.page.locator("dialog")).to_contain_text("2085")
    console.fill(To_queue="DEV.QUEUE.2")
    console.press("Move")
    expect(console.panel("Messages").get_by_role("link")).to_have_count(2)
    [moved] = client.browse("DEV.QUEUE.2")
    assert (moved.text, moved["MsgId"], moved["PutTime"]) == (
        "to move",
        first["MsgId"],
        first["PutTime"],
    )

    open_message(console, QUEUE)
    console.press("Delete")
    console.page.keyboard.press("Enter")  # Cancel has the focus.
    expect(console.page.locator("dialog")).to_have_count(0)
    assert console.qm.depth(QUEUE) == 2
    console.press("Delete")
    console.press("Delete")
    expect(console.panel("Messages").get_by_role("link")).to_have_count(1)
    assert [message.text for message in client.browse(QUEUE)] == ["to clear"]


def test_a_dead_letter_is_explained_and_retried_and_a_queue_is_cleared(console):
    dead = letters.letter(letters.header(mainframe=True) + b"again", CCS=500, ENC=785)
    letters.load(console.qm, dead, dead)
    expect(open_message(console, letters.DLQ)).to_have_text("again")
    expect(console.panel("Dead-letter header")).to_contain_text(f"2053 MQRC_Q_FULLDestQName{QUEUE}")
    console.photograph("dead-letter")
    console.press("Retry")
    console.press("Retry")
    expect(console.panel("Messages").get_by_role("link")).to_have_count(1)
    assert console.qm.quoin("get", QUEUE) == "again\n"
    console.press("Clear")
    console.press("Clear")
    expect(console.panel("Messages")).to_contain_text("There are no messages")
    assert console.qm.depth(letters.DLQ) == 0


def test_objects_are_defined_changed_and_deleted(console):
    console.press("New queue")
    console.fill(Name="Orders ", DESCR="it's new", MAXDEPTH="many")
    console.press("Define")
    expect(console.page.get_by_role("alert")).to_contain_text("MAXDEPTH")
    console.fill(MAXDEPTH="77")
    console.photograph("editor")
    console.press("Define")
    console.press("Attributes")
    expect(console.page.get_by_label("MAXDEPTH")).to_have_value("77")
    console.qm.mqsc("ALTER QLOCAL('Orders') MAXDEPTH(78)")
    console.page.get_by_text("Other attributes").click()
    console.page.get_by_label("SHARE", exact=True).select_option("NO")
    console.press("Save")
    expect(console.page.get_by_role("status")).to_have_text("Changed Orders.")
    shown = console.qm.mqsc("DISPLAY QLOCAL('Orders') DESCR MAXDEPTH SHARE")
    assert all(each in shown for each in ("DESCR(it's new)", "MAXDEPTH(78)", "NOSHARE"))
    console.go("Objects")
    expect(console.row("Orders")).to_be_visible()
    console.photograph("objects")
    console.go("Orders")
    console.press("Delete")
    console.press("Delete")
    expect(console.page.get_by_role("status")).to_have_text("Deleted Orders.")
    assert "AMQ8147" in console.qm.mqsc("DISPLAY QLOCAL('Orders')", check=False)


def test_each_kind_of_object_can_be_made_and_changed(console):
    needs = {"CONNAME": "127.0.0.1(1)", "XMITQ": "X", "TOPICSTR": "t", "DEST": QUEUE}
    needs |= {"SHORTUSR": "cn", "BASEDNU": "o=x"}
    console.go("Objects")
    choices = console.page.get_by_label("Kind").locator("option")
    expect(choices.first).to_be_attached()
    for kind in [each.get_attribute("value") for each in choices.all()]:
        name, about = (
            ("QM1" if kind == "QMGR" else kind),
            ("USERDATA" if kind == "SUB" else "DESCR"),
        )
        for target, verb, outcome in [("", "Define", "Defined"), (name, "Save", "Changed")][
            kind == "QMGR" :
        ]:
            console.page.goto(f"{console.origin}/console/index.html#/objects/{kind}/{target}")
            console.page.get_by_text("Other attributes").click()
            if verb == "Define":
                asked = {
                    key: value
                    for key, value in needs.items()
                    if console.page.get_by_label(key, exact=True).count()
                }
                console.fill(
                    Name=name, **asked | ({"CLUSTER": "C"} if kind.startswith("CLUS") else {})
                )
            console.fill(**{about: verb})
            console.press(verb)
            expect(console.page.get_by_role("status")).to_have_text(f"{outcome} {name}.")


def test_topics_and_subscriptions(console):
    console.qm.mqsc(f"DEFINE SUB(PRICES) TOPICSTR('dev/prices/#') DEST({QUEUE})")
    console.go("Topics")
    console.press("Publish")
    console.fill(Topic_string="dev/prices/tea", Text="dear")
    console.press("Publish")
    expect(console.row("PRICES").filter(has_text=QUEUE).get_by_role("cell").last).to_have_text("1")
    expect(console.row("DEV.BASE.TOPIC")).to_be_visible()
    console.photograph("topics")
    assert console.qm.quoin("get", QUEUE) == "dear\n"


def test_channels_and_a_cluster(browser, network, cluster):
    port = reserve_port()
    own = cluster.full("LONDON", arguments=["--dev"], http_port=port, environment=PASSWORDS)
    cluster.full("PARIS")
    cluster.share("ORDERS", cluster.partial("ROME"))
    far = network.manager("FAR", "DEFINE QLOCAL(IN)")
    network.link(own, far, both="COMPMSG(ZLIBFAST)")
    with console_of(browser, Web(own, port)) as console:
        console.log_in()
        console.go("Clusters")
        expect(console.panel("SHOP").locator("svg .name")).to_have_text(["PARIS", "ROME", "LONDON"])
        expect(console.row("ORDERS")).to_contain_text("ROME")
        console.photograph("clusters")
        console.go("Channels")
        channel = console.row("LONDON.FAR")
        expect(channel).to_contain_text(re.compile("running.*ZLIBFAST"))
        far.kill()
        own.mqsc("DEFINE QREMOTE(OUT) RNAME(IN) RQMNAME(FAR)")
        own.quoin("put", "OUT", "x")
        expect(channel).to_contain_text(re.compile("retrying.*refused"))
        console.photograph("channels")
        channel.get_by_role("button", name="Stop").click()
        console.press("Stop")
        expect(channel).to_contain_text("stopped")
        channel.get_by_role("button", name="Details").click()
        expect(console.page.locator("dialog")).to_contain_text("XMITQFAR")
        console.press("Close")
        far.start()
        channel.get_by_role("button", name="Start").click()
        expect(channel).to_contain_text("running")


def test_each_instance_of_a_channel_has_a_row(console):
    console.qm.mqsc(
        "SET CHLAUTH(DEV.APP.SVRCONN) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(CHANNEL) +\n"
        "CHCKCLNT(ASQMGR) ACTION(REPLACE)"
    )
    with contextlib.ExitStack() as clients:
        for _ in range(2):
            peer = Peer(console.qm.port)
            clients.enter_context(peer.socket)
            peer.open()
        console.go("Channels")
        rows = console.row("DEV.APP.SVRCONN")
        expect(rows).to_have_count(2)
        rows.first.get_by_role("button", name="Stop").click()
        expect(console.page.locator("dialog")).to_contain_text("All of its 2 instances end")


@pytest.mark.parametrize("command", [",delete ql(DEV.QUEUE.1)", "DEF QL(DEV.QUEUE.1) REPLACE"])
def test_a_command_that_destroys_asks_first(console, command):
    console.go("MQSC")
    console.page.get_by_role("textbox").fill(command)
    console.press("Run")
    expect(console.page.locator("dialog")).to_contain_text("cannot be undone")


def test_replicas(browser, make_queue_manager, data_folder):
    group = Group(make_queue_manager, data_folder, environment=PASSWORDS)
    for replica in group.replicas.values():
        replica.http_port = reserve_port()
    leader = group.start()
    with console_of(browser, Web(leader, leader.http_port)) as console:
        console.log_in()
        console.go("Replicas")
        expect(console.row("in sync")).to_have_count(3)
        group.others(leader)[-1].kill()
        expect(console.row("not connected")).to_have_count(1)
        expect(console.page.get_by_role("main")).to_contain_text("In sync2 of 3")
        console.photograph("replicas")


def test_pages_with_nothing_to_show_say_so(console):
    for section, text in [
        ("Clusters", "in no cluster"),
        ("Replicas", "stands alone"),
        ("Channels", "inactive"),
    ]:
        console.go(section)
        expect(console.page.get_by_role("main")).to_contain_text(text)
        expect(console.page.get_by_role("alert")).to_have_count(0)


def test_refusals_are_explained(console):
    console.qm.mqsc(f"ALTER QLOCAL({QUEUE}) PUT(DISABLED)")
    console.qm.run("quoin", "put", QUEUE, "x", check=False)
    console.qm.run("quoin", "get", "ORDRES", check=False)
    console.go("Refusals")
    expect(console.row("2051")).to_contain_text("PUT(ENABLED)")
    console.photograph("refusals")


def test_the_mqi_exerciser(console):
    def call(verb, *options, **fields):
        console.page.get_by_label("Verb").select_option(verb)
        console.fill(**fields)
        for option in options:
            console.page.get_by_label(option, exact=True).click()
        results = console.page.get_by_role("log").locator("> section")
        before = results.count()
        console.press("Call")
        expect(results).to_have_count(before + 1)
        return results.first

    console.go("MQI exerciser")
    expect(call("MQCMIT")).to_contain_text("2018")
    expect(call("MQCONN")).to_contain_text("MQCC_OK")
    expect(call("MQOPEN", "MQOO_BROWSE", "MQOO_INPUT_EXCLUSIVE", ObjectName=QUEUE)).to_contain_text(
        "2046"
    )
    expect(call("MQOPEN", ObjectName=QUEUE)).to_contain_text(f"ResolvedQName{QUEUE}")
    syncpoint = ("MQPMO_SYNCPOINT", "MQPMO_NO_SYNCPOINT")
    expect(call("MQPUT", *syncpoint, Buffer="hello", CorrelId="AB")).to_contain_text("CorrelIdAB00")
    expect(call("MQINQ")).to_contain_text("IntAttrs1")
    assert console.qm.quoin("browse", QUEUE) == ""
    call("MQCMIT")
    expect(call("MQGET", BufferLength="2")).to_contain_text("2080 MQRC_TRUNCATED_MSG_FAILED")
    console.photograph("exerciser")
    expect(call("MQGET").get_by_label("Content")).to_have_text("hello")
    expect(call("MQGET")).to_contain_text("2033")
    expect(call("MQDISC")).to_contain_text("MQCC_OK")

    call("MQCONN")
    call("MQOPEN", ObjectName=QUEUE)
    console.page.reload()
    expect(call("MQPUT", *syncpoint, Buffer="unfinished")).to_contain_text("MQCC_OK")
    assert console.qm.depth(QUEUE) == 1
    console.press("Log out admin")
    expect(console.page.get_by_label("Password")).to_be_visible()
    assert console.qm.depth(QUEUE) == 0


def test_the_keyboard_alone_is_enough_and_colours_follow_the_choice(console):
    page, keys = console.page, console.page.keyboard

    def tab_to(name, key="Tab"):
        for _ in range(30):
            keys.press(key)
            if page.evaluate("document.activeElement.textContent") == name:
                return keys.press("Enter")
        raise AssertionError(f"no key reaches {name}")

    keys.press("/")
    keys.type("queue.2")
    expect(page.get_by_role("row")).to_have_count(2)
    tab_to("DEV.QUEUE.2")
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    tab_to("Put a message")
    keys.type("by keyboard")
    tab_to("Put")
    expect(console.panel("Messages")).to_contain_text("by keyboard")
    tab_to("MQSC", "Shift+Tab")
    expect(page.get_by_role("textbox")).to_be_focused()
    keys.type("display qlocal(DEV.QUEUE.2) curdepth\n")
    expect(page.get_by_role("log")).to_contain_text("CURDEPTH(1)")
    expect(page.get_by_role("textbox")).to_have_value("")
    keys.type("clear qlocal(DEV.QUEUE.2)\n")
    tab_to("Run")
    expect(page.get_by_role("log")).to_contain_text("AMQ8022I")
    expect(page.get_by_role("textbox")).to_have_value("")
    keys.press("ArrowUp")
    expect(page.get_by_role("textbox")).to_have_value("clear qlocal(DEV.QUEUE.2)")

    body = page.locator("body")
    expect(body).to_have_css("background-color", "rgb(245, 246, 248)")
    page.emulate_media(color_scheme="dark")
    expect(body).to_have_css("background-color", "rgb(20, 23, 28)")
    console.photograph("mqsc-dark")
    page.get_by_label("Colours").select_option("light")
    page.reload()
    expect(page.get_by_label("Colours")).to_have_value("light")
    expect(body).to_have_css("background-color", "rgb(245, 246, 248)")


def test_many_queues_are_sent_a_page_at_a_time(browser, make_queue_manager, tmp_path):
    script = tmp_path / "many.mqsc"
    script.write_text("".join(f"DEFINE QLOCAL(Q{number:05})\n" for number in range(10_000)))
    with console_of(browser, Web.start(make_queue_manager, "--mqsc", script)) as console:
        console.qm.quoin("put", "Q09876", "x")
        console.log_in()
        expect(console.panel("Local queues")).to_contain_text("1 to 50 of 10,004")
        console.press("Next")
        expect(console.panel("Local queues")).to_contain_text("51 to 100 of 10,004")
        console.page.get_by_label("Order").select_option("depth")
        expect(console.page.get_by_role("row").nth(1)).to_contain_text("Q09876")
        console.go("Objects")
        expect(console.page.get_by_role("main")).to_contain_text("first 200 of 10,004")
