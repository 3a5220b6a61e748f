import static javax.transaction.xa.XAException.XAER_DUPID;
import static javax.transaction.xa.XAException.XAER_INVAL;
import static javax.transaction.xa.XAException.XAER_NOTA;
import static javax.transaction.xa.XAException.XAER_PROTO;
import static javax.transaction.xa.XAException.XA_RBROLLBACK;
import static javax.transaction.xa.XAResource.TMFAIL;
import static javax.transaction.xa.XAResource.TMJOIN;
import static javax.transaction.xa.XAResource.TMNOFLAGS;
import static javax.transaction.xa.XAResource.TMRESUME;
import static javax.transaction.xa.XAResource.TMSUCCESS;
import static javax.transaction.xa.XAResource.TMSUSPEND;
import static javax.transaction.xa.XAResource.XA_RDONLY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.jakarta.jms.MQXAConnectionFactory;
import jakarta.jms.ServerSession;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import support.Waiting;
import support.XaClientTest;

class XaTest extends XaClientTest {
    @Test
    void workIsCommittedInOnePhaseOrTwo() throws Exception {
        place("one", "two");
        var party = new Party();
        party.move(FIRST);
        assertQueues("two", "");
        party.xa.commit(FIRST, true);
        party.move(SECOND);
        party.prepare(SECOND);
        assertQueues("", "one");
        party.xa.commit(SECOND, false);
        party.connection.close();
        assertFalse(qm.log().matches("(?s).*(refused|XAER|Lost).*"), qm.log());
        crash();
        assertQueues("", "one two");
    }

    @Test
    void aRollbackBeforeOrAfterPreparingCountsAsADelivery() throws Exception {
        place("one", "two");
        var party = new Party();
        party.move(FIRST);
        party.xa.rollback(FIRST);
        party.move(SECOND);
        party.prepare(SECOND);
        party.xa.rollback(SECOND);
        assertQueues("one two", "");
        party.within(
            FIRST, () -> assertEquals(3, party.take(QUEUE).getIntProperty("JMSXDeliveryCount")));
    }

    @Test
    void aBranchThatChangedNothingEndsWhenItIsPrepared() throws Exception {
        var party = new Party();
        party.within(FIRST,
            () -> party.session.createConsumer(party.session.createQueue(QUEUE)).receiveNoWait());
        assertEquals(XA_RDONLY, party.xa.prepare(FIRST));
        assertEquals(List.of(), party.recover());
        assertCode(XAER_NOTA, () -> party.xa.commit(FIRST, false));
    }

    @Test
    void aSuspendedBranchKeepsItsWorkApart() throws Exception {
        var party = new Party();
        party.xa.start(FIRST, TMNOFLAGS);
        party.send(QUEUE, "before");
        party.xa.end(FIRST, TMSUSPEND);
        party.within(SECOND, () -> party.send(QUEUE, "meanwhile"));
        party.xa.start(FIRST, TMRESUME);
        party.send(QUEUE, "after");
        party.xa.end(FIRST, TMSUCCESS);
        party.xa.rollback(SECOND);
        party.xa.commit(FIRST, true);
        assertQueues("before after", "");
    }

    @Test
    void otherConnectionsJoinABranchAndFinishIt() throws Exception {
        var starter = new Party();
        var joiner = new Party();
        starter.xa.start(FIRST, TMNOFLAGS);
        joiner.xa.start(FIRST, TMJOIN);
        starter.send(QUEUE, "starter");
        joiner.send(QUEUE, "joiner");
        starter.xa.end(FIRST, TMSUCCESS);
        assertCode(XAER_PROTO, () -> starter.xa.prepare(FIRST));
        joiner.xa.end(FIRST, TMSUCCESS);
        starter.connection.close();
        joiner.connection.close();
        new Party().prepare(FIRST);
        new Party().xa.commit(FIRST, false);
        assertQueues("starter joiner", "");
    }

    @Test
    void failedWorkCanOnlyBeRolledBack() throws Exception {
        var party = new Party();
        for (Name xid : List.of(FIRST, SECOND)) {
            party.xa.start(xid, TMNOFLAGS);
            party.send(QUEUE, "doomed");
            party.xa.end(xid, TMFAIL);
        }
        assertCode(XA_RBROLLBACK, () -> party.xa.start(FIRST, TMJOIN));
        assertCode(XA_RBROLLBACK, () -> party.xa.prepare(FIRST));
        assertCode(XA_RBROLLBACK, () -> party.xa.commit(SECOND, true));
        assertEquals(0, qm.depth(QUEUE));
    }

