/* What the rules of wm_mod_check share. */
#ifndef WM_REVIEW_H
#define WM_REVIEW_H

#include "game/text/exact_tokens.h"
#include "report/findings.h"
#include "report/mod/overlay.h"

typedef struct wm_note {
    wm_severity severity;
    wm_engines where;
    const char *rule, *file, *message;
    uint32_t line; /* This is 0 if the note is about the whole file. */
} wm_note;

/* What a model is for decides how large it should be. */
typedef enum wm_model_use { WM_USED_AS_PART, WM_USED_AS_BODY, WM_USED_AS_WEAPON, WM_USED_AS_PROP } wm_model_use;

/* One pass over a mod's subjects: in the game with the mod, or in the base game alone. */
typedef struct wm_review {
    wm_overlay *mod;
    wm_game *game;
    wm_arena *arena;  /* This is the mod's. */
    wm_lookup lookup; /* wm_review_next_step empties this, so that a whole game is never in memory at once. */
    size_t note_count;
    wm_note **notes;
    wm_table notes_by_text;
    wm_table models, scripts; /* These have been judged. */
    wm_table shaders, images; /* The game loads these for the models. */
} wm_review;

/* Notes something that goes wrong in the engines `where`, if the mod may be for any of them. `file` is a game path, or
 * "" for the whole mod. A message reads "what was found, and why that matters; what to do". Repeats are merged. */
void wm_review_note(wm_review *review, wm_severity severity, wm_engines where, const char *rule, const char *file,
                    const char *format, ...) WM_PRINTF(6);
void wm_review_note_at(wm_review *review, wm_severity severity, wm_engines where, const char *rule,
                       const wm_token *place, const char *format, ...) WM_PRINTF(6);
/* Notes a parser's warning under the file and line that it starts with, or else under `file`. */
void wm_review_note_mistake(wm_review *review, wm_severity severity, wm_engines where, const char *rule,
                            const char *file, const char *mistake);
/* Notes the warnings of the lookup as being about `file`, and frees all that it has read. */
void wm_review_next_step(wm_review *review, const char *file);
/* Adds the notes that the mod is to blame for. `before` is the review of the base game alone. */
void wm_review_deliver(const wm_review *review, const wm_review *before, wm_findings *findings);

/* Gives the file that the game loads for `path`. If there is none, a note says what follows from that. */
wm_found wm_review_require(wm_review *review, wm_severity severity, wm_engines where, const char *path,
                           const char *consequence);
/* True if the mod supplies the file, and the base game does not have the same bytes there. */
bool wm_review_is_changed(wm_review *review, const wm_found *found);

/* ---- The rules ---- */

void wm_review_archives(wm_review *review);
void wm_review_folder_player(wm_review *review, const char *folder);
void wm_review_character_file(wm_review *review, const char *path);
void wm_review_mesh_without_character(wm_review *review, const char *path);
void wm_review_weapon(wm_review *review, const char *path);

/* Assembles a player or weapon in one skin, which may be NULL, and reviews each of its parts. */
void wm_review_parts(wm_review *review, const char *path, const char *skin);
void wm_review_model(wm_review *review, const char *path, wm_model_use use);
void wm_review_skin(wm_review *review, const char *path);
void wm_review_use_shader(wm_review *review, const char *name);

/* These two come last, since they need to know what the models use. */
void wm_review_shader_script(wm_review *review, const wm_found *found);
void wm_review_image(wm_review *review, const wm_found *found);

/* False, after a note, if the game has no room to read the file. */
bool wm_review_text_fits(wm_review *review, wm_severity severity, wm_engines where, const wm_found *found);
void wm_review_clip_list(wm_review *review, wm_engines where, const wm_clip_table *list);
void wm_review_wolfanim(wm_review *review, wm_engines where, const wm_found *found, const wm_clip_table *clips);
void wm_review_group(wm_review *review, wm_engines where, const wm_clip_table *clips);
void wm_review_script(wm_review *review, wm_engines where, const wm_found *found, const wm_clip_table *clips);

#endif
