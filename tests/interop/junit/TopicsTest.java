import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.msg.client.jakarta.wmq.WMQConstants;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import support.ClientTest;
import support.Texts;
import support.Waiting;

class TopicsTest extends ClientTest {
    private static final String TOPIC = "dev/a";

    /** The client allows an identifier once in a process, where other tests are running too. */
    private JMSContext identified(String clientId) throws JMSException {
        var context = context();
        context.setClientID(clientId + qm.host);
        return context;
    }

    private static void publish(JMSContext context, String topic, String... texts) {
        for (String text : texts) {
            context.createProducer()
                .setProperty("text", text)
                .send(context.createTopic(topic), text);
        }
    }

    private static JMSConsumer durable(JMSContext context, String topic, String selector) {
        return context.createDurableConsumer(context.createTopic(topic), "name", selector, false);
    }

    private boolean hasManagedQueue() throws Exception {
        return qm.mqsc("DISPLAY QLOCAL(SYSTEM.*)").contains("SYSTEM.MANAGED.");
    }

    @Test
    void eachSubscriberHasWhatIsPublishedWhileItIsThere() throws Exception {
        var context = context();
        var topic = context.createTopic(TOPIC);
        publish(context, TOPIC, "before");
        var first = context.createConsumer(topic);
        var choosy = context().createConsumer(topic, "text LIKE 't%'");
        publish(context, TOPIC, "one", "two");
        assertEquals("one two", Texts.drain(first));
        assertEquals("two", Texts.drain(choosy));
        publish(context, TOPIC, "unread");
        first.close();
        choosy.close();
        assertFalse(hasManagedQueue());
        assertEquals("", Texts.drain(context.createConsumer(topic)));
    }

    @Test
    void wildcardsStandForLevelsOrForCharacters() throws Exception {
        var context = context();
        var expected = Map.of("dev/#", "dev dev/a dev/ab dev/a/b", "dev/+", "dev/a dev/ab", "+/a/#",
            "dev/a dev/a/b other/a");
        var consumers = new HashMap<String, JMSConsumer>();
        for (String pattern : expected.keySet()) {
            consumers.put(pattern, context.createConsumer(context.createTopic(pattern)));
        }
        var byCharacters = factory();
        byCharacters.setWildcardFormat(WMQConstants.WMQ_WILDCARD_CHAR_ONLY);
        var other = keep(byCharacters.createContext());
        var starred = other.createConsumer(other.createTopic("dev/a*"));
        var watcher = context.createConsumer(context.createTopic("other/#"));
        for (String topic : List.of("dev", "dev/a", "dev/ab", "dev/a/b", "other/a")) {
            publish(context, topic, topic);
        }
        for (String pattern : expected.keySet()) {
            assertEquals(expected.get(pattern), Texts.drain(consumers.get(pattern)), pattern);
        }
        assertEquals("dev/a dev/ab dev/a/b", Texts.drain(starred));
        assertEquals("topic://other/a", receive(watcher).getJMSDestination().toString());
    }

    @Test
    void noLocalLeavesOutEverySessionOfItsConnection() throws Exception {
        var own = identified("client");
        var topic = own.createTopic(TOPIC);
        var plain = own.createConsumer(topic, null, true);
        var choosy = own.createConsumer(topic, "text <> 'unwanted'", true);
        var durable = own.createDurableConsumer(topic, "name", null, true);
        publish(own, TOPIC, "own");
        publish(keep(own.createContext(JMSContext.AUTO_ACKNOWLEDGE)), TOPIC, "sibling's");
        publish(context(), TOPIC, "other's", "unwanted");
        qm.run("quoin", "publish", TOPIC, "C's", "-P", "text=C's");
        assertEquals("other's unwanted C's", Texts.drain(plain));
        assertEquals("other's C's", Texts.drain(choosy));
        assertEquals("other's unwanted C's", Texts.drain(durable));
    }

