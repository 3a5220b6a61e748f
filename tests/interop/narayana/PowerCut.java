import jakarta.transaction.TransactionManager;
import java.io.Serializable;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * A participant that ends the process when its turn comes, if POWER_CUT names its moment. Narayana
 * takes participants in the order in which they were enlisted.
 */
final class PowerCut implements XAResource, Serializable {
    private static final long serialVersionUID = 1;
    private static final String MOMENT = System.getenv("POWER_CUT");

    static void arrange(String moment, TransactionManager transactions) throws Exception {
        if (moment.equals(MOMENT)) {
            transactions.getTransaction().enlistResource(new PowerCut());
        }
    }

    @Override
    public int prepare(Xid xid) {
        cutIf("before the decision".equals(MOMENT));
        return XA_OK;
    }

    /** Recovery calls this again, in a process that has no such moment. */
    @Override
    public void commit(Xid xid, boolean inOnePhase) {
        cutIf(MOMENT != null);
    }

    private static void cutIf(boolean isTime) {
        if (isTime) {
            Runtime.getRuntime().halt(9);
        }
    }

    @Override
    public void start(Xid xid, int flags) {}

    @Override
    public void end(Xid xid, int flags) {}

    @Override
    public void rollback(Xid xid) {}

    @Override
    public void forget(Xid xid) {}

    @Override
    public Xid[] recover(int flags) {
        return new Xid[0];
    }

    @Override
    public boolean isSameRM(XAResource other) {
        return other == this;
    }

    @Override
    public int getTransactionTimeout() {
        return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        return false;
    }
}
