#include "base/json.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/text.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Takes `value`, which is NULL if it could not be made. */
static cJSON *attach(wm_json *json, cJSON *parent, const char *key, cJSON *value)
{
    if (value && !json->failed) {
        if (!json->root)
            return json->root = value;
        if (key ? cJSON_AddItemToObjectCS(parent, key, value) : cJSON_AddItemToArray(parent, value))
            return value;
    }
    cJSON_Delete(value);
    json->failed = true;
    return NULL;
}

wm_json_node *wm_json_object(wm_json *json, wm_json_node *parent, const char *key)
{
    return attach(json, parent, key, cJSON_CreateObject());
}

wm_json_node *wm_json_array(wm_json *json, wm_json_node *parent, const char *key)
{
    return attach(json, parent, key, cJSON_CreateArray());
}

static cJSON *escaped_string(const char *bytes)
{
    size_t size = sizeof "\\xNN" * strlen(bytes) + 1;
    char *escaped = malloc(size);
    if (!escaped)
        return NULL;
    wm_text_escape(escaped, size, bytes);
    cJSON *string = cJSON_CreateString(escaped);
    free(escaped);
    return string;
}

void wm_json_text(wm_json *json, wm_json_node *parent, const char *key, const char *bytes)
{
    attach(json, parent, key, bytes ? escaped_string(bytes) : cJSON_CreateNull());
}

void wm_json_integer(wm_json *json, wm_json_node *parent, const char *key, int64_t value)
{
    attach(json, parent, key, cJSON_CreateNumber((double)value));
}

void wm_json_float(wm_json *json, wm_json_node *parent, const char *key, float value)
{
    /* cJSON prints doubles, and as a double 0.1f reads 0.100000001490116. */
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", value);
    attach(json, parent, key, cJSON_CreateNumber(strtod(digits, NULL)));
}

void wm_json_bool(wm_json *json, wm_json_node *parent, const char *key, bool value)
{
    attach(json, parent, key, cJSON_CreateBool(value));
}

wm_status wm_json_finish(wm_json *json, wm_buffer **text, wm_error *err)
{
    char *printed = json->failed ? NULL : cJSON_Print(json->root);
    wm_json_discard(json);
    *text = NULL;
    if (!printed)
        return wm_out_of_memory(err);
    wm_status status = wm_buffer_create(printed, strlen(printed), text, err);
    cJSON_free(printed);
    return status;
}

void wm_json_discard(wm_json *json)
{
    cJSON_Delete(json->root);
    *json = (wm_json){0};
}
