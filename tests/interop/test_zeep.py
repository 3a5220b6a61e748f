"""zeep, a SOAP client that knows nothing of Quoin, calls the example service by its WSDL."""

from decimal import Decimal

import pytest
import requests
import zeep
from lxml import etree
from support.flows import flows_on
from support.web_flows import copy_example

PAYMENTS = "{urn:example:payments}"
ENVELOPES = {
    "Soap11": "{http://schemas.xmlsoap.org/soap/envelope/}",
    "Soap12": "{http://www.w3.org/2003/05/soap-envelope}",
}
SENDER = {"Soap11": "soap:Client", "Soap12": "soap:Sender"}


@pytest.fixture(scope="module")
def served(lasting_network, tmp_path_factory):
    folder = tmp_path_factory.mktemp("zeep")
    qm = lasting_network.manager("QM1")
    with flows_on(qm, folder) as flows, requests.Session() as session:
        file, port = copy_example("soap", folder)
        flows.run(file)
        session.trust_env = False
        transport = zeep.Transport(session=session)
        yield qm, zeep.Client(f"http://127.0.0.1:{port}/payments?wsdl", transport=transport)


@pytest.fixture(params=ENVELOPES)
def binding(request):
    return request.param


@pytest.fixture
def service(served, binding):
    return served[1].bind("Payments", binding)


def test_a_payment_is_queued_and_answered(served, service):
    qm, _ = served
    payee = "Müller & Söhne <GmbH> 株式会社"
    answer = service.Pay(payee=payee, amount=Decimal("120.50"))
    assert (answer.payee, answer.state) == (payee, "queued")
    queued = etree.fromstring(qm.quoin("get", "SOAP.PAYMENTS"))
    assert queued.tag == PAYMENTS + "Pay"
    assert [part.text for part in queued] == [payee, "120.50"]


def test_the_fault_of_the_wsdl_has_its_detail(served, service, binding):
    qm, client = served
    with pytest.raises(zeep.exceptions.Fault) as caught:
        service.Pay(payee="x", amount=10001)
    assert (caught.value.code, caught.value.message) == (SENDER[binding], "10001 is over the limit")
    [detail] = caught.value.detail
    assert (
        client.get_element(PAYMENTS + "OverLimit").parse(detail, client.wsdl.types).limit == 10000
    )
    assert qm.depth("SOAP.PAYMENTS") == 0


def test_a_failed_step_is_a_fault(service, binding):
    with pytest.raises(zeep.exceptions.Fault, match="an amount above 0") as caught:
        service.Pay(payee="x", amount=-1)
    assert caught.value.code == SENDER[binding]


def test_a_mandatory_header_is_not_ignored(served, service, binding):
    header = etree.Element("{urn:other}Signature", {ENVELOPES[binding] + "mustUnderstand": "1"})
    with pytest.raises(zeep.exceptions.Fault, match="Signature") as caught:
        service.Pay(payee="x", amount=1, _soapheaders=[header])
    assert caught.value.code == "soap:MustUnderstand"
    assert served[0].depth("SOAP.PAYMENTS") == 0
