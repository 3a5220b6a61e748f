"""STREAMQ, CAPEXPRY, NPMCLASS and remote queues, by our tools. tests/engine has their rules."""

import base64

from support.letters import DLQ, browse, header, letter, load
from support.web import Web


def test_copies_are_made_capped_and_kept_through_a_stop(qm):
    qm.mqsc(
        "DEFINE QLOCAL(ORDERS) STREAMQ(AUDIT) STRMQOS(MUSTDUP)\n"
        "DEFINE QLOCAL(AUDIT) MAXDEPTH(2) NPMCLASS(HIGH) CUSTOM('CAPEXPRY(36000)')\n"
    )
    qm.quoin("put", "ORDERS", "one", "two", "-P", "colour=red")
    refused = qm.run("quoin", "put", "ORDERS", "three", check=False)
    assert "2053" in refused.stderr
    assert "ORDERS has STRMQOS(MUSTDUP), and its STREAMQ AUDIT takes no copy" in refused.stderr
    originals = browse(qm, "ORDERS")

    qm.restart()
    assert qm.depth("ORDERS") == 0
    copies = browse(qm, "AUDIT")
    for copy in copies:
        assert 0 < copy["descriptor"]["Expiry"] <= 36000
        copy["descriptor"]["Expiry"] = -1
    assert copies == originals
    assert len(copies) == 2
    assert "its own STREAMQ" in qm.mqsc("ALTER QLOCAL(AUDIT) STREAMQ(AUDIT)", check=False)


def test_every_tool_reaches_a_remote_queue_that_has_a_local_namesake(make_queue_manager):
    web = Web.start(make_queue_manager)
    qm = web.qm
    qm.mqsc(
        "DEFINE QLOCAL(QM2) USAGE(XMITQ)\nDEFINE QLOCAL(IN)\n"
        "DEFINE QREMOTE(FAR) RNAME(IN) RQMNAME(QM2)\n"
    )
    qm.quoin("put", "FAR", "put")
    assert web.put("FAR", "posted").status == 201
    qm.quoin("put", "IN", "moved")
    qm.quoin("move", "IN", "FAR")
    load(qm, letter(header() + b"forwarded"))
    qm.run("runmqdlq", input=f"WAIT(NO)\nACTION(FWD) FWDQ({DLQ}) FWDQM(QM2) HEADER(NO)")

    def opened(message):
        data = base64.b64decode(message["base64"])
        return data[8:104].decode().split(), data.split()[-1]

    sent = [opened(message) for message in browse(qm, "QM2")]
    assert [names for names, _ in sent] == [["IN", "QM2"]] * 3 + [[DLQ, "QM2"]]
    for (_, data), text in zip(sent, (b"put", b"posted", b"moved", b"forwarded"), strict=True):
        assert data.endswith(text)
    assert "would never end" in qm.run("quoin", "move", "QM2", "FAR", check=False).stderr
