/* wolfmodel pack */
#include "commands.h"
#include "input.h"
#include "print.h"

#include <cJSON.h>

static const char *text_in(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static void print_plan(const cJSON *plan, const char *out)
{
    const cJSON *item;
    size_t written = 0, left_out = 0;
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(plan, "files"))
    {
        bool is_written = cJSON_IsTrue(cJSON_GetObjectItem(item, "written"));
        if (is_written)
            print_line("%s (%s)", text_in(item, "path"), text_in(item, "why"));
        written += is_written;
        left_out += !is_written;
    }
    print_line("%s: the %s %s, in %zu file%s", out, text_in(plan, "kind"), text_in(plan, "name"), written,
               plural(written));
    if (left_out > 0)
        print_line("%s: left out %zu file%s that the base game has", out, left_out, plural(left_out));
    cJSON_ArrayForEach(item, cJSON_GetObjectItem(plan, "warnings"))
        print_message("warning: %s", cJSON_GetStringValue(item));
}

static wm_status write_mod(const options *chosen, const wm_game *game, wm_buffer **plan, wm_error *err)
{
    const char *out = chosen->operands.words[1];
    wm_mod *mod = NULL;
    wm_package *package = NULL;
    wm_status status = wm_mod_create(game, wm_game_opened_path(game), chosen->name, chosen->engine,
                                     WM_MOD_ALL_FILES_IF_STOCK, &mod, err);
    if (status == WM_OK)
        status = wm_mod_finish(mod, out, err);
    if (status == WM_OK)
        status = wm_mod_package(mod, &package, err);
    if (status == WM_OK)
        status = wm_package_save(package, out, err);
    if (status == WM_OK)
        status = wm_mod_describe(mod, plan, err);
    wm_package_free(package);
    wm_mod_free(mod);
    return status;
}

/* The mod is judged on top of the base game alone, which is all that its players will have. */
static int check_written(const options *chosen, const char *base_folder)
{
    options check = *chosen;
    check.operands = (word_list){chosen->operands.words + 1, 1};
    check.games = (word_list){&base_folder, base_folder != NULL};
    return run_check(&check);
}

int run_pack(const options *chosen)
{
    wm_game *game = NULL;
    wm_buffer *json = NULL;
    wm_error err;
    wm_status status = open_game(chosen, chosen->operands.words[0], &game, &err);
    if (status == WM_OK)
        status = write_mod(chosen, game, &json, &err);
    wm_game_free(game);
    if (!succeeded(status, &err, NULL))
        return STATUS_FAILED;
    cJSON *plan = cJSON_Parse(wm_buffer_data(json));
    wm_buffer_free(json);
    if (!plan) {
        print_message("there is not enough memory");
        return STATUS_FAILED;
    }
    print_plan(plan, chosen->operands.words[1]);
    int checked = check_written(chosen, text_in(plan, "base_folder"));
    cJSON_Delete(plan);
    return checked;
}
