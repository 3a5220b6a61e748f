/* Reads an application's configuration file, from C. Link with -lquoin.
 *
 * Only the library makes these structures, and later releases may add members at their ends. So
 * keep the pointer that you are given, and copy no structure. Every string is NUL-terminated, is
 * never NULL, and lives until its structure is freed. Any thread may call these functions. */
#ifndef QUOIN_CONFIG_H
#define QUOIN_CONFIG_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A keyword that is absent or DEFAULT has its default, which for every string is "". */
typedef struct QuoinConfig {
    const char* qmanager;
    const char* input_qname;
    const char* output_qname;
    const char* reply_qname;
    const char* error_qname;
    const char* error_filename;
    const char* error_mail_addr;
    /* The two halves of database_login. Keep both out of logs. */
    const char* database_user;
    const char* database_password;
    int32_t sleep_time;   /* In seconds. */
    int32_t message_size; /* In bytes. */
    int32_t warnings_allowed;
} QuoinConfig;

/* The first fault in a file. It never repeats the file's text, so it is safe to log. */
typedef struct QuoinConfigError {
    const char* message; /* For people: "FILE:LINE:COLUMN: what is wrong". */
    const char* file;
    const char* keyword; /* The nearest keyword, in lower case. "" if there is no word to go by. */
    int32_t line;        /* Both count from 1, and are 0 for a fault of the whole file. */
    int32_t column;
} QuoinConfigError;

/* Returns the configuration, or NULL. Unless `error` is NULL, *error is set to the fault, or to
 * NULL on success. The caller frees both. */
const QuoinConfig* read_config_file(const char* path, const QuoinConfigError** error);

/* These accept NULL. */
void quoin_free_config(const QuoinConfig* config);
void quoin_free_config_error(const QuoinConfigError* error);

#ifdef __cplusplus
}
#endif

#endif
