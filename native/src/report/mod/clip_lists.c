/* Rules for clip lists and animation scripts. The readers in game/text use whatever they can of a list; these rules
 * say whether the game would. */
#include "game/text/script.h"
#include "report/check.h"
#include "report/mod/review.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ENGINES = 8 * sizeof(wm_engines) };

/* `faults` has an entry for each engine of `where`. A base game serves two engines, such as RTCW's two modes, so there
 * a file that the other one accepts may simply be the other one's. */
static void note_faults(wm_review *review, wm_engines where, const char *rule, const wm_fault *faults)
{
    bool is_accepted = false;
    for (wm_engine engine = 0; engine < wm_engine_count(); engine++)
        is_accepted |= where >> engine & 1 && wm_rules_of(engine)->usual_formats && !faults[engine].place;
    wm_severity severity = is_accepted && review->mod->is_base_game ? WM_SEVERITY_WARNING : WM_SEVERITY_ERROR;
    for (wm_engine engine = 0; engine < wm_engine_count(); engine++)
        if (where >> engine & 1 && faults[engine].place)
            wm_review_note_at(review, severity, 1u << engine, rule, faults[engine].place,
                              "%s, and the game ends the map there; %s", faults[engine].found, faults[engine].remedy);
}

bool wm_review_text_fits(wm_review *review, wm_severity severity, wm_engines where, const wm_found *found)
{
    enum { LARGEST_SHORT_LIST = 19998, LARGEST_SCRIPT = 99998 };
    bool is_short_list = wm_is_listed("animation.cfg,weapon.cfg", wm_path_name(found->path));
    unsigned largest = is_short_list ? LARGEST_SHORT_LIST : LARGEST_SCRIPT;
    if (found->size == 0)
        wm_review_note(review, severity, where, "text-size", found->path,
                       "the file is empty, and the game takes it for missing; export it again");
    if (found->size > largest)
        wm_review_note(
            review, severity, where, "text-size", found->path,
            "the file has more than the %u bytes that the game reads, so it is refused; remove some comments", largest);
    return found->size > 0 && found->size <= largest;
}

/* These are the rules that wm_model_check has for a model's list, since a mod may change a list and no model. */
void wm_review_clip_list(wm_review *review, wm_engines where, const wm_clip_table *list)
{
    for (wm_engine engine = 0; engine < wm_engine_count(); engine++) {
        if (!((where & review->mod->engines) >> engine & 1))
            continue;
        wm_findings found = {0};
        wm_check check = {.named_engine = engine, .engines = 1u << engine, .findings = &found};
        wm_check_clip_list(&check, list);
        for (uint32_t f = 0; f < found.count; f++) {
            const wm_finding *finding = &found.items[f];
            /* A base game's groups may be for its other engine. */
            bool is_refused = list->kind == WM_CLIP_LIST_GROUP && !review->mod->is_base_game;
            wm_review_note_mistake(review, is_refused ? WM_SEVERITY_ERROR : finding->severity, 1u << engine,
                                   finding->rule, list->path, finding->message);
        }
        review->arena->failed |= found.arena.failed || check.lookup.arena.failed;
        wm_arena_free(&found.arena);
        wm_arena_free(&check.lookup.arena);
    }
}

/* ---- wolfanim.cfg ---- */

typedef struct wolfanim {
    wm_arena *arena;
    const wm_token *token;
    bool has_names;
    uint32_t row_count;
} wolfanim;

static uint32_t take_words_on_line(wolfanim *in, uint32_t most)
{
    uint32_t count = 0;
    while (count < most && !in->token[count].starts_line)
        count++;
    in->token += count;
    return count;
}

static wm_fault header_fault(wolfanim *in)
{
    while (in->token->kind != WM_TOKEN_END && (in->has_names || !wm_token_starts_with_digit(in->token))) {
        const wm_token *word = in->token++;
        if (wm_token_is(word, "STARTANIMS"))
            break;
        if (wm_token_is(word, "version"))
            in->has_names = strtol(in->token->text, NULL, 10) > 1;
        else if (wm_token_is(word, "footsteps") &&
                 !wm_is_listed("default,normal,boot,flesh,mech,energy", in->token->text))
            return (wm_fault){word, "these footsteps are unknown", "choose normal, boot, flesh, mech or energy"};
        else if (!wm_is_listed("skeletal,sex,footsteps,headoffset", word->text))
            return (wm_fault){word, wm_print(in->arena, "\"%.60s\" is not a keyword of the header", word->text),
                              "remove it, or put VERSION 2 and STARTANIMS above the rows"};
        int arguments = wm_token_is(word, "headoffset") ? 3 : !wm_token_is(word, "skeletal");
        for (; arguments > 0 && in->token->kind != WM_TOKEN_END; arguments--)
            in->token++;
    }
    return (wm_fault){0};
}

