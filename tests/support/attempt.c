/* For each line `USER PASSWORD ACTION TARGET` of input, logs in, does that, and prints the reason
 * code of the first call that fails, or 0. */
#include <stdio.h>
#include <string.h>

#include <cmqc.h>

static MQHCONN connection;
static MQLONG completion;
static MQLONG reason;

static void log_in(char* user, char* password) {
    MQCSP parameters = {MQCSP_DEFAULT};
    parameters.AuthenticationType = MQCSP_AUTH_USER_ID_AND_PWD;
    parameters.CSPUserIdPtr = user;
    parameters.CSPUserIdLength = (MQLONG)strlen(user);
    parameters.CSPPasswordPtr = password;
    parameters.CSPPasswordLength = (MQLONG)strlen(password);
    MQCNO options = {MQCNO_DEFAULT};
    options.Version = MQCNO_VERSION_5;
    options.SecurityParmsPtr = &parameters;
    MQCHAR48 name = "QM1";
    MQCONNX(name, &options, &connection, &completion, &reason);
}

static MQOD queue_named(const char* name) {
    MQOD queue = {MQOD_DEFAULT};
    memcpy(queue.ObjectName, name, strnlen(name, sizeof queue.ObjectName));
    return queue;
}

static MQHOBJ open_object(MQOD* object, MQLONG options) {
    MQHOBJ handle = MQHO_UNUSABLE_HOBJ;
    MQOPEN(connection, object, options, &handle, &completion, &reason);
    return handle;
}

static void put_one(MQOD* queue, MQLONG report, const char* replies) {
    MQMD descriptor = {MQMD_DEFAULT};
    MQPMO options = {MQPMO_DEFAULT};
    descriptor.Report = report;
    memcpy(descriptor.ReplyToQ, replies, strnlen(replies, sizeof descriptor.ReplyToQ));
    options.Options = MQPMO_NO_SYNCPOINT;
    MQPUT1(connection, queue, &descriptor, &options, 0, NULL, &completion, &reason);
}

/* The subscription, if it has a name, is called after the topic. */
static void subscribe(char* topic, MQLONG options, MQHOBJ queue) {
    MQSD descriptor = {MQSD_DEFAULT};
    MQHOBJ subscription = MQHO_NONE;
    descriptor.Options = options;
    descriptor.ObjectString.VSPtr = topic;
    descriptor.ObjectString.VSLength = MQVS_NULL_TERMINATED;
    if ((options & MQSO_DURABLE) != 0) {
        descriptor.SubName = descriptor.ObjectString;
    }
    MQSUB(connection, &descriptor, &queue, &subscription, &completion, &reason);
}

static MQLONG open_options_for(const char* action) {
    static const struct {
        const char* action;
        MQLONG options;
    } opens[] = {{"put", MQOO_OUTPUT},
                 {"get", MQOO_INPUT_SHARED},
                 {"browse", MQOO_BROWSE},
                 {"set", MQOO_SET},
                 {"setall", MQOO_OUTPUT | MQOO_SET_ALL_CONTEXT}};
    for (size_t index = 0; index < sizeof opens / sizeof *opens; ++index) {
        if (strcmp(action, opens[index].action) == 0) {
            return opens[index].options;
        }
    }
    return 0;
}

static void use_topic(const char* action, char* topic) {
    if (strcmp(action, "publish") == 0) {
        MQOD object = {MQOD_DEFAULT};
        object.Version = MQOD_VERSION_4;
        object.ObjectType = MQOT_TOPIC;
        object.ObjectString.VSPtr = topic;
        object.ObjectString.VSLength = MQVS_NULL_TERMINATED;
        open_object(&object, MQOO_OUTPUT);
    } else if (strcmp(action, "subscribe") == 0) {
        subscribe(topic, MQSO_CREATE | MQSO_MANAGED, MQHO_NONE);
    } else if (strcmp(action, "durable") == 0) {
        subscribe(topic, MQSO_CREATE | MQSO_RESUME | MQSO_MANAGED | MQSO_DURABLE | MQSO_ANY_USERID,
                  MQHO_NONE);
    } else if (strcmp(action, "subscribe-queue") == 0) {
        MQOD queue = queue_named("APP.EU.IN");
        subscribe(topic, MQSO_CREATE, open_object(&queue, MQOO_INPUT_SHARED));
    } else if (strcmp(action, "connect") != 0) {
        reason = MQRC_FUNCTION_ERROR;
    }
}

static void act(const char* action, char* target) {
    MQOD queue = queue_named(target);
    if (open_options_for(action) != 0) {
        open_object(&queue, open_options_for(action));
    } else if (strcmp(action, "put1") == 0) {
        put_one(&queue, MQRO_NONE, "");
    } else if (strcmp(action, "reports") == 0) {
        queue = queue_named("APP.IN");
        put_one(&queue, MQRO_COA | MQRO_COD, target);
    } else if (strcmp(action, "news-with-report") == 0) {
        queue = queue_named("APP.NEWS");
        put_one(&queue, MQRO_COD, target);
    } else if (strcmp(action, "alternate") == 0) {
        queue = queue_named("APP.OUT");
        memcpy(queue.AlternateUserId, target, strnlen(target, sizeof queue.AlternateUserId));
        open_object(&queue, MQOO_OUTPUT | MQOO_ALTERNATE_USER_AUTHORITY);
    } else if (strcmp(action, "temporary") == 0) {
        open_object(&queue, MQOO_INPUT_SHARED);
        if (completion != MQCC_FAILED) {
            put_one(&queue, MQRO_NONE, "");
        }
    } else if (strcmp(action, "delete") == 0) {
        MQHOBJ handle = open_object(&queue, MQOO_INQUIRE);
        MQCLOSE(connection, &handle, MQCO_DELETE_PURGE, &completion, &reason);
    } else {
        use_topic(action, target);
    }
}

int main(void) {
    char user[64];
    char password[64];
    char action[64];
    char target[64];
    while (scanf("%63s %63s %63s %63s", user, password, action, target) == 4) {
        log_in(user, password);
        MQLONG outcome = reason;
        if (completion != MQCC_FAILED) {
            act(action, target);
            outcome = reason;
            MQDISC(&connection, &completion, &reason);
        }
        printf("%d\n", (int)outcome);
        fflush(stdout);
    }
    return 0;
}
