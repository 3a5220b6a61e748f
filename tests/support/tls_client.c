/* Connects with an MQCD and an MQSCO, and passes a message through DEV.QUEUE.1.
 *
 *   tls_client [NAME=VALUE]...
 *
 * `address`, `channel`, `cipher`, `peer` and `channel-label` go in the MQCD. `keys`, `password`,
 * `label`, `hardware`, `reset`, `fips`, `suite-b`, `policy` and `records` go in the MQSCO. `size`
 * is the message's length. With `consume=1` a callback takes three such messages. With `hold=1` it
 * prints `ready` when connected, and waits for its standard input to end.
 *
 * It prints the reason code of the first call that fails, or 0, and whether OpenSSL was loaded. */
#include <dlfcn.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmqc.h>
#include <cmqxc.h>

static char** arguments;
static MQHCONN connection = MQHC_UNUSABLE_HCONN;
static MQHOBJ queue = MQHO_NONE;
static MQLONG completion;
static MQLONG reason;
static MQLONG size;
static unsigned char* body;
static sem_t consumed;

static char* text_of(const char* name) {
    const size_t length = strlen(name);
    char* value = "";
    for (char** each = arguments; *each != NULL; ++each) {
        if (strncmp(*each, name, length) == 0 && (*each)[length] == '=') {
            value = *each + length + 1;
        }
    }
    return value;
}

static MQLONG number_of(const char* name) {
    return (MQLONG)strtol(text_of(name), NULL, 10);
}

static void fill(char* field, size_t width, const char* name) {
    memcpy(field, text_of(name), strnlen(text_of(name), width - 1) + 1);
}

static void finish(void) {
    const int has_openssl = dlopen("libssl.so.3", RTLD_LAZY | RTLD_NOLOAD) != NULL;
    printf("%d %s\n", (int)reason, has_openssl ? "loaded" : "unloaded");
    exit(0);
}

static void check(void) {
    if (reason != MQRC_NONE) {
        finish();
    }
}

static void connect_as_told(void) {
    MQCD channel = {MQCD_CLIENT_CONN_DEFAULT};
    channel.Version = MQCD_VERSION_11;
    channel.MaxMsgLength = 100 * 1024 * 1024;
    fill(channel.ConnectionName, sizeof channel.ConnectionName, "address");
    fill(channel.ChannelName, sizeof channel.ChannelName, "channel");
    fill(channel.SSLCipherSpec, sizeof channel.SSLCipherSpec, "cipher");
    fill(channel.CertificateLabel, sizeof channel.CertificateLabel, "channel-label");
    channel.SSLPeerNamePtr = text_of("peer");
    channel.SSLPeerNameLength = (MQLONG)strlen(text_of("peer"));

    MQSCO tls = {MQSCO_DEFAULT};
    tls.Version = MQSCO_VERSION_6;
    fill(tls.KeyRepository, sizeof tls.KeyRepository, "keys");
    fill(tls.CertificateLabel, sizeof tls.CertificateLabel, "label");
    fill(tls.CryptoHardware, sizeof tls.CryptoHardware, "hardware");
    tls.KeyRepoPasswordPtr = text_of("password");
    tls.KeyRepoPasswordLength = (MQLONG)strlen(text_of("password"));
    tls.KeyResetCount = number_of("reset");
    tls.FipsRequired = number_of("fips");
    tls.EncryptionPolicySuiteB[1] = number_of("suite-b");
    tls.CertificateValPolicy = number_of("policy");
    tls.AuthInfoRecCount = number_of("records");

    MQCNO options = {MQCNO_DEFAULT};
    options.Version = MQCNO_VERSION_4;
    options.ClientConnPtr = &channel;
    options.SSLConfigPtr = &tls;
    MQCONNX("QM1", &options, &connection, &completion, &reason);
    check();
}

static void put(void) {
    MQMD descriptor = {MQMD_DEFAULT};
    MQPMO options = {MQPMO_DEFAULT};
    MQPUT(connection, queue, &descriptor, &options, size, body, &completion, &reason);
    check();
}

static void compare(const void* data, MQLONG length) {
    if (length != size || memcmp(data, body, (size_t)size) != 0) {
        abort();
    }
}

static void get(void) {
    MQMD descriptor = {MQMD_DEFAULT};
    MQGMO options = {MQGMO_DEFAULT};
    MQLONG length = 0;
    void* place = malloc((size_t)size + 1);
    MQGET(connection, queue, &descriptor, &options, size, place, &length, &completion, &reason);
    check();
    compare(place, length);
    free(place);
}

static void on_message(MQHCONN own, MQMD* descriptor, MQGMO* options, void* data, MQCBC* context) {
    (void)own, (void)descriptor, (void)options;
    compare(data, context->DataLength);
    sem_post(&consumed);
}

static void consume(int count) {
    MQMD descriptor = {MQMD_DEFAULT};
    MQGMO options = {MQGMO_DEFAULT};
    MQCBD callback = {MQCBD_DEFAULT};
    MQCTLO control = {MQCTLO_DEFAULT};
    options.Version = MQGMO_VERSION_2;
    options.MatchOptions = MQMO_NONE;
    callback.CallbackFunction = (MQPTR)on_message;
    sem_init(&consumed, 0, 0);
    MQCB(connection, MQOP_REGISTER, &callback, queue, &descriptor, &options, &completion, &reason);
    check();
    MQCTL(connection, MQOP_START, &control, &completion, &reason);
    check();
    while (count-- > 0) {
        sem_wait(&consumed);
    }
    MQCTL(connection, MQOP_STOP, &control, &completion, &reason);
    check();
}

int main(int count, char** given) {
    (void)count;
    arguments = given;
    size = number_of("size");
    body = malloc((size_t)size + 1);
    for (MQLONG index = 0; index < size; ++index) {
        body[index] = (unsigned char)(index % 251);
    }
    connect_as_told();
    if (number_of("hold")) {
        puts("ready");
        fflush(stdout);
        while (getchar() != EOF) {
        }
    }
    MQOD object = {MQOD_DEFAULT};
    strcpy(object.ObjectName, "DEV.QUEUE.1");
    MQOPEN(connection, &object, MQOO_INPUT_SHARED | MQOO_OUTPUT, &queue, &completion, &reason);
    check();
    put();
    if (number_of("consume")) {
        put();
        put();
        consume(3);
    } else {
        get();
    }
    MQDISC(&connection, &completion, &reason);
    finish();
}
