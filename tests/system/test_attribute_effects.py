"""STREAMQ, CAPEXPRY and NPMCLASS, from MQSC to a restart. tests/engine has their rules."""

from support.letters import browse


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
