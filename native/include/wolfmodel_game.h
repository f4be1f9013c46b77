/* wolfmodel: game folders, skins, shaders, clips, whole characters and packages. The rules of wolfmodel.h hold.
 * SPDX-License-Identifier: MIT
 *
 * Game paths  A `path` here is relative to the game folder: "models/players/multi/body.mds". Letter case and slash
 *             direction do not matter. One that would lead out of the folder names nothing.
 * Side files  A mistake in a skin, shader, clip list or character is never an error. It becomes a warning that
 *             starts with "file:line: ", and the rest of the file is used.
 * JSON        Later releases may add fields. */
#ifndef WOLFMODEL_GAME_H
#define WOLFMODEL_GAME_H

#include "wolfmodel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An archive's entry may inflate to WM_MAX_FILE_SIZE, and never past the size that the archive states for it. */
#define WM_MAX_TEXT_SIZE (1u << 22) /* bytes of a side file, with all that it includes */
#define WM_MAX_GAME_PATH 255u       /* bytes */
#define WM_MAX_INCLUDE_DEPTH 8u
#define WM_MAX_CLIPS 4096u
#define WM_MAX_SKIN_ENTRIES 4096u
#define WM_MAX_PARTS 64u

/* ---- Game folders ---- */

typedef struct wm_game wm_game;

/* Builds the search path. Any of the three names may be NULL or "", but not all.
 *   folder      a game folder (main, etmain, baseq3, a mod's), the install folder above it, or one .pk3
 *   mod_folder  goes on top: a folder, a .pk3, or the name of a folder beside the game folder
 *   file        what the user is opening: a file on disk, or else a game path. The game folder that a disk file lies
 *               in, or failing that its own folder, joins the search path, and its game path gives that very file
 *   engine      decides the search order; WM_ENGINE_ANY goes by the game folder's name
 * A mod's folder brings the base game beside it along. A broken archive is a warning. */
WM_API wm_status wm_game_open(const char *folder, const char *mod_folder, const char *file, wm_engine engine,
                              wm_game **game, wm_error *err);
WM_API void wm_game_free(wm_game *game);

/* The game path of `file`, to pass to the calls below; "" if none was given. */
WM_API const char *wm_game_opened_path(const wm_game *game);
/* The folders and archives on disk, in the order searched. */
WM_API uint32_t wm_game_source_count(const wm_game *game);
WM_API const char *wm_game_source(const wm_game *game, uint32_t source);
WM_API uint32_t wm_game_warning_count(const wm_game *game);
WM_API const char *wm_game_warning(const wm_game *game, uint32_t warning);

/* The game path of a file on disk, which need not exist yet. With a NULL `game`, or outside its folders, the game
 * folder is inferred. WM_ERR_NOT_FOUND if the file lies in none. */
WM_API wm_status wm_game_path_of(const wm_game *game, const char *file, wm_buffer **path, wm_error *err);

enum { WM_LIST_EVERY_FILE = 1 }; /* not only models */

/* The models whose paths hold every one of the space-separated `words` (NULL for all), sorted, each once:
 *   [{"path": "models/...", "size": bytes, "source": the folder or archive that supplies it}] */
WM_API wm_status wm_game_list(const wm_game *game, const char *words, uint32_t flags, wm_buffer **json, wm_error *err);

WM_API wm_status wm_game_read(const wm_game *game, const char *path, wm_buffer **bytes, wm_error *err);

/* An .md3 that is not there is looked for as .mdc, and the reverse. An MDM is given the skeleton of the game path
 * `mdx`, or for NULL or "" that of wm_game_find_mdx; if there is none, it has no frames. */
WM_API wm_status wm_game_load_model(const wm_game *game, const char *path, const char *mdx, wm_model **model,
                                    wm_error *err);

/* The game path of the MDX that poses an MDM: the one of the same name beside it, else the first of its .char's
 * animation group, else another beside it, else the first of any group. WM_ERR_NOT_FOUND if there is none. */
WM_API wm_status wm_game_find_mdx(const wm_game *game, const char *mdm_path, wm_buffer **mdx_path, wm_error *err);

/* ---- Materials, skins and whole characters ----
 * The first of these calls reads the game's shader scripts and keeps them, so `game` is not const. */

