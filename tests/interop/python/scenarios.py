"""Applications of ibmmq and pymqi, which share most of their API.

Usage: scenarios.py MODULE SCENARIO [ADDRESS]. Without an address it connects locally.
"""

import contextlib
import importlib
import queue
import sys

mq = importlib.import_module(sys.argv[1])
C, CF = mq.CMQC, mq.CMQCFC

ADDRESS = sys.argv[3] if len(sys.argv) > 3 else None
QUEUE = "DEV.QUEUE.1"
ANY_USE = C.MQOO_INPUT_SHARED | C.MQOO_OUTPUT | C.MQOO_BROWSE | C.MQOO_INQUIRE | C.MQOO_SET
PATIENCE_SECONDS = 60


def connect(name="QM1"):
    options = {"opts": C.MQCNO_HANDLE_SHARE_BLOCK}
    if ADDRESS:
        options["cd"] = mq.CD(ChannelName=b"DEV.APP.SVRCONN", ConnectionName=ADDRESS.encode())
    manager = mq.QueueManager(None)
    manager.connect_with_options(name, **options)
    return manager


@contextlib.contextmanager
def refused(reason):
    try:
        yield
    except mq.MQMIError as error:
        assert error.reason == reason, error
    else:
        raise AssertionError(f"expected reason {reason}")


def waiting(options=0, **fields):
    return mq.GMO(Options=C.MQGMO_WAIT | options, WaitInterval=PATIENCE_SECONDS * 1000, **fields)


def put_and_get(manager):
    target = mq.Queue(manager, QUEUE, ANY_USE)
    sent = mq.MD(CorrelId=b"wanted".ljust(24, b"\0"), Persistence=C.MQPER_PERSISTENT)
    large = bytes(range(256)) * 400
    target.put("Grüße")
    target.put(large, sent)
    manager.put1(QUEUE, b"urgent", mq.MD(Priority=9))

    assert target.get(None, mq.MD(), mq.GMO(Options=C.MQGMO_BROWSE_FIRST)) == b"urgent"
    got = mq.MD(CorrelId=sent.CorrelId)
    assert target.get(None, got) == large
    assert (got.MsgId, got.Persistence) == (sent.MsgId, C.MQPER_PERSISTENT)
    assert target.get() == b"urgent"
    converted = target.get(None, mq.MD(CodedCharSetId=819), mq.GMO(Options=C.MQGMO_CONVERT))
    assert converted == "Grüße".encode("latin-1")


def syncpoint(manager):
    target = mq.Queue(manager, QUEUE, ANY_USE)
    for body, end in [(b"lost", manager.backout), (b"kept", manager.commit)]:
        target.put(body, mq.MD(), mq.PMO(Options=C.MQPMO_SYNCPOINT))
        end()
    for backouts, end in enumerate([manager.backout, manager.commit]):
        got = mq.MD()
        assert target.get(None, got, mq.GMO(Options=C.MQGMO_SYNCPOINT)) == b"kept"
        assert got.BackoutCount == backouts
        end()
    with refused(C.MQRC_NO_MSG_AVAILABLE):
        target.get()


def inquire_and_set(manager):
    target = mq.Queue(manager, QUEUE, ANY_USE)
    target.put(b"one")
    assert manager.inquire(C.MQCA_Q_MGR_NAME).strip() == b"QM1"
    assert target.inquire(C.MQIA_CURRENT_Q_DEPTH) == 1
    target.set(C.MQIA_INHIBIT_PUT, C.MQQA_PUT_INHIBITED)
    assert target.inquire(C.MQIA_INHIBIT_PUT) == C.MQQA_PUT_INHIBITED
    with refused(C.MQRC_PUT_INHIBITED):
        target.put(b"two")


def properties(manager):
    target = mq.Queue(manager, QUEUE, ANY_USE)
    for colour, size in [("red", 1), ("green & <blue>", 2)]:
        sent = mq.MessageHandle(manager)
        sent.properties.set(b"colour", colour)
        sent.properties.set(b"size", size, C.MQTYPE_INT32, 4)
        target.put(b"%d" % size, mq.MD(), mq.PMO(Version=3, OriginalMsgHandle=sent.msg_handle))

    selecting = mq.OD(ObjectName=QUEUE.encode(), Version=4)
    selecting.set_vs("SelectionString", b"size > 1")
    got = mq.MessageHandle(manager)
    options = waiting(C.MQGMO_PROPERTIES_IN_HANDLE, Version=4, MsgHandle=got.msg_handle)
    assert mq.Queue(manager, selecting, C.MQOO_INPUT_SHARED).get(None, mq.MD(), options) == b"2"
    assert got.properties.get(b"colour") == "green & <blue>"
    assert got.properties.get(b"size") == 2
    with refused(C.MQRC_PROPERTY_NOT_AVAILABLE):
        got.properties.get(b"absent")

    # The binding's own parser reads the header that we made.
    headers = []
    options = waiting(C.MQGMO_PROPERTIES_FORCE_MQRFH2)
    assert target.get_rfh2(None, mq.MD(), options, headers) == b"1"
    assert b"<colour>red</colour>" in headers[0]["usr"]