    @Test
    void aDurableSubscriptionWithNoLocalIsResumedByANewConnection() throws Exception {
        var first = identified("client");
        first.createDurableConsumer(first.createTopic(TOPIC), "name", null, true);
        first.close();
        publish(context(), TOPIC, "meanwhile");
        var second = identified("client");
        var consumer = second.createDurableConsumer(second.createTopic(TOPIC), "name", null, true);
        publish(second, TOPIC, "own");
        assertEquals("meanwhile", Texts.drain(consumer));
    }

    @Test
    void aPublicationWaitsForItsCommit() throws Exception {
        var listening = context();
        var heard = new LinkedBlockingQueue<Message>();
        listening.createConsumer(listening.createTopic("dev/+")).setMessageListener(heard::add);
        var publisher = context(JMSContext.SESSION_TRANSACTED);
        publish(publisher, TOPIC, "dropped");
        publisher.rollback();
        publish(publisher, TOPIC, "last");
        qm.run("quoin", "publish", TOPIC, "first");
        assertEquals("first", Waiting.next(heard).getBody(String.class));
        publisher.commit();
        assertEquals("last", Waiting.next(heard).getBody(String.class));
    }

    @Test
    void aRetainedPublicationGreetsALaterSubscriber() throws Exception {
        var context = context();
        var topic = context.createTopic(TOPIC);
        context.createProducer()
            .setProperty(WMQConstants.JMS_IBM_RETAIN, WMQConstants.RETAIN_PUBLICATION)
            .send(topic, "old")
            .send(topic, "new");
        assertEquals("new", Texts.drain(context.createConsumer(topic)));
    }

    @Test
    void aDurableSubscriptionOutlivesAKillUntilItIsUnsubscribed() throws Exception {
        var before = identified("client");
        durable(before, TOPIC, "text <> 'unwanted'").close();
        publish(before, TOPIC, "kept", "unwanted");
        before.close();
        qm.kill();
        qm.start();
        var after = identified("client");
        var consumer = durable(after, TOPIC, "text <> 'unwanted'");
        assertEquals("kept", Texts.drain(consumer));
        assertThrows(JMSRuntimeException.class, () -> after.unsubscribe("name"));
        publish(after, TOPIC, "unread");
        consumer.close();
        after.unsubscribe("name");
        assertFalse(hasManagedQueue());
        assertThrows(InvalidDestinationRuntimeException.class, () -> after.unsubscribe("name"));
        assertEquals("", Texts.drain(durable(after, TOPIC, "text <> 'unwanted'")));
    }

    @Test
    void anotherTopicOrSelectorStartsADurableSubscriptionAfresh() throws Exception {
        var context = identified("client");
        durable(context, TOPIC, "text = 'old'").close();
        publish(context, TOPIC, "old");
        try (var consumer = durable(context, TOPIC, null)) {
            publish(context, TOPIC, "any");
            assertEquals("any", Texts.drain(consumer));
        }
        publish(context, TOPIC, "left");
        var consumer = durable(context, "dev/b", null);
        publish(context, TOPIC, "a");
        publish(context, "dev/b", "b");
        assertEquals("b", Texts.drain(consumer));
    }

    @Test
    void aDurableSubscriptionIsOneClientsAndHasOneConsumer() throws Exception {
        var first = identified("first");
        var ofFirst = durable(first, TOPIC, null);
        var ofSecond = durable(identified("second"), TOPIC, null);
        var sibling = keep(first.createContext(JMSContext.AUTO_ACKNOWLEDGE));
        assertThrows(JMSRuntimeException.class, () -> durable(sibling, TOPIC, null));
        assertThrows(JMSRuntimeException.class,
            () -> sibling.createSharedDurableConsumer(sibling.createTopic(TOPIC), "name"));
        publish(first, TOPIC, "each");
        assertEquals("each", Texts.drain(ofFirst));
        assertEquals("each", Texts.drain(ofSecond));
    }

    @Test
    void sharedConsumersDivideOneSubscriptionThatEndsWithTheLast() throws Exception {
        var publisher = context();
        var topic = publisher.createTopic(TOPIC);
        var first = context().createSharedConsumer(topic, "name");
        var second = context().createSharedConsumer(topic, "name");
        publish(publisher, TOPIC, "1", "2", "3");
        assertEquals("1", receive(first).getBody(String.class));
        assertEquals("2", receive(second).getBody(String.class));
        first.close();
        publish(publisher, TOPIC, "4");
        assertEquals("3 4", Texts.drain(second));
        second.close();
        assertFalse(hasManagedQueue());
    }