/* What a shader name looks like. `model_path` may be NULL; an image that is not where its name says is looked for
 * beside that model.
 *   {"shader": the name,
 *    "script": the .shader file that defines it, or null,
 *    "image": game path of the texture, or null,    "file": that image on disk, or null if it is in an archive,
 *    "missing": the image that was wanted and not found, or null,
 *    "misplaced": the image was only found beside the model, where the game does not look,
 *    "upside_down": a top-down TGA, which the game shows flipped compared with an image editor,
 *    "alpha_test": "none" | "gt0" | "lt128" | "ge128",
 *    "blend": "opaque" | "blend" | "add" | "filter" | "invisible",
 *    "sides": "outside" | "inside" | "both",
 *    "clamp": the image does not repeat,    "environment": it is a reflection, and does not use the UVs} */
WM_API wm_status wm_game_material(wm_game *game, const char *shader, const char *model_path, wm_buffer **json,
                                  wm_error *err);

enum { WM_ASSEMBLE_ALONE = 1 }; /* only the model named, with its own skins and clips */

/* Everything needed to show the character or weapon that `path` belongs to. `path` is a model, a .char, a .weap, a
 * .skin, a clip list, or a character's folder. `skin` is one of "skins", the game path of a .skin, or NULL or "" for
 * the default; `head_skin` likewise, and by default follows `skin`. To switch skins, call again: the accessories and
 * the head's model may change too. Only a root model that cannot be loaded is an error.
 *   {"kind": "model" | "q3" | "rtcw" | "rtcw-split" | "et" | "weapon",    "name": "multi",
 *    "skin": the one used, or "",    "skins": [names],    "head_skin": likewise,    "head_skins": [names],
 *    "parts": [{                     parents come first; part 0 is the root
 *       "role": "model" | "body" | "legs" | "torso" | "head" | "hand" | "weapon" | "barrel" | "flash", or an
 *               accessory's key without md3_, such as "hat",
 *       "path": game path,    "mdx": an MDM's skeleton, or null,    "skin": game path of its .skin, or null,
 *       "parent": a part, or -1,    "tag": the parent's tag, or "",
 *       "tag_index": that tag's number, or -1 if the parent has none, and the part sits at the parent's origin,
 *       "scale": playerscale, for the root, else 1,    "lift": to add to Z after scaling,
 *       "frame_count": n,    "rest_frame": the frame to show while no clip drives the part,
 *       "hidden": the game shows it only at times (a muzzle flash, a rank),
 *       "surfaces": [{"name": as in the model, "material": index, "hidden": as above (a blink)}]}],
 *    "materials": [as wm_game_material gives],    "missing_textures": [names; one of the warnings lists them too],
 *    "clip_list": game path of the list, or null,    "clip_list_kind": as wm_clip_list_name gives,
 *    "clips": [{as wm_clips_describe gives, and
 *       "parts": [{"part": index, "first": frame, "count": the clip's, or 1 for a part that holds still}],
 *       "hidden_parts": [indices]}],     a part that is not in "parts" is not driven: a torso clip leaves the legs
 *    "warnings": [sentences]} */
WM_API wm_status wm_game_assemble(wm_game *game, const char *path, const char *skin, const char *head_skin,
                                  uint32_t flags, wm_buffer **json, wm_error *err);

/* The text of a .skin that gives each of `keys` (a surface's name, an md3_ key or playerscale) its value. Surface
 * names are shortened as the game does for a model in `format`. Given an `original`, which may be NULL, only the values
 * that differ are replaced and new keys are appended, so an unedited skin comes out byte for byte. */
WM_API wm_status wm_skin_write(const void *original, size_t original_size, wm_format format, uint32_t count,
                               const char *const *keys, const char *const *values, wm_buffer **text, wm_error *err);

/* ---- Clips ---- */

