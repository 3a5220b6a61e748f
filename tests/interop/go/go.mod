module quoin.test/scenarios

go 1.19

require github.com/ibm-messaging/mq-golang/v5 v5.6.0