    @Test
    @SuppressWarnings("deprecation") // Applications from before JMS 2.0 share in this way.
    void clonesShareADurableSubscription() throws Exception {
        var factory = factory();
        factory.setCloneSupport(WMQConstants.WMQ_CLONE_ENABLED);
        factory.setClientID(qm.host);
        var context = keep(factory.createContext());
        var first = durable(context, TOPIC, null);
        var second = durable(keep(context.createContext(JMSContext.AUTO_ACKNOWLEDGE)), TOPIC, null);
        publish(context, TOPIC, "1", "2");
        assertEquals("1", receive(first).getBody(String.class));
        assertEquals("2", Texts.drain(second));
    }

    @Test
    void sharedListenersHearEachPublicationOnce() throws Exception {
        var publisher = context();
        var topic = publisher.createTopic(TOPIC);
        var heard = new LinkedBlockingQueue<Message>();
        for (int count = 0; count < 3; ++count) {
            context().createSharedConsumer(topic, "name").setMessageListener(heard::add);
        }
        qm.run("quoin", "publish", TOPIC, "same", "--count", 60);
        var identifiers = new HashSet<String>();
        for (int count = 0; count < 60; ++count) {
            assertTrue(identifiers.add(Waiting.next(heard).getJMSMessageID()));
        }
        publish(publisher, TOPIC, "last");
        assertEquals("last", Waiting.next(heard).getBody(String.class));
    }

    @Test
    void aSharedSubscriptionCannotChangeUnderItsConsumers() throws Exception {
        var context = context();
        var other = context();
        var topic = context.createTopic(TOPIC);
        var plain = context.createSharedConsumer(topic, "plain");
        var durable = context.createSharedDurableConsumer(topic, "durable");
        publish(context, TOPIC, "before");
        var elsewhere = other.createTopic("dev/b");
        assertThrows(
            JMSRuntimeException.class, () -> other.createSharedConsumer(elsewhere, "plain"));
        assertThrows(JMSRuntimeException.class,
            () -> other.createSharedConsumer(topic, "plain", "text = 'x'"));
        assertThrows(JMSRuntimeException.class,
            () -> other.createSharedDurableConsumer(elsewhere, "durable"));
        assertThrows(JMSRuntimeException.class,
            () -> other.createSharedDurableConsumer(topic, "durable", "text = 'x'"));
        assertThrows(JMSRuntimeException.class, () -> other.unsubscribe("durable"));
        publish(context, TOPIC, "after");
        assertEquals("before after", Texts.drain(plain));
        assertEquals("before after", Texts.drain(durable));
    }

    @Test
    void aSharedDurableSubscriptionOutlivesItsConsumersAndAKill() throws Exception {
        var before = context();
        var topic = before.createTopic(TOPIC);
        before.createSharedDurableConsumer(topic, "name").close();
        publish(before, TOPIC, "1", "2");
        before.close();
        qm.kill();
        qm.start();
        var after = context();
        try (var first = after.createSharedDurableConsumer(topic, "name");
            var second = context().createSharedDurableConsumer(topic, "name")) {
            assertEquals("1", receive(second).getBody(String.class));
            assertEquals("2", Texts.drain(first));
        }
        assertTrue(hasManagedQueue());
        after.unsubscribe("name");
        assertFalse(hasManagedQueue());
    }

    @Test
    void sharedSubscriptionsOfOneNameDifferByDurability() throws Exception {
        var context = context();
        var topic = context.createTopic(TOPIC);
        var durable = context.createSharedDurableConsumer(topic, "name");
        var plain = context.createSharedConsumer(topic, "name");
        publish(context, TOPIC, "each");
        assertEquals("each", Texts.drain(durable));
        assertEquals("each", Texts.drain(plain));
    }
}
