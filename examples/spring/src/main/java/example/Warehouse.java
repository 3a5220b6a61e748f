package example;

import org.springframework.jms.annotation.JmsListener;
import org.springframework.messaging.handler.annotation.Header;
import org.springframework.stereotype.Component;

/** Answers orders. Taking an order and sending its answer are one transaction. */
@Component
class Warehouse {
    static final String ORDERS = "DEV.QUEUE.1";

    @JmsListener(destination = ORDERS)
    String fulfil(String item, @Header("JMSXDeliveryCount") int attempt) {
        if (item.equals("eggs") && attempt == 1) {
            // The container rolls back, and the order comes again.
            throw new IllegalStateException("dropped the eggs");
        }
        return "shipped %s at attempt %d".formatted(item, attempt);
    }
}