def publish_and_subscribe(manager):
    def subscribe(options, **names):
        subscription = mq.Subscription(manager)
        subscription.sub(sub_opts=options | C.MQSO_MANAGED, topic_string="prices/#", **names)
        return subscription

    durable = subscribe(C.MQSO_CREATE | C.MQSO_DURABLE, sub_name="ledger")
    durable.close(C.MQCO_KEEP_SUB, close_sub_queue=True)
    live = subscribe(C.MQSO_CREATE)
    for topic, body in [("weather", b"rain"), ("prices/tea", b"3.20")]:
        mq.Topic(manager, topic_string=topic, open_opts=C.MQOO_OUTPUT).pub(body)
    durable = subscribe(C.MQSO_RESUME | C.MQSO_DURABLE, sub_name="ledger")
    for subscription in (live, durable):
        assert subscription.get(None, mq.MD(), waiting(C.MQGMO_NO_PROPERTIES)) == b"3.20"
        with refused(C.MQRC_NO_MSG_AVAILABLE):
            subscription.get()
    live.close(close_sub_queue=True)
    durable.close(C.MQCO_REMOVE_SUB, close_sub_queue=True)
    with refused(C.MQRC_NO_SUBSCRIPTION):
        subscribe(C.MQSO_RESUME | C.MQSO_DURABLE, sub_name="ledger")


def callbacks(manager):
    received = queue.Queue()

    def consume(cbc, msg, **_):
        if cbc.CallType == C.MQCBCT_MSG_REMOVED:
            received.put((cbc.CallbackArea, msg))

    names = ["DEV.QUEUE.1", "DEV.QUEUE.2"]
    sources = [mq.Queue(manager, name, C.MQOO_INPUT_SHARED) for name in names]
    for name, source in zip(names, sources, strict=True):
        consumer = mq.CBD()
        consumer.CallbackFunction, consumer.CallbackArea = consume, name
        source.cb(operation=C.MQOP_REGISTER, cbd=consumer, md=mq.MD(), gmo=mq.GMO())
    manager.ctl(C.MQOP_START, mq.CTLO())
    sender = connect()
    for name in names * 2:
        sender.put1(name, name.lower().encode())
        assert received.get(timeout=PATIENCE_SECONDS) == (name, name.lower().encode())
    with refused(C.MQRC_HCONN_ASYNC_ACTIVE):
        manager.commit()
    manager.ctl(C.MQOP_STOP, mq.CTLO())
    sender.put1(QUEUE, b"after")
    assert sources[0].get() == b"after"


def asynchronous_put(manager):
    target = mq.Queue(manager, "SMALL", C.MQOO_OUTPUT)
    for _ in range(5):
        target.put(b"x", mq.MD(), mq.PMO(Options=C.MQPMO_ASYNC_RESPONSE))
    status = manager.stat(C.MQSTAT_TYPE_ASYNC_ERROR)
    assert (status.PutSuccessCount, status.PutFailureCount) == (3, 2)
    assert (status.Reason, status.ObjectName.strip(b" \0")) == (C.MQRC_Q_FULL, b"SMALL")
    assert manager.stat(C.MQSTAT_TYPE_ASYNC_ERROR).PutFailureCount == 0


def errors(manager):
    with refused(C.MQRC_Q_MGR_NAME_ERROR):
        connect("ABSENT")
    with refused(C.MQRC_UNKNOWN_OBJECT_NAME):
        mq.Queue(manager, "ABSENT", C.MQOO_OUTPUT)
    with refused(C.MQRC_NOT_OPEN_FOR_INPUT):
        mq.Queue(manager, QUEUE, C.MQOO_OUTPUT).get()
    manager.put1(QUEUE, b"too long")
    with refused(C.MQRC_TRUNCATED_MSG_FAILED):
        mq.Queue(manager, QUEUE).get(3)
    with refused(C.MQRC_ENVIRONMENT_ERROR if ADDRESS else C.MQRC_NO_EXTERNAL_PARTICIPANTS):
        manager.begin()


def administer(manager):
    pcf = mq.PCFExecute(manager, response_wait_interval=PATIENCE_SECONDS * 1000)
    orders = {C.MQCA_Q_NAME: b"ORDERS"}
    pcf.MQCMD_CREATE_Q(orders | {C.MQIA_Q_TYPE: C.MQQT_LOCAL, C.MQIA_MAX_Q_DEPTH: 7})
    manager.put1("ORDERS", b"one")
    [found] = pcf.MQCMD_INQUIRE_Q(
        {C.MQCA_Q_NAME: b"O*"}, [mq.Filter(C.MQIA_CURRENT_Q_DEPTH).greater(0)]
    )
    assert (found[C.MQCA_Q_NAME].strip(), found[C.MQIA_MAX_Q_DEPTH]) == (b"ORDERS", 7)
    with refused(C.MQRC_Q_NOT_EMPTY):
        pcf.MQCMD_DELETE_Q(orders)
    pcf.MQCMD_DELETE_Q(orders | {CF.MQIACF_PURGE: CF.MQPO_YES})
    with refused(C.MQRC_UNKNOWN_OBJECT_NAME):
        pcf.MQCMD_INQUIRE_Q(orders)


def bags(manager):
    """pymqi's C code uses our MQAI."""
    mq.Queue(manager, "DEV.QUEUE.2").put(b"one")
    parameters = {CF.MQIACF_Q_ATTRS: C.MQIA_CURRENT_Q_DEPTH, C.MQCA_Q_NAME: b"DEV.QUEUE*"}
    replies, _, reason = mq.pymqe.mqaiExecute(manager.get_handle(), CF.MQCMD_INQUIRE_Q, parameters)
    assert reason == C.MQRC_NONE
    depths = {reply[C.MQCA_Q_NAME].strip(): reply[C.MQIA_CURRENT_Q_DEPTH] for reply in replies}
    assert depths == {b"DEV.QUEUE.1": 0, b"DEV.QUEUE.2": 1, b"DEV.QUEUE.3": 0}, depths


if __name__ == "__main__":
    connection = mq.connect("QM1", "DEV.APP.SVRCONN", ADDRESS) if ADDRESS else connect()
    globals()[sys.argv[2]](connection)
    connection.disconnect()
    print("passed")
