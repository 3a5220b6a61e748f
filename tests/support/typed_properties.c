/* typed_properties QUEUE QMGR
 * Gets a message, and prints its text and each property as `name type value`. Then forwards it to
 * the same queue, with one more property of each type. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmqc.h>

static MQHCONN connection;
static MQLONG completion;
static MQLONG reason;

static void check(const char* verb) {
    if (completion != MQCC_OK) {
        fprintf(stderr, "%s ended with reason %d\n", verb, (int)reason);
        exit(1);
    }
}

static MQHMSG new_handle(void) {
    MQCMHO options = {MQCMHO_DEFAULT};
    MQHMSG handle = MQHM_NONE;
    MQCRTMH(connection, &options, &handle, &completion, &reason);
    check("MQCRTMH");
    return handle;
}

static void print_properties(MQHMSG handle) {
    char name[64];
    char value[256];
    MQCHARV all = {MQPROP_INQUIRE_ALL};
    MQPD descriptor = {MQPD_DEFAULT};
    MQIMPO options = {MQIMPO_DEFAULT};
    options.ReturnedName.VSPtr = name;
    options.ReturnedName.VSBufSize = sizeof name;
    for (;;) {
        MQLONG type = MQTYPE_AS_SET;
        MQLONG length = 0;
        options.Options = MQIMPO_INQ_NEXT | MQIMPO_QUERY_LENGTH;
        MQINQMP(connection, handle, &options, &all, &descriptor, &type, 0, NULL, &length,
                &completion, &reason);
        if (reason == MQRC_PROPERTY_NOT_AVAILABLE) {
            return;
        }
        MQLONG as_text = type == MQTYPE_NULL ? MQTYPE_NULL : MQTYPE_STRING;
        options.Options = MQIMPO_INQ_PROP_UNDER_CURSOR | MQIMPO_CONVERT_TYPE;
        MQINQMP(connection, handle, &options, &all, &descriptor, &as_text, sizeof value, value,
                &length, &completion, &reason);
        check("MQINQMP");
        printf("%.*s %d %.*s\n", (int)options.ReturnedName.VSLength, name, (int)type, (int)length,
               value);
    }
}

static void set(MQHMSG handle, char* name, MQLONG type, MQLONG length, void* value) {
    MQSMPO options = {MQSMPO_DEFAULT};
    MQPD descriptor = {MQPD_DEFAULT};
    MQCHARV string = {name, 0, 0, MQVS_NULL_TERMINATED, MQCCSI_APPL};
    MQSETMP(connection, handle, &options, &string, &descriptor, type, length, value, &completion,
            &reason);
    check("MQSETMP");
}

static MQHMSG one_of_each_type(void) {
    const MQHMSG handle = new_handle();
    set(handle, "cBoolean", MQTYPE_BOOLEAN, 4, &(MQBOOL){0});
    set(handle, "cByte", MQTYPE_INT8, 1, &(MQINT8){-8});
    set(handle, "cShort", MQTYPE_INT16, 2, &(MQINT16){-16});
    set(handle, "cInteger", MQTYPE_INT32, 4, &(MQLONG){-32});
    set(handle, "cLong", MQTYPE_INT64, 8, &(MQINT64){-9000000000});
    set(handle, "cFloat", MQTYPE_FLOAT32, 4, &(MQFLOAT32){0.1F});
    set(handle, "cDouble", MQTYPE_FLOAT64, 8, &(MQFLOAT64){-1e300});
    set(handle, "cString", MQTYPE_STRING, MQVL_NULL_TERMINATED, " <\"é\" & 'C'> ");
    set(handle, "usr.c.dotted", MQTYPE_STRING, 1, "x");
    set(handle, "cNull", MQTYPE_NULL, 0, NULL);
    set(handle, "JMSType", MQTYPE_STRING, MQVL_NULL_TERMINATED, "from-C");
    return handle;
}

int main(int count, char** arguments) {
    if (count != 3) {
        return 2;
    }
    MQCONN(arguments[2], &connection, &completion, &reason);
    check("MQCONN");
    MQOD object = {MQOD_DEFAULT};
    MQHOBJ queue = MQHO_NONE;
    snprintf(object.ObjectName, sizeof object.ObjectName, "%s", arguments[1]);
    MQOPEN(connection, &object, MQOO_INPUT_SHARED, &queue, &completion, &reason);
    check("MQOPEN");

    char body[16];
    MQLONG length = 0;
    MQGMO get = {MQGMO_DEFAULT};
    get.Version = MQGMO_VERSION_4;
    get.MsgHandle = new_handle();
    MQGET(connection, queue, NULL, &get, sizeof body, body, &length, &completion, &reason);
    check("MQGET");
    printf("%.*s\n", (int)length, body);
    print_properties(get.MsgHandle);

    MQPMO put = {MQPMO_DEFAULT};
    put.Version = MQPMO_VERSION_3;
    put.Action = MQACTP_FORWARD;
    put.OriginalMsgHandle = get.MsgHandle;
    put.NewMsgHandle = one_of_each_type();
    MQPUT1(connection, &object, NULL, &put, length, body, &completion, &reason);
    check("MQPUT1");
    MQDISC(&connection, &completion, &reason);
    return 0;
}