static wm_fault rows_fault(wolfanim *in, wm_engine engine)
{
    enum { NEEDED_NUMBERS = 5 };
    uint32_t unnamed_rows = wm_row_layout_of(WM_CLIP_LIST_WOLFANIM).required;
    uint32_t optional_numbers = 1 + wm_engine_has(engine, WM_CLIPS_HAVE_PRIORITY);
    for (; in->token->kind != WM_TOKEN_END && (in->has_names || in->row_count < unnamed_rows); in->row_count++) {
        const wm_token *first = in->token++;
        if (in->has_names && wm_token_is(first, "ENDANIMS"))
            break;
        uint32_t needed = NEEDED_NUMBERS - !in->has_names;
        if (take_words_on_line(in, needed) == needed)
            take_words_on_line(in, optional_numbers);
        else if (first->starts_line)
            return (wm_fault){first, wm_print(in->arena, "the row \"%.60s\" has fewer than 5 numbers", first->text),
                              "give its first frame, length, loop, rate and move speed"};
        else
            return (wm_fault){first, wm_print(in->arena, "\"%.60s\" follows the row's last column", first->text),
                              "remove it, or put a space and // before it"};
    }
    if (!in->has_names && in->row_count < unnamed_rows)
        return (wm_fault){in->token, "the list has no VERSION 2, and fewer than 130 rows",
                          "name each row, and add VERSION 2 at the top"};
    return (wm_fault){0};
}

static wm_fault head_rows_fault(wolfanim *in)
{
    const wm_token *start = in->token;
    if (start->kind == WM_TOKEN_END || (in->has_names && !wm_token_is(start, "HEADFRAMES")))
        return (wm_fault){0};
    in->token++;
    for (uint32_t row = 0; row < WM_HEAD_ROWS; row++) {
        in->token += in->token->kind != WM_TOKEN_END;
        if (take_words_on_line(in, 2 + in->has_names) < 1u + in->has_names)
            return (wm_fault){start, "the head has fewer than 15 whole rows", "add the rest, or remove them all"};
    }
    return (wm_fault){0};
}

void wm_review_wolfanim(wm_review *review, wm_engines where, const wm_found *found, const wm_clip_table *clips)
{
    if (!wm_review_text_fits(review, WM_SEVERITY_ERROR, where, found))
        return;
    wm_side_file file = wm_side_file_read(&review->lookup, found);
    const wm_token *tokens = wm_tokenise_exactly(&review->lookup, &file);
    wm_fault faults[MOST_ENGINES] = {0};
    for (wm_engine engine = 0; engine < wm_engine_count(); engine++) {
        wolfanim in = {&review->lookup.arena, .token = tokens};
        wm_fault fault = header_fault(&in);
        if (!fault.place)
            fault = rows_fault(&in, engine);
        faults[engine] = fault.place ? fault : head_rows_fault(&in);
    }
    note_faults(review, where, "clip-list", faults);
    wm_review_clip_list(review, where, clips);
}

/* ---- Animation groups ---- */

static bool has_every_number(const wm_row_text *row)
{
    enum { FEWEST_COLUMNS = 7 };
    bool has_all = row->column_count >= FEWEST_COLUMNS;
    for (uint32_t c = 0; c < row->column_count; c++)
        has_all &= wm_token_is_number(&row->numbers[c]);
    return has_all;
}

void wm_review_group(wm_review *review, wm_engines where, const wm_clip_table *clips)
{
    const wm_token *start = clips->files.count > 0 ? wm_preprocess(&review->lookup, clips->files.files, NULL) : NULL;
    if (start && !(wm_token_is(start, "animgroup") && wm_token_is_punctuation(start + 1, '{')))
        wm_review_note_at(review, WM_SEVERITY_ERROR, where, "clip-list", start,
                          "the file does not start with \"animgroup {\", so the game reads no clip from it; add that");
    const wm_clip *clip = clips->clips;
    const wm_clip *end = clip ? clip + clips->count : NULL;
    while (clip != end && has_every_number(&clip->text))
        clip++;
    if (clip != end)
        wm_review_note_at(review, WM_SEVERITY_ERROR, where, "clip-list", clip->text.name,
                          "the row \"%s\" has fewer than 7 numbers, so the game reads no clip after it; give its first "
                          "frame, length, loop, rate, move speed, blend time and whether it is reversed",
                          clip->name);
    wm_review_clip_list(review, where, clips);
}

/* ---- Scripts ---- */

static void check_named_clips(wm_review *review, wm_engines where, const wm_script *script, const wm_clip_table *clips)
{
    wm_arena *arena = &review->lookup.arena;
    wm_table known = {0};
    for (uint32_t c = 0; c < clips->count; c++)
        wm_path_table_set(&known, arena, clips->clips[c].name, review);
    const wm_token *first = NULL;
    const char **lacking = NULL;
    size_t count = 0;
    for (uint32_t c = 0; c < script->clip_count; c++) {
        const wm_token *name = script->clips[c];
        if (wm_path_table_get(&known, name->text))
            continue;
        first = first ? first : name;
        wm_path_table_set(&known, arena, name->text, review);
        WM_APPEND(arena, lacking, count, name->text);
    }
    if (first)
        wm_review_note_at(review, WM_SEVERITY_ERROR, where, "script-clip", first,
                          "the script names %s, which %s lacks, and the game ends the map there; add a row for each to "
                          "the list, or name clips that it has",
                          wm_print_list(arena, lacking, count), clips->path);
}

void wm_review_script(wm_review *review, wm_engines where, const wm_found *found, const wm_clip_table *clips)
{
    if (!wm_review_text_fits(review, WM_SEVERITY_ERROR, where, found))
        return;
    wm_side_file file = wm_side_file_read(&review->lookup, found);
    wm_fault faults[MOST_ENGINES] = {0};
    for (wm_engine engine = 0; engine < wm_engine_count(); engine++) {
        if (!(where >> engine & 1))
            continue;
        wm_script script = wm_script_parse(&review->lookup, &file, engine);
        faults[engine] = script.fault;
        if (clips->path)
            check_named_clips(review, 1u << engine, &script, clips);
    }
    note_faults(review, where, "script", faults);
}
