import java.io.File;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.store.kahadb.KahaDBPersistenceAdapter;

/** ClassicBroker PORT FOLDER: ActiveMQ Classic, of which Maven Central has only the jars. */
public final class ClassicBroker {
    private ClassicBroker() {}

    public static void main(String[] arguments) throws Exception {
        var store = new KahaDBPersistenceAdapter();
        store.setDirectory(new File(arguments[1], "kahadb"));
        store.setJournalDiskSyncStrategy("always");
        // A sync costs less in a file that has been written before.
        store.setPreallocationStrategy("zeros");
        store.setPreallocationScope("entire_journal_async");

        var broker = new BrokerService();
        broker.setDataDirectory(arguments[1]);
        broker.setPersistenceAdapter(store);
        broker.setUseJmx(false);
        broker.setAdvisorySupport(false);
        broker.addConnector("tcp://127.0.0.1:" + arguments[0]);
        broker.start();
        System.out.println("Started");
        broker.waitUntilStopped();
    }
}
