# quoin size examples/sizing/plan.yaml
# The costs are from IBM's performance report for IBM Integration Bus, and are not Quoin's.
system: Linux
max_load: 70%
pvu_per_core: 70
tables: [aggregation.csv]

flows:
  - name: quotes
    patterns: [aggregation]
    message: xml
    size: 2kB
    persistent: true
    peak: 720000/h
    daily: 4600000

  - name: orders
    # SOAP, routing and transformation.
    cpu_ms: 2.633 + 0.488 + 0.896
    message: xml
    size: 2kB
    peak: 300/s