    @Test
    void eachMisuseHasItsCodeAndHarmsNothing() throws Exception {
        var party = new Party();
        var xa = party.xa;
        var other = new Party().xa;
        assertCode(XAER_NOTA, () -> xa.start(FIRST, TMJOIN));
        assertCode(XAER_NOTA, () -> xa.start(FIRST, TMRESUME));
        assertCode(XAER_NOTA, () -> xa.end(FIRST, TMSUCCESS));
        assertCode(XAER_NOTA, () -> xa.prepare(FIRST));
        assertCode(XAER_NOTA, () -> xa.rollback(FIRST));
        assertCode(XAER_NOTA, () -> xa.forget(FIRST));
        assertCode(XAER_INVAL, () -> xa.start(FIRST, TMSUCCESS));
        assertCode(XAER_INVAL, () -> xa.start(new Name(-1, "null", ""), TMNOFLAGS));

        xa.start(FIRST, TMNOFLAGS);
        party.send(QUEUE, "kept");
        assertCode(XAER_DUPID, () -> other.start(FIRST, TMNOFLAGS));
        assertCode(XAER_PROTO, () -> other.start(FIRST, TMRESUME));
        assertCode(XAER_PROTO, () -> other.end(FIRST, TMSUCCESS));
        assertCode(XAER_PROTO, () -> other.rollback(FIRST));
        assertCode(XAER_PROTO, () -> xa.start(SECOND, TMNOFLAGS));
        assertCode(XAER_PROTO, () -> xa.commit(FIRST, true));
        assertCode(XAER_INVAL, () -> xa.end(FIRST, TMNOFLAGS));

        xa.end(FIRST, TMSUCCESS);
        assertCode(XAER_PROTO, () -> xa.end(FIRST, TMSUCCESS));
        assertCode(XAER_PROTO, () -> xa.commit(FIRST, false));

        party.prepare(FIRST);
        assertCode(XAER_PROTO, () -> xa.prepare(FIRST));
        assertCode(XAER_PROTO, () -> xa.start(FIRST, TMJOIN));
        assertCode(XAER_PROTO, () -> xa.commit(FIRST, true));
        assertCode(XAER_NOTA, () -> xa.forget(FIRST));
        xa.commit(FIRST, false);
        assertQueues("kept", "");
        assertTrue(qm.log().contains("got XAER_DUPID: there is such a branch already"));
    }

    @Test
    void aDroppedSocketUndoesOnlyWhatIsNotPrepared() throws Exception {
        place("prepared", "ended", "active");
        var relay = newRelay();
        var party = new Party(relay.port());
        party.move(FIRST);
        party.prepare(FIRST);
        party.move(SECOND);
        party.xa.start(new Name(1, "third", ""), TMNOFLAGS);
        party.take(QUEUE);
        relay.dropSockets();
        Waiting.waitUntil("the backouts", () -> visible(QUEUE).equals("ended active"));

        var later = new Party();
        assertEquals(List.of(FIRST), later.recover());
        assertCode(XAER_NOTA, () -> later.xa.prepare(SECOND));
        later.xa.commit(FIRST, false);
        assertQueues("ended active", "prepared");
    }

    @Test
    void aCloseInTheMiddleOfABranchLeavesTheOutcomeToItsManager() throws Exception {
        place("one");
        var party = new Party();
        party.xa.start(FIRST, TMNOFLAGS);
        party.send(OTHER_QUEUE, party.take(QUEUE).getBody(String.class));
        party.connection.close();
        assertQueues("", "");
        party.xa.end(FIRST, TMSUCCESS);
        party.xa.rollback(FIRST);
        assertQueues("one", "");
    }

    @Test
    void aRefusedSendThatNobodyHeardOfDoomsTheBranch() throws Exception {
        qm.mqsc("ALTER QLOCAL(" + QUEUE + ") MAXDEPTH(1)");
        var context = keep(aim(new MQXAConnectionFactory()).createXAContext());
        var xa = context.getXAResource();
        xa.start(FIRST, TMNOFLAGS);
        context.createProducer().send(context.createQueue(QUEUE), "fits");
        context.createProducer().send(context.createQueue(QUEUE), "does not");
        assertCode(XA_RBROLLBACK, () -> xa.end(FIRST, TMSUCCESS));
        xa.rollback(FIRST);
        assertEquals(0, qm.depth(QUEUE));
    }

    @Test
    void aSessionThatIsNotEnlistedCannotSend() throws Exception {
        var party = new Party();
        assertReason(2072, () -> party.send(QUEUE, "outside"));
        party.within(FIRST, () -> party.send(QUEUE, "inside"));
        party.xa.commit(FIRST, true);
        assertQueues("inside", "");
    }

    /** This is how an application server feeds a message-driven bean. */
    @Test
    void aConnectionConsumerDeliversWithinABranch() throws Exception {
        place("one");
        var party = new Party();
        var heard = new LinkedBlockingQueue<Object>();
        var loaded = new LinkedBlockingQueue<Session>();
        party.session.setMessageListener(heard::add);
        var worker = new ServerSession() {
            @Override
            public Session getSession() {
                return party.session;
            }

            @Override
            public void start() {
                loaded.add(party.session);
            }
        };
        var queue = party.session.createQueue(QUEUE);
        party.connection.createConnectionConsumer(queue, null, () -> worker, 1);
        party.within(FIRST, Waiting.next(loaded)::run);
        party.prepare(FIRST);
        party.xa.commit(FIRST, false);
        assertEquals(List.of(1, 0), List.of(heard.size(), qm.depth(QUEUE)));
    }
}
