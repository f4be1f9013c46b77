/* All that differs between the engines. Readers, writers and the checker ask this table, and name no engine. */
#ifndef WM_ENGINES_H
#define WM_ENGINES_H

#include "wolfmodel.h"

#include <stdbool.h>

typedef enum wm_trait {
    /* Finding files. */
    WM_LOOSE_FILES_FIRST = 1 << 0, /* Loose files win over the archives of their folder. */
    WM_READS_PK3DIR = 1 << 1,      /* A folder named x.pk3dir counts as an archive. */
    WM_TRIES_MD3_FIRST = 1 << 2,   /* Otherwise x.mdc hides x.md3. */

    /* Images. */
    WM_TRIES_EVERY_IMAGE_TYPE = 1 << 3, /* Otherwise only a .tga falls back, and only to a .jpg. */
    WM_IGNORES_IMAGE_EXTENSION = 1 << 4,
    WM_FLIPS_TOP_DOWN_TGA = 1 << 5, /* Otherwise such an image is drawn upside down. */
    WM_NEEDS_POWER_OF_TWO = 1 << 6,

    /* Skins. */
    WM_SKINS_ATTACH_MODELS = 1 << 7,
    WM_SKINS_SCALE_PLAYER = 1 << 8,
    WM_SKIN_KEYS_BY_PREFIX = 1 << 9, /* Otherwise tag_ and md3_ count anywhere in a key. */

    /* Clip lists. */
    WM_CLIPS_HAVE_PRIORITY = 1 << 10, /* The column is fatal to an engine without this trait. */
    WM_GROUP_RATES_HAVE_DECIMALS = 1 << 11,
    WM_NEEDS_EVERY_WEAPON_ROW = 1 << 12, /* Otherwise missing rows read as zeros. */

    /* Skeletal models. */
    WM_TRUSTS_MDS_IDENT = 1 << 13,    /* It picks a drawing routine by a surface's stored ident. */
    WM_MEASURES_FEET = 1 << 14,       /* It works out a negative move speed from the foot tags. */
    WM_MEASURES_EVERY_STEP = 1 << 15, /* It needs those tags for any clip that has a move speed. */

    /* Players and weapons. */
    WM_STARTS_IN_DEFAULT_SKIN = 1 << 16,     /* Otherwise the game chooses a player's skin by team and class. */
    WM_READS_WEAPON_FILES = 1 << 17,         /* A .weap names a weapon's parts. Otherwise they go by their names. */
    WM_MAY_OMIT_ALT_ROWS = 1 << 18,          /* A weapon with no second mode may leave out the last two rows. */
    WM_SURVIVES_SHORT_WEAPON_LIST = 1 << 19, /* It only prints an error for a missing row. */
    WM_SURVIVES_LONG_SKIN_PATH = 1 << 20,    /* It cuts the path, and shows the player without textures. */
    WM_SURVIVES_BAD_TGA = 1 << 21,           /* Otherwise a TGA that it cannot read ends the map. */

    /* Drawing. */
    WM_ROUNDS_VERTEX_COUNT = 1 << 22,  /* Otherwise a far skeletal surface's count of vertices is rounded down. */
    WM_WIDENS_VIEW = 1 << 23,          /* Otherwise a wide screen cuts the top and bottom off the view. */
    WM_DRAWS_NEARER = 1 << 24,         /* Its near plane is 3 units from the eye, and not 4. */
    WM_MISCOUNTS_PART_FRAMES = 1 << 25 /* It often looks for a weapon part's frames after its last one. */
} wm_trait;

typedef enum wm_limit {
    WM_LIMIT_VERTICES, /* This and the next are for one surface. */
    WM_LIMIT_TRIANGLES,
    WM_LIMIT_LEVELS_OF_DETAIL, /* The full model counts as one. */
    WM_LIMIT_SKIN_SURFACES,
    WM_LIMIT_SKIN_MODELS,
    WM_LIMIT_CLIPS, /* This is for a player's list of named rows. */
    WM_LIMIT_WEAPON_ROWS,
    WM_LIMIT_WEAPON_PARTS,
    WM_LIMIT_SCRIPT_CHOICES, /* This is for one movement or event of an animation script. */
    WM_LIMIT_ALL_SCRIPT_CHOICES,
    WM_LIMIT_COUNT
} wm_limit;

typedef struct wm_base_folder {
    const char *name;
    uint32_t extra_traits; /* These belong to the only engine that runs this game. */
} wm_base_folder;

/* The words of an animation script. Each list has commas between its words; see wm_is_listed. */
typedef struct wm_script_words {
    const char *movements, *events, *conditions;
    const char *weapons; /* This is NULL where the names change from one release to the next. */
    const char *impact_points, *teams, *flags;
    const char *extras; /* These are the keywords that not every engine has. */
} wm_script_words;

