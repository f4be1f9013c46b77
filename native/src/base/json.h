/* Builds the JSON that the library hands out. No call needs checking: a failure shows once, in wm_json_finish. */
#ifndef WM_JSON_H
#define WM_JSON_H

#include "wolfmodel.h"

#include <stdbool.h>

/* A document starts as {0}. */
typedef struct wm_json {
    struct cJSON *root;
    bool failed;
} wm_json;

/* A node is an object or array that can be added to. It is NULL after a failure, and every call accepts that. */
typedef struct cJSON wm_json_node;

/* Each adds one value to `parent`: to an object under `key`, which must be a literal, or to an array if `key` is NULL.
 * The first object or array of a document is its root, and has neither parent nor key. */
wm_json_node *wm_json_object(wm_json *json, wm_json_node *parent, const char *key);
wm_json_node *wm_json_array(wm_json *json, wm_json_node *parent, const char *key);
/* `bytes` may be anything: see wm_text_escape. NULL gives null. */
void wm_json_text(wm_json *json, wm_json_node *parent, const char *key, const char *bytes);
void wm_json_integer(wm_json *json, wm_json_node *parent, const char *key, int64_t value);
/* Writes seven significant digits, or null if `value` is not finite. */
void wm_json_float(wm_json *json, wm_json_node *parent, const char *key, float value);
void wm_json_bool(wm_json *json, wm_json_node *parent, const char *key, bool value);

/* Prints the document and frees it, whether or not that succeeds. */
wm_status wm_json_finish(wm_json *json, wm_buffer **text, wm_error *err);
/* Frees a document that will not be finished. */
void wm_json_discard(wm_json *json);

#endif
