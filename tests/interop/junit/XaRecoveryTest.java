import static javax.transaction.xa.XAException.XAER_NOTA;
import static javax.transaction.xa.XAException.XA_HEURCOM;
import static javax.transaction.xa.XAException.XA_HEURRB;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.constants.CMQC;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import support.Waiting;
import support.XaClientTest;

class XaRecoveryTest extends XaClientTest {
    @Test
    void preparedWorkSurvivesKillsWithItsMessagesHidden() throws Exception {
        place("committed", "undone", "unprepared");
        prepareTwoMoves().move(new Name(1, "third", ""));
        crash();
        crash();
        assertTrue(qm.log().contains("Transactions in doubt: 2"));
        assertQueues("unprepared", "");
        assertEquals(List.of(1, 2), List.of(qm.depth(QUEUE), qm.depth(OTHER_QUEUE)));
        String refusal = qm.attempt("CLEAR QLOCAL(" + QUEUE + ")", "runmqsc", qm.name).text();
        assertTrue(refusal.contains("2 uncommitted puts or gets"), refusal);

        var party = new Party();
        assertEquals(List.of(FIRST, SECOND), party.recover());
        party.xa.commit(FIRST, false);
        party.xa.rollback(SECOND);
        assertQueues("undone unprepared", "committed");
        crash();
        assertQueues("undone unprepared", "committed");
        assertEquals(List.of(), new Party().recover());
    }

    @Test
    void aScanFindsMoreBranchesThanOneReplyHolds() throws Exception {
        var party = new Party();
        var producer = party.session.createProducer(party.session.createQueue(QUEUE));
        var prepared = new HashSet<Name>();
        for (int number = 0; number < 45; number++) {
            var xid = new Name(number, "g".repeat(64), "q".repeat(64 - number % 4));
            party.within(xid, () -> producer.send(party.session.createMessage()));
            party.prepare(xid);
            prepared.add(xid);
        }
        assertEquals(prepared, new HashSet<>(party.recover()));
    }

    @Test
    void anAdministratorsDecisionIsReportedUntilItIsForgotten() throws Exception {
        place("committed", "undone");
        prepareTwoMoves();
        String listed = qm.run("dspmqtrn", "-m", qm.name);
        assertTrue(listed.contains("formatID 16909060, gtrid_length 5, bqual_length 1"), listed);
        var numbers = Pattern.compile("\\d+,\\d+").matcher(listed).results().toList();
        qm.run("rsvmqtrn", "-m", qm.name, "-c", numbers.get(0).group());
        qm.run("rsvmqtrn", "-m", qm.name, "-b", numbers.get(1).group());
        assertQueues("undone", "committed");
        crash();

        var party = new Party();
        assertEquals(List.of(FIRST, SECOND), party.recover());
        assertCode(XA_HEURCOM, () -> party.xa.rollback(FIRST));
        assertCode(XA_HEURCOM, () -> party.xa.commit(FIRST, false));
        assertCode(XA_HEURRB, () -> party.xa.commit(SECOND, false));
        party.xa.forget(FIRST);
        assertEquals(List.of(SECOND), party.recover());
        qm.run("rsvmqtrn", "-m", qm.name, "-f", numbers.get(1).group());
        assertCode(XAER_NOTA, () -> party.xa.rollback(SECOND));
        assertQueues("undone", "committed");
    }

    @Test
    void publicationsAndReportsWaitForTheOutcome() throws Exception {
        qm.mqsc("DEFINE SUB(NEWS) TOPICSTR('news') DEST(" + QUEUE + ")", "DEFINE QLOCAL(REPORTS)");
        var party = new Party();
        var session = party.session;
        party.within(FIRST, () -> {
            var news = session.createTextMessage("headline");
            news.setIntProperty("JMS_IBM_Retain", 1);
            session.createProducer(session.createTopic("news")).send(news);
            var letter = session.createTextMessage("letter");
            letter.setIntProperty("JMS_IBM_Report_COA", CMQC.MQRO_COA_WITH_FULL_DATA);
            letter.setJMSReplyTo(session.createQueue("REPORTS"));
            session.createProducer(session.createQueue(OTHER_QUEUE)).send(letter);
        });
        party.prepare(FIRST);
        crash();
        var context = context();
        assertQueues("", "");
        assertEquals("", visible("REPORTS"));
        assertNull(context.createConsumer(context.createTopic("news")).receiveNoWait());

        new Party().xa.commit(FIRST, false);
        assertQueues("headline", "letter");
        assertEquals("letter", visible("REPORTS"));
        var late = context.createConsumer(context.createTopic("news"));
        assertEquals("headline", receive(late).getBody(String.class));
    }

    @Test
    void aDelayedMessageWaitsForTheOutcomeAndThenForItsTime() throws Exception {
        String waiting = "SYSTEM.DDELAY.LOCAL.QUEUE";
        var party = new Party();
        var session = party.session;
        var producer = session.createProducer(session.createQueue(QUEUE));
        for (Name xid : List.of(FIRST, SECOND)) {
            party.within(xid, () -> {
                producer.setDeliveryDelay(1);
                producer.send(session.createTextMessage(xid.global()));
                producer.setDeliveryDelay(3_600_000);
                producer.send(session.createTextMessage("in an hour"));
            });
            party.prepare(xid);
        }
        crash();
        assertEquals(List.of(0, 4), List.of(qm.depth(QUEUE), qm.depth(waiting)));

        var later = new Party();
        later.xa.rollback(FIRST);
        later.xa.commit(SECOND, false);
        Waiting.waitUntil("the move", () -> visible(QUEUE).equals("second"));
        crash();
        assertQueues("second", "");
        assertEquals(1, qm.depth(waiting));
    }

    private Party prepareTwoMoves() throws Exception {
        var party = new Party();
        for (Name xid : List.of(FIRST, SECOND)) {
            party.move(xid);
            party.prepare(xid);
        }
        return party;
    }
}
