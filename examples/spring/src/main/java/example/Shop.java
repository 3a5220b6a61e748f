package example;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.List;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jms.core.JmsTemplate;

/** Sends three orders, and prints the answer to each, which comes on a temporary queue. */
@SpringBootApplication
public class Shop implements CommandLineRunner {
    private final JmsTemplate jms;

    Shop(JmsTemplate jms) {
        this.jms = jms;
    }

    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, arguments).close();
    }

    @Override
    public void run(String... arguments) throws JMSException {
        for (String item : List.of("flour", "eggs", "milk")) {
            Message answer =
                jms.sendAndReceive(Warehouse.ORDERS, session -> session.createTextMessage(item));
            System.out.println(answer == null ? "no answer" : answer.getBody(String.class));
        }
    }
}
