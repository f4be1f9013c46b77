/* wolfmodel ls */
#include "commands.h"
#include "input.h"
#include "print.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

static char *joined(const char *const *words, uint32_t count)
{
    char *text = reallocate(NULL, 1, 1);
    size_t length = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t size = strlen(words[i]);
        text = reallocate(text, length + size + 2, 1);
        memcpy(text + length, words[i], size);
        length += size;
        text[length++] = ' ';
    }
    text[length] = '\0';
    return text;
}

static void print_paths(wm_buffer *json)
{
    cJSON *entries = parse_json(json);
    if (!entries->child)
        print_message("nothing was found");
    for (const cJSON *entry = entries->child; entry; entry = entry->next)
        print_line("%s", json_text(entry, "path"));
    cJSON_Delete(entries);
}

static bool list(const options *chosen, const char *words)
{
    wm_game *game;
    wm_buffer *json = NULL;
    wm_error err;
    if (!succeeded(open_game(chosen, NULL, &game, &err), &err, NULL))
        return false;
    print_game_warnings(game);
    wm_status status = wm_game_list(game, words, chosen->given[OPTION_ALL] ? WM_LIST_EVERY_FILE : 0, &json, &err);
    wm_game_free(game);
    if (!succeeded(status, &err, NULL))
        return false;
    if (chosen->given[OPTION_JSON])
        print_json(json);
    else
        print_paths(json);
    return true;
}

int run_ls(const options *chosen)
{
    options adjusted = *chosen;
    uint32_t first_word = chosen->games.count == 0;
    if (first_word > chosen->operands.count) {
        print_message("ls needs a game folder or a .pk3; usage: wolfmodel ls DIR [WORD...]");
        return STATUS_BAD_USAGE;
    }
    if (first_word)
        adjusted.games = (word_list){chosen->operands.words, 1};
    char *words = chosen->operands.count
                      ? joined(chosen->operands.words + first_word, chosen->operands.count - first_word)
                      : NULL;
    bool fine = list(&adjusted, words);
    free(words);
    return fine ? STATUS_FINE : STATUS_FAILED;
}
