<?xml version="1.0" encoding="UTF-8"?>
<properties>
  <entry key="CoreEnvironmentBean.nodeIdentifier">shipping</entry>
  <entry key="JTAEnvironmentBean.xaRecoveryNodes">shipping</entry>
  <entry key="RecoveryEnvironmentBean.recoveryModuleClassNames">
    com.arjuna.ats.internal.arjuna.recovery.AtomicActionRecoveryModule
    com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule
  </entry>
  <entry key="JTAEnvironmentBean.xaResourceOrphanFilterClassNames">
    com.arjuna.ats.internal.jta.recovery.arjunacore.JTATransactionLogXAResourceOrphanFilter
    com.arjuna.ats.internal.jta.recovery.arjunacore.JTANodeNameXAResourceOrphanFilter
  </entry>

  <!-- One process does everything in turn, so it needs no sockets of its own, and need not wait. -->
  <entry key="CoreEnvironmentBean.processImplementationClassName">com.arjuna.ats.internal.arjuna.utils.UuidProcessId</entry>
  <entry key="CoordinatorEnvironmentBean.transactionStatusManagerEnable">false</entry>
  <entry key="CoordinatorEnvironmentBean.defaultTimeout">0</entry>
  <entry key="RecoveryEnvironmentBean.recoveryBackoffPeriod">1</entry>
  <entry key="JTAEnvironmentBean.orphanSafetyInterval">0</entry>
</properties>