typedef struct wm_game_weapon {
    const char *model; /* This is the name of its first-person model, without a folder or an extension. */
    const char *item;  /* The command "give" knows it by this name. */
    uint32_t number;   /* The command "weapon" knows it by this number. */
} wm_game_weapon;

/* The game's code spins, hides or swaps these parts of these weapons, whatever their files say. */
typedef struct wm_special_parts {
    const char *weapons; /* Each is the name of a .weap, or else of a first-person model. Commas divide them. */
    uint32_t parts;      /* This has a bit for each part. */
} wm_special_parts;

/* How a game is started and steered, to show a mod in it. */
typedef struct wm_trial_rules {
    const char *program_words; /* One of these is in the name of its program. Commas divide them. */
    int32_t map_version;
    const char *map_command;
    const char *code_folder;       /* It finds its game code only if this is the mod folder. NULL allows any. */
    const char *join_commands;     /* These get past the briefing, or into a team. */
    const char *team_player;       /* That team wears this player or .char. If it is NULL, "model" chooses. */
    const char *head_setting;      /* This chooses the head's skin. */
    const wm_game_weapon *weapons; /* The list ends with an empty row. It is NULL if the weapons are not known. */
    float eye_height;              /* This counts from the floor. */
    uint8_t ambient_light, directed_light;
    bool runs_without_data;   /* A few empty files can stand in for its archives. */
    bool hides_broken_player; /* It may show its default player without a word, unless com_buildScript is set. */
} wm_trial_rules;

enum { WM_MOST_BASE_FOLDERS = 2, WM_MOST_IMAGE_TYPES = 6 };

#define WM_PLAYER_FLOOR (-24.0f) /* In every engine, a player's soles are this far below its origin. */

typedef struct wm_engine_rules {
    const char *name;                /* The command spells the engine this way. */
    const char *label, *description; /* These are for a menu and its tooltip. */
    const char *title;               /* A sentence spells the engine this way. */
    uint32_t formats;                /* This has a bit for each format that the engine reads. */
    uint32_t usual_formats;          /* A check that names no engine includes this one for these formats. */
    wm_base_folder base_folders[WM_MOST_BASE_FOLDERS];
    /* RTCW loads archives with its own prefix last, and skips those of its other mode. Both are NULL elsewhere. */
    const char *own_archive_prefix, *skipped_archive_prefix;
    const char *image_types[WM_MOST_IMAGE_TYPES]; /* They are tried in this order. */
    wm_clip_list player_clip_list;
    float player_height;
    wm_script_words script;
    const char *shader_words, *stage_words; /* These list the directives that it adds to Quake 3's. */
    const char *other_mode_player;          /* The base game holds this player for its other mode. */
    const char *two_mode_weapons;           /* These are the folders of the weapons that have a second mode. */
    const wm_special_parts *special_parts;  /* The list ends with an empty row. It may be NULL. */
    wm_trial_rules trial;
    uint32_t traits;
    uint32_t limits[WM_LIMIT_COUNT];
} wm_engine_rules;

/* A number that is no engine gives a row that is all empty. */
const wm_engine_rules *wm_rules_of(wm_engine engine);
wm_status wm_require_engine(wm_engine engine, wm_error *err);

static inline bool wm_engine_has(wm_engine engine, wm_trait trait)
{
    return wm_rules_of(engine)->traits & trait;
}

static inline uint32_t wm_engine_limit(wm_engine engine, wm_limit limit)
{
    return wm_rules_of(engine)->limits[limit];
}

/* Says whether `word` is in a list with commas between its words, in any letter case. `list` may be NULL. */
bool wm_is_listed(const char *list, const char *word);

/* A set of engines has a bit for each. WM_ENGINE_ANY is never in one. */
typedef uint32_t wm_engines;
#define WM_EVERY_ENGINE (~(wm_engines)1)

wm_engines wm_engines_with(wm_trait trait);
wm_engines wm_engines_reading(wm_format format);
wm_engines wm_engines_using(wm_format format);
wm_engines wm_engines_with_list(wm_clip_list kind);
/* Gives the engines whose limit is lower than `count`. */
wm_engines wm_engines_exceeded(wm_limit limit, uint32_t count);
uint32_t wm_lowest_limit(wm_engines among, wm_limit limit);

/* Gives the entry for a folder of this name and sets `engine` to the first that runs it, or gives NULL. */
const wm_base_folder *wm_base_folder_named(const char *name, wm_engine *engine);
bool wm_engine_runs_folder(wm_engine engine, const char *name);

#endif