typedef uint32_t wm_clip_list;
enum {
    WM_CLIP_LIST_NONE = 0,
    WM_CLIP_LIST_ANIMATION = 1, /* "animation.cfg": Quake 3; rows are named by position */
    WM_CLIP_LIST_WOLFANIM = 2,  /* "wolfanim.cfg": RTCW */
    WM_CLIP_LIST_WEAPON = 3,    /* "weapon.cfg": by position */
    WM_CLIP_LIST_GROUP = 4,     /* ".anim": an ET animation group */
    WM_CLIP_LIST_INCLUDE = 5,   /* ".aninc": bare rows of a group */
    WM_CLIP_LIST_HEAD = 6       /* "head.anim": an ET head; by position */
};
WM_API const char *wm_clip_list_name(wm_clip_list kind);
WM_API wm_clip_list wm_clip_list_named(const char *name);

typedef struct wm_clips wm_clips;

/* The clips of one model, in that model's own frame numbers. Having none is not an error. */
WM_API wm_status wm_game_clips(const wm_game *game, const char *path, wm_clips **clips, wm_error *err);
WM_API void wm_clips_free(wm_clips *clips);

WM_API wm_clip_list wm_clips_kind(const wm_clips *clips);
WM_API uint32_t wm_clips_count(const wm_clips *clips);
WM_API uint32_t wm_clips_warning_count(const wm_clips *clips);
WM_API const char *wm_clips_warning(const wm_clips *clips, uint32_t warning);
/* The first clip of that name, in any case; "walk" also finds LEGS_WALK. The error lists the names there are. */
WM_API wm_status wm_clips_find(const wm_clips *clips, const char *name, uint32_t *clip, wm_error *err);
WM_API const char *wm_clip_name(const wm_clips *clips, uint32_t clip);
/* ET: the game path of the MDX whose frames these are; else "". */
WM_API const char *wm_clip_mdx(const wm_clips *clips, uint32_t clip);
WM_API uint32_t wm_clip_frame_count(const wm_clips *clips, uint32_t clip);
/* The frame shown at `step`, counting from 0: reversed if the clip is, and looping or holding after its end. */
WM_API uint32_t wm_clip_frame(const wm_clips *clips, uint32_t clip, uint32_t step);

/*   {"clip_list": game path, or null,    "clip_list_kind": name,    "warnings": [sentences],
 *    "clips": [{"name": text, "first": frame, "count": frames, "loop": how many of the last frames repeat,
 *               "fps": rate, "reversed": bool, "move_speed": units a second, "blend": milliseconds,
 *               "group": "both" | "torso" | "legs" | "head", "mdx": game path or null, "file": text, "line": n}]} */
WM_API wm_status wm_clips_describe(const wm_clips *clips, wm_buffer **json, wm_error *err);

/* A list for clips that are exported back to back: create it, append each clip in the order of its frames, and write
 * it. Frames are taken to be in playing order, so a copy of a reversed clip is not reversed. */
WM_API wm_status wm_clips_create(wm_clips **clips, wm_error *err);
WM_API wm_status wm_clips_append(wm_clips *clips, const char *name, uint32_t frame_count, uint32_t loop, float fps,
                                 int32_t move_speed, int32_t blend, wm_error *err);
WM_API wm_status wm_clips_append_copy(wm_clips *clips, const wm_clips *from, uint32_t clip, wm_error *err);
/* `model_path` is the game path of the model with the frames; for a group, of the MDX. A list that names its rows by
 * position takes only those names, and a row left out shows one frame. There, TORSO_ clips count frames in the upper
 * model only and LEGS_ clips in the lower, so append in the order of the rows. */
WM_API wm_status wm_clips_write(const wm_clips *clips, wm_clip_list kind, const char *model_path, wm_buffer **text,
                                wm_error *err);

/* ---- Packages: files at their game paths, in a folder or a .pk3 ---- */

typedef struct wm_package wm_package;

WM_API wm_status wm_package_create(wm_package **package, wm_error *err);
WM_API void wm_package_free(wm_package *package);
/* Copies the bytes. Refused: a path that leads out of the folder, one that Windows cannot hold, and one that was
 * already added with other bytes. */
WM_API wm_status wm_package_add(wm_package *package, const char *path, const void *data, size_t size, wm_error *err);
/* `destination` is an archive if it ends in .pk3 or .zip, else a folder. Either is made if need be, and keeps the
 * other files that it holds. Everything is written, or nothing changes. */
WM_API wm_status wm_package_save(const wm_package *package, const char *destination, wm_error *err);

#ifdef __cplusplus
}
#endif

#endif
