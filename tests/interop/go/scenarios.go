// Applications of IBM's Go binding.
//
// Usage: scenarios SCENARIO [ADDRESS]. Without an address it connects locally.
package main

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"strings"
	"time"

	mq "github.com/ibm-messaging/mq-golang/v5/ibmmq"
)

const (
	queueName = "DEV.QUEUE.1"
	anyUse    = mq.MQOO_INPUT_SHARED | mq.MQOO_OUTPUT | mq.MQOO_BROWSE | mq.MQOO_INQUIRE | mq.MQOO_SET
	patience  = time.Minute
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func equal(found, expected any) {
	if !reflect.DeepEqual(found, expected) {
		panic(fmt.Sprintf("found %#v, expected %#v", found, expected))
	}
}

func reason(err error) int32 {
	if err == nil {
		return mq.MQRC_NONE
	}
	return err.(*mq.MQReturn).MQRC
}

func reasonOf[T any](_ T, err error) int32 {
	return reason(err)
}

func isClient() bool {
	return len(os.Args) > 2
}

func connect(name string) (mq.MQQueueManager, error) {
	options := mq.NewMQCNO()
	if isClient() {
		options.Options = mq.MQCNO_CLIENT_BINDING
		options.ClientConn = mq.NewMQCD()
		options.ClientConn.ChannelName = "DEV.APP.SVRCONN"
		options.ClientConn.ConnectionName = os.Args[2]
	}
	return mq.Connx(name, options)
}

func named(name string) *mq.MQOD {
	object := mq.NewMQOD()
	object.ObjectName = name
	return object
}

func putting(options int32) *mq.MQPMO {
	result := mq.NewMQPMO()
	result.Options = options
	return result
}

func getting(options int32) *mq.MQGMO {
	result := mq.NewMQGMO()
	result.Options = options
	return result
}

func put(target mq.MQObject, body string, options int32) error {
	return target.Put(mq.NewMQMD(), putting(options), []byte(body))
}

func getWith(source mq.MQObject, descriptor *mq.MQMD, options *mq.MQGMO) (string, error) {
	body, _, err := source.GetSlice(descriptor, options, make([]byte, 0, 100_000))
	return string(body), err
}

func get(source mq.MQObject, options int32) (string, error) {
	return getWith(source, mq.NewMQMD(), getting(options))
}

func putAndGet(manager *mq.MQQueueManager) {
	target := must(manager.Open(named(queueName), anyUse))
	sent := mq.NewMQMD()
	sent.Format = mq.MQFMT_STRING
	sent.CorrelId = bytes.Repeat([]byte{7}, 24)
	check(put(target, "first", 0))
	check(manager.Put1(named(queueName), sent, putting(0), []byte("Grüße")))
	equal(must(get(target, mq.MQGMO_BROWSE_FIRST)), "first")

	got := mq.NewMQMD()
	got.CorrelId, got.CodedCharSetId = sent.CorrelId, 819
	equal(must(getWith(target, got, getting(mq.MQGMO_CONVERT))), "Gr\xfc\xdfe")
	equal(got.MsgId, sent.MsgId)
	equal(got.PutDateTime, sent.PutDateTime)
	equal(must(get(target, 0)), "first")

	segmented, large := mq.NewMQMD(), strings.Repeat("0123456789", 4096)
	segmented.Version, segmented.MsgFlags = mq.MQMD_VERSION_2, mq.MQMF_SEGMENTATION_ALLOWED
	narrow := must(manager.Open(named("NARROW"), anyUse))
	check(narrow.Put(segmented, putting(0), []byte(large)))
	equal(must(narrow.Inq([]int32{mq.MQIA_CURRENT_Q_DEPTH}))[mq.MQIA_CURRENT_Q_DEPTH], int32(4))
	equal(must(getWith(narrow, segmented, getting(mq.MQGMO_COMPLETE_MSG))), large)
}

func syncpoint(manager *mq.MQQueueManager) {
	target := must(manager.Open(named(queueName), anyUse))
	check(put(target, "lost", mq.MQPMO_SYNCPOINT))
	check(manager.Back())
	check(put(target, "kept", mq.MQPMO_SYNCPOINT))
	check(manager.Cmit())
	for backouts, end := range []func() error{manager.Back, manager.Cmit} {
		got := mq.NewMQMD()
		equal(must(getWith(target, got, getting(mq.MQGMO_SYNCPOINT))), "kept")
		equal(got.BackoutCount, int32(backouts))
		check(end())
	}
	equal(reasonOf(get(target, 0)), mq.MQRC_NO_MSG_AVAILABLE)
}

func inquireAndSet(manager *mq.MQQueueManager) {
	target := must(manager.Open(named(queueName), anyUse))
	values := map[int32]any{
		mq.MQIA_INHIBIT_PUT:  mq.MQQA_PUT_INHIBITED,
		mq.MQCA_TRIGGER_DATA: "from Go",
	}
	check(target.Set(values))
	values[mq.MQCA_Q_NAME] = queueName
	selectors := []int32{mq.MQCA_TRIGGER_DATA, mq.MQIA_INHIBIT_PUT, mq.MQCA_Q_NAME}
	equal(must(target.Inq(selectors)), values)
	equal(reason(put(target, "refused", 0)), mq.MQRC_PUT_INHIBITED)
}

func allProperties(handle mq.MQMessageHandle) map[string]any {
	found := map[string]any{}
	for {
		options := mq.NewMQIMPO()
		if len(found) > 0 {
			options.Options = mq.MQIMPO_INQ_NEXT
		}
		name, value, err := handle.InqMP(options, mq.NewMQPD(), "%")
		if reason(err) == mq.MQRC_PROPERTY_NOT_AVAILABLE {
			return found
		}
		found[name] = must(value, err)
	}
}

func properties(manager *mq.MQQueueManager) {
	target := must(manager.Open(named(queueName), anyUse))
	values := map[string]any{
		"text": "Grüße & <more>", "long": strings.Repeat("x", 1000), "raw": []byte{0, 255},
		"yes": true, "tiny": int8(-8), "short": int16(16), "size": int32(32), "wide": int64(1) << 40,
		"single": float32(1.5), "double": 0.1, "nothing": nil, "unwanted": "gone",
	}
	sent := must(manager.CrtMH(mq.NewMQCMHO()))
	for name, value := range values {
		check(sent.SetMP(mq.NewMQSMPO(), name, mq.NewMQPD(), value))
	}
	check(sent.DltMP(mq.NewMQDMPO(), "unwanted"))
	delete(values, "unwanted")
	putOptions := putting(0)
	putOptions.OriginalMsgHandle = sent
	check(put(target, "plain", 0))
	check(target.Put(mq.NewMQMD(), putOptions, []byte("chosen")))
	check(sent.DltMH(mq.NewMQDMHO()))

	selecting := named(queueName)
	selecting.SelectionString = "size = 32 AND yes"
	source := must(manager.Open(selecting, mq.MQOO_INPUT_SHARED))
	options := getting(mq.MQGMO_PROPERTIES_IN_HANDLE)
	options.MsgHandle = must(manager.CrtMH(mq.NewMQCMHO()))
	equal(must(getWith(source, mq.NewMQMD(), options)), "chosen")
	equal(allProperties(options.MsgHandle), values)
}

func publishAndSubscribe(manager *mq.MQQueueManager) {
	subscribe := func(options int32) (subscription, source mq.MQObject) {
		descriptor := mq.NewMQSD()
		descriptor.Options = mq.MQSO_CREATE | mq.MQSO_MANAGED | options
		descriptor.ObjectString = "prices/+"
		subscription = must(manager.Sub(descriptor, &source))
		return
	}
	_, live := subscribe(0)
	topic := mq.NewMQOD()
	topic.ObjectType, topic.ObjectString = mq.MQOT_TOPIC, "prices/tea"
	check(put(must(manager.Open(topic, mq.MQOO_OUTPUT)), "3.20", mq.MQPMO_RETAIN))

	options := getting(mq.MQGMO_PROPERTIES_IN_HANDLE)
	options.MsgHandle = must(manager.CrtMH(mq.NewMQCMHO()))
	equal(must(getWith(live, mq.NewMQMD(), options)), "3.20")
	_, published, err := options.MsgHandle.InqMP(mq.NewMQIMPO(), mq.NewMQPD(), "MQTopicString")
	equal(must(published, err), "prices/tea")

	subscription, late := subscribe(mq.MQSO_PUBLICATIONS_ON_REQUEST)
	equal(reasonOf(get(late, 0)), mq.MQRC_NO_MSG_AVAILABLE)
	check(subscription.Subrq(mq.NewMQSRO(), mq.MQSR_ACTION_PUBLICATION))
	equal(must(get(late, mq.MQGMO_NO_PROPERTIES)), "3.20")
	check(subscription.Close(0))
}

func callbacks(manager *mq.MQQueueManager) {
	received := make(chan string, 10)
	names := []string{"DEV.QUEUE.1", "DEV.QUEUE.2"}
	for _, name := range names {
		source := must(manager.Open(named(name), mq.MQOO_INPUT_SHARED))
		consumer := mq.NewMQCBD()
		consumer.CallbackArea = name
		consumer.CallbackFunction = func(own *mq.MQQueueManager, _ *mq.MQObject, _ *mq.MQMD,
			_ *mq.MQGMO, body []byte, context *mq.MQCBC, _ *mq.MQReturn) {
			if context.CallType == mq.MQCBCT_MSG_REMOVED {
				check(own.Cmit())
				received <- fmt.Sprint(context.CallbackArea, ":", string(body))
			}
		}
		check(source.CB(mq.MQOP_REGISTER, consumer, mq.NewMQMD(), getting(mq.MQGMO_SYNCPOINT)))
	}
	check(manager.Ctl(mq.MQOP_START, mq.NewMQCTLO()))
	sender := must(connect("QM1"))
	for _, name := range append(names, names...) {
		check(sender.Put1(named(name), mq.NewMQMD(), putting(0), []byte("hello")))
		select {
		case message := <-received:
			equal(message, name+":hello")
		case <-time.After(patience):
			panic("no callback for " + name)
		}
	}
	equal(reason(manager.Back()), mq.MQRC_HCONN_ASYNC_ACTIVE)
	check(manager.Ctl(mq.MQOP_STOP, mq.NewMQCTLO()))
	check(manager.Back())
	equal(reasonOf(get(must(sender.Open(named(queueName), anyUse)), 0)), mq.MQRC_NO_MSG_AVAILABLE)
}

func asynchronousPut(manager *mq.MQQueueManager) {
	target := must(manager.Open(named("SMALL"), mq.MQOO_OUTPUT))
	for count := 0; count < 5; count++ {
		check(put(target, "x", mq.MQPMO_ASYNC_RESPONSE))
	}
	status := mq.NewMQSTS()
	check(manager.Stat(mq.MQSTAT_TYPE_ASYNC_ERROR, status))
	equal([]int32{status.PutSuccessCount, status.PutFailureCount}, []int32{3, 2})
	equal([]any{status.Reason, status.ObjectName}, []any{mq.MQRC_Q_FULL, "SMALL"})
}

func errors(manager *mq.MQQueueManager) {
	equal(reasonOf(connect("ABSENT")), mq.MQRC_Q_MGR_NAME_ERROR)
	_, err := manager.Open(named("ABSENT"), mq.MQOO_OUTPUT)
	equal(strings.Contains(err.Error(), "MQRC_UNKNOWN_OBJECT_NAME [2085]"), true)
	target := must(manager.Open(named(queueName), anyUse))
	check(put(target, "too long", 0))
	length, err := target.Get(mq.NewMQMD(), getting(0), make([]byte, 3))
	equal([]any{length, reason(err)}, []any{8, mq.MQRC_TRUNCATED_MSG_FAILED})
	check(target.Close(0))
	equal(reason(put(target, "closed", 0)), mq.MQRC_HOBJ_ERROR)
}

func main() {
	scenarios := map[string]func(*mq.MQQueueManager){
		"put_and_get":           putAndGet,
		"syncpoint":             syncpoint,
		"inquire_and_set":       inquireAndSet,
		"properties":            properties,
		"publish_and_subscribe": publishAndSubscribe,
		"callbacks":             callbacks,
		"asynchronous_put":      asynchronousPut,
		"errors":                errors,
	}
	manager := must(connect("QM1"))
	scenarios[os.Args[1]](&manager)
	check(manager.Disc())
	fmt.Println("passed")
}
