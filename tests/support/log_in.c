/* Connects with an MQCSP for each line TYPE:USER:PASSWORD of input, and never disconnects. For each
 * it prints the reason code, and the user that a message put on that connection comes from. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmqc.h>

struct Login {
    MQCSP parameters;
    char texts[2048];
};

static void print_user(MQHCONN connection) {
    MQOD queue = {MQOD_DEFAULT};
    MQMD descriptor = {MQMD_DEFAULT};
    MQPMO options = {MQPMO_DEFAULT};
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    memcpy(queue.ObjectName, "DEV.QUEUE.1", sizeof "DEV.QUEUE.1");
    MQPUT1(connection, &queue, &descriptor, &options, 0, NULL, &completion, &reason);
    printf(" %.12s", descriptor.UserIdentifier);
}

int main(void) {
    struct Login login = {{MQCSP_DEFAULT}, ""};
    while (fgets(login.texts, sizeof login.texts, stdin) != NULL) {
        char* user = strchr(login.texts, ':') + 1;
        char* password = strchr(user, ':') + 1;
        /* One is found by a pointer and the other by an offset, since programs use both. */
        login.parameters.AuthenticationType = (MQLONG)strtol(login.texts, NULL, 10);
        login.parameters.CSPUserIdPtr = user;
        login.parameters.CSPUserIdLength = (MQLONG)(password - 1 - user);
        login.parameters.CSPPasswordOffset = (MQLONG)(password - (char*)&login);
        login.parameters.CSPPasswordLength = (MQLONG)strcspn(password, "\n");

        MQCNO options = {MQCNO_DEFAULT};
        options.Version = MQCNO_VERSION_5;
        options.SecurityParmsPtr = &login.parameters;
        MQCHAR48 name = "QM1";
        MQHCONN connection = MQHC_UNUSABLE_HCONN;
        MQLONG completion = MQCC_OK;
        MQLONG reason = MQRC_NONE;
        MQCONNX(name, &options, &connection, &completion, &reason);
        printf("%d", (int)reason);
        if (completion != MQCC_FAILED) {
            print_user(connection);
        }
        printf("\n");
    }
    return 0;
}
