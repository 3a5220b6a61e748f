/* compressing CONNAME CHANNEL HEADER_METHOD DATA_METHOD QUEUE TASK [COUNT]: a client whose MQCD
 * asks for compression.
 *
 *   stream      puts COUNT messages of ten bytes, each at a later hundredth of a second
 *   correlated  the same, each with a random CorrelId
 *   echo        sends standard input by MQPUT and MQPUT1, takes it back by MQGET and by a consumer,
 *               and writes both to standard output */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmqc.h>
#include <cmqxc.h>

enum { longest = 4 * 1024 * 1024 };

static MQHCONN connection;
static MQHOBJ queue;
static MQOD object = {MQOD_DEFAULT};
static MQLONG completion;
static MQLONG reason;

static void check(const char* call) {
    if (completion != MQCC_OK) {
        fprintf(stderr, "%s: reason %d\n", call, (int)reason);
        exit(1);
    }
}

static void stream(int count, int is_correlated) {
    for (int number = 0; number < count; ++number) {
        MQMD descriptor = {MQMD_DEFAULT};
        MQPMO options = {MQPMO_DEFAULT};
        for (size_t place = 0; is_correlated && place < sizeof descriptor.CorrelId; ++place) {
            descriptor.CorrelId[place] = (MQBYTE)random();
        }
        MQPUT(connection, queue, &descriptor, &options, 10, "0123456789", &completion, &reason);
        check("MQPUT");
        usleep(10000);
    }
}

static void consume(MQHCONN own, MQMD* descriptor, MQGMO* options, MQBYTE* data, MQCBC* context) {
    (void)descriptor;
    (void)options;
    fwrite(data, 1, (size_t)context->DataLength, stdout);
    MQCTLO control = {MQCTLO_DEFAULT};
    MQCTL(own, MQOP_STOP, &control, &completion, &reason);
}

static void echo(void) {
    static MQBYTE data[longest];
    MQLONG size = (MQLONG)fread(data, 1, longest, stdin);
    MQPUT(connection, queue, &(MQMD){MQMD_DEFAULT}, &(MQPMO){MQPMO_DEFAULT}, size, data,
          &completion, &reason);
    check("MQPUT");
    MQPUT1(connection, &object, &(MQMD){MQMD_DEFAULT}, &(MQPMO){MQPMO_DEFAULT}, size, data,
           &completion, &reason);
    check("MQPUT1");

    memset(data, 0xFF, longest);
    MQGET(connection, queue, &(MQMD){MQMD_DEFAULT}, &(MQGMO){MQGMO_DEFAULT}, longest, data, &size,
          &completion, &reason);
    check("MQGET");
    fwrite(data, 1, (size_t)size, stdout);

    MQCBD consumer = {MQCBD_DEFAULT};
    consumer.CallbackFunction = (MQPTR)consume;
    MQCB(connection, MQOP_REGISTER, &consumer, queue, &(MQMD){MQMD_DEFAULT},
         &(MQGMO){MQGMO_DEFAULT}, &completion, &reason);
    check("MQCB");
    MQCTL(connection, MQOP_START_WAIT, &(MQCTLO){MQCTLO_DEFAULT}, &completion, &reason);
    check("MQCTL");
}

int main(int count, char** arguments) {
    if (count < 7) {
        return 2;
    }
    MQCD channel = {MQCD_CLIENT_CONN_DEFAULT};
    channel.Version = MQCD_VERSION_8;
    memcpy(channel.ConnectionName, arguments[1], strlen(arguments[1]));
    memcpy(channel.ChannelName, arguments[2], strlen(arguments[2]));
    channel.HdrCompList[0] = (MQLONG)strtol(arguments[3], NULL, 10);
    channel.MsgCompList[0] = (MQLONG)strtol(arguments[4], NULL, 10);
    MQCNO options = {MQCNO_DEFAULT};
    options.Version = MQCNO_VERSION_2;
    options.ClientConnPtr = &channel;
    MQCONNX("", &options, &connection, &completion, &reason);
    check("MQCONNX");

    const int is_echo = strcmp(arguments[6], "echo") == 0;
    memcpy(object.ObjectName, arguments[5], strlen(arguments[5]));
    MQOPEN(connection, &object, MQOO_OUTPUT | (is_echo ? MQOO_INPUT_SHARED : 0), &queue,
           &completion, &reason);
    check("MQOPEN");
    if (is_echo) {
        echo();
    } else {
        stream((int)strtol(arguments[7], NULL, 10), strcmp(arguments[6], "correlated") == 0);
    }
    MQDISC(&connection, &completion, &reason);
    return 0;
}
