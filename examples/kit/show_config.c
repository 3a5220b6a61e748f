/* show_config FILE: checks a configuration file, and prints its values except for the login. */
#include <stdio.h>

#include <quoin/config.h>

int main(int argc, char** argv) {
    if (argc != 2) {
        fputs("usage: show_config FILE\n", stderr);
        return 2;
    }
    const QuoinConfigError* error = NULL;
    const QuoinConfig* config = read_config_file(argv[1], &error);
    if (config == NULL) {
        fprintf(stderr, "%s\n", error->message);
        quoin_free_config_error(error);
        return 1;
    }
    printf("qmanager: %s\n", config->qmanager);
    printf("input_qname: %s\n", config->input_qname);
    printf("output_qname: %s\n", config->output_qname);
    printf("reply_qname: %s\n", config->reply_qname);
    printf("error_qname: %s\n", config->error_qname);
    printf("error_filename: %s\n", config->error_filename);
    printf("error_mail_addr: %s\n", config->error_mail_addr);
    printf("sleep_time: %d\n", config->sleep_time);
    printf("message_size: %d\n", config->message_size);
    printf("warnings_allowed: %d\n", config->warnings_allowed);
    printf("database_login: %s\n", config->database_user[0] == '\0' ? "not set" : "set");
    quoin_free_config(config);
    return 0;
}
