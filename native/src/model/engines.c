#include "model/engines.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"

#include <string.h>

#define FORMAT(name) (1u << WM_FORMAT_##name)
#define RTCW_FORMATS (FORMAT(MD3) | FORMAT(MDC) | FORMAT(MDS))
#define ET_FORMATS (FORMAT(MD3) | FORMAT(MDC) | FORMAT(MDM) | FORMAT(MDX) | FORMAT(TAG))
#define RTCW_TRAITS                                                                                                    \
    (WM_TRIES_EVERY_IMAGE_TYPE | WM_SKINS_ATTACH_MODELS | WM_SKINS_SCALE_PLAYER | WM_TRUSTS_MDS_IDENT |                \
     WM_MEASURES_FEET | WM_SURVIVES_LONG_SKIN_PATH)
/* A renderer's batch holds `size` vertices and six times as many indices, and overflows when either is full. */
#define BATCH(size) [WM_LIMIT_VERTICES] = (size)-1, [WM_LIMIT_TRIANGLES] = 2 * (size)-1
#define NO_LIMIT UINT32_MAX
#define SCRIPT_CHOICES(each, all) [WM_LIMIT_SCRIPT_CHOICES] = (each), [WM_LIMIT_ALL_SCRIPT_CHOICES] = (all)

/* These are the words that several engines share in their animation scripts and shaders. */
#define MOVEMENTS                                                                                                      \
    "idle,idlecr,walk,walkbk,walkcr,walkcrbk,run,runbk,swim,swimbk,straferight,strafeleft,turnright,"                  \
    "turnleft,climbup,climbdown"
#define ET_MOVEMENTS MOVEMENTS ",fallen,prone,pronebk,idleprone,flailing"
#define EVENTS "pain,death,fireweapon,jump,jumpbk,land,dropweapon,raiseweapon,climbmount,climbdismount,reload,revive"
#define RTCW_EVENTS                                                                                                    \
    EVENTS ",pickupgrenade,kickgrenade,query,inform_friendly_of_enemy,kick,firstsight,roll,flip,dive,"                 \
           "prone_to_crouch,bulletimpact,inspectsound"
#define ET_EVENTS                                                                                                      \
    ",fireweapon2,do_alt_weapon_mode,undo_alt_weapon_mode,do_alt_weapon_mode_prone,"                                   \
    "undo_alt_weapon_mode_prone,fireweaponprone,fireweapon2prone,raiseweaponprone,reloadprone,nopower"
#define CONDITIONS                                                                                                     \
    "weapons,enemy_position,enemy_weapon,underwater,mounted,movetype,underhand,leaning,impact_point,"                  \
    "crouching,stunned,firing,short_reaction,enemy_team,parachute,charging,secondlife,health_level"
#define ET_CONDITIONS CONDITIONS ",flailing_type,gen_bitflag,aistate"
#define WEAPONS                                                                                                        \
    "(unknown),knife,luger,thompson,sten,colt,mp40,panzerfaust,grenade,pineapple,dynamite weapon,flamethrower"
#define TEAM_WEAPONS ",smokegrenade,smoketrail,medicheal,special,artillery,syringe,ammo pack,binoculars"
#define IMPACT_POINTS "head,chest,gut,groin,shoulder_right,shoulder_left,knee_right,knee_left"
#define TEAMS ",allies,monster,spare1,spare2,spare3,spare4,neutral"
#define SINGLE_PLAYER_SCRIPT                                                                                           \
    .movements = MOVEMENTS, .conditions = CONDITIONS ",defense,special_condition", .impact_points = IMPACT_POINTS,     \
    .teams = "nazi" TEAMS, .extras = "statechange,showpart,hidepart"
#define WOLF_SHADER_WORDS                                                                                              \
    "skyfogvars,sunshader,lightgridmulamb,lightgridmuldir,waterfogvars,fogvars,nofog,allowcompress,nocompress"
#define IMPLICIT_WORDS ",distancecull,implicitMap,implicitMask,implicitBlend"
#define WOLF_STAGE_WORDS "map16,map32,mapcomp,mapnocomp,animmapcomp,animmapnocomp,fog"

/* clang-format off */
static const wm_game_weapon quake_weapons[] = {
    {"gauntlet", "Gauntlet", 1}, {"machinegun", "Machinegun", 2}, {"shotgun", "Shotgun", 3},
    {"grenadel", "Grenade Launcher", 4}, {"rocketl", "Rocket Launcher", 5}, {"lightning", "Lightning Gun", 6},
    {"railgun", "Railgun", 7}, {"plasma", "Plasma Gun", 8}, {"bfg", "BFG10K", 9}, {"grapple", "Grappling Hook", 10},
    {"nailgun", "Nailgun", 11}, {"proxmine", "Prox Launcher", 12}, {"vulcan", "Chaingun", 13}, {0},
};
static const wm_game_weapon single_player_weapons[] = {
    {"v_knife", "Knife", 1}, {"v_luger", "Luger", 2}, {"v_mp40", "MP40", 3}, {"v_mauser", "Mauser Rifle", 4},
    {"v_fg42", "FG42 Paratroop Rifle", 5}, {"v_grenade", "Grenade", 6}, {"v_pf", "Panzerfaust", 7},
    {"v_venom", "Venom", 8}, {"v_flamethrower", "Flamethrower", 9}, {"v_tesla", "Tesla Gun", 10},
    {"v_colt", "Colt", 11}, {"v_thompson", "Thompson", 12}, {"v_garand", "Snooper Rifle", 13},
    {"v_pineapple", "Pineapple", 14}, {"v_sten", "Sten", 18}, {"v_silencer", "sp5 pistol", 19},
    {"v_colt2", "Dual Colts", 20}, {"v_dynamite", "Dynamite Weapon", 22}, {0},
};

#define PART(number) (1u << (number))
static const wm_special_parts single_player_parts[] = {
    {"v_venom,venom,v_tesla,tesla", PART(0) | PART(1)}, {"v_venom,venom", PART(2)}, {0},
};
static const wm_special_parts multiplayer_parts[] = {
    {"v_venom", PART(0) | PART(1)}, {"v_venom,v_mp40,v_thompson", PART(2)}, {0},
};
/* These are ET: Legacy's, which include Enemy Territory's. */
static const wm_special_parts enemy_territory_parts[] = {
    {"mortar_set,axis_mortar_set,dynamite,pineapple,syringe,satchel_det", PART(0)},
    {"mortar_set,axis_mortar_set,mg42,browning,panzerfaust,thompson", PART(1)},
    {"mortar_set,axis_mortar_set,mg42,browning,thompson,kar98,gpg40,m1_garand,m7,k43,m1_garand_s", PART(2)},
    {"mortar_set,axis_mortar_set,mg42,browning,colt,luger,silenced_colt,silenced_luger,m1_garand_s", PART(3)},
    {"mortar_set,axis_mortar_set,mg42,browning,panzerfaust", PART(4)},
    {"silenced_colt,silenced_luger,m1_garand_s", PART(5)},
    {"silenced_colt", PART(6)},
    {0},
};
/* clang-format on */

#define WOLF_TRIAL .map_version = 47, .eye_height = 64, .ambient_light = 110, .directed_light = 90
#define SINGLE_PLAYER_TRIAL                                                                                            \
    WOLF_TRIAL, .map_command = "spdevmap", .head_setting = "head",                                                     \
                .join_commands = "g_playerstart 1; cg_norender 0; fade 0 0 0 0 0"
#define TEAM_TRIAL WOLF_TRIAL, .map_command = "devmap", .join_commands = "team r 0 3"
#define ET_TRIAL TEAM_TRIAL, .team_player = "characters/temperate/axis/soldier.char"

/* A row for one of id's games has the limits of id's engine, which its source port only raises. It has the port's
 * image types and .pk3dir folders, since mods are made for the ports today. */
/* clang-format off */
static const wm_engine_rules engines[] = {
    /* With no engine named, new geometry fits every engine, and reading accepts what any of them does. */
    [WM_ENGINE_ANY] = {
        .name = "",
        .label = "Any",
        .title = "every engine",
        .description = "Split new geometry so that it fits every engine. Imported surfaces stay whole",
        .formats = ET_FORMATS | FORMAT(MDS),
        .image_types = {".tga", ".jpg", ".jpeg", ".png", ".pcx", ".bmp"},
        .player_clip_list = WM_CLIP_LIST_WOLFANIM,
        .player_height = 72,
        .traits = WM_READS_PK3DIR | WM_TRIES_EVERY_IMAGE_TYPE,
        .limits = {BATCH(1000), [WM_LIMIT_CLIPS] = NO_LIMIT, [WM_LIMIT_WEAPON_ROWS] = 13, [WM_LIMIT_WEAPON_PARTS] = 12},
    },
    [WM_ENGINE_Q3] = {
        .name = "q3",
        .label = "Quake 3",
        .title = "Quake 3",
        .description = "Quake 3 and ioquake3",
        .formats = FORMAT(MD3),
        .usual_formats = FORMAT(MD3),
        .base_folders = {{"baseq3", 0}, {"baseoa", WM_LOOSE_FILES_FIRST}},
        .image_types = {".tga", ".jpg", ".jpeg", ".png", ".pcx", ".bmp"},
        .player_clip_list = WM_CLIP_LIST_ANIMATION,
        .player_height = 56,
        .trial = {.program_words = "quake3,openarena", .map_version = 46, .map_command = "devmap",
                  .weapons = quake_weapons, .eye_height = 50, .ambient_light = 45, .directed_light = 40,
                  .hides_broken_player = true},
        .traits = WM_READS_PK3DIR | WM_TRIES_MD3_FIRST | WM_TRIES_EVERY_IMAGE_TYPE |
                  WM_STARTS_IN_DEFAULT_SKIN,
        .limits = {BATCH(1000), [WM_LIMIT_LEVELS_OF_DETAIL] = 3, [WM_LIMIT_SKIN_SURFACES] = 32,
                   [WM_LIMIT_SKIN_MODELS] = NO_LIMIT, [WM_LIMIT_CLIPS] = NO_LIMIT, [WM_LIMIT_WEAPON_PARTS] = 1},
    },
    [WM_ENGINE_RTCW_SP] = {
        .name = "rtcw-sp",
        .label = "RTCW SP",
        .title = "RTCW single player",
        .description = "Return to Castle Wolfenstein, single player",
        .formats = RTCW_FORMATS,
        .usual_formats = RTCW_FORMATS,
        .base_folders = {{"main", 0}},
        .own_archive_prefix = "sp_",
        .skipped_archive_prefix = "mp_",
        .image_types = {".tga", ".jpg", ".jpeg", ".png", ".pcx", ".bmp"},
        .player_clip_list = WM_CLIP_LIST_WOLFANIM,
        .player_height = 72,
        .script = {SINGLE_PLAYER_SCRIPT, .events = RTCW_EVENTS,
                   .weapons = WEAPONS ",gauntlet,mauser rifle,dual colts,fg42 paratroop rifle,sp5 pistol,venom,"
                              "tesla gun,sniper scope,snooper rifle,fg42 scope,monsterattack1,monsterattack2,"
                              "monsterattack3,nopickup(wp_mortar)"},
        .shader_words = WOLF_SHADER_WORDS ",picmip2",
        .stage_words = WOLF_STAGE_WORDS,
        .other_mode_player = "multi",
        .two_mode_weapons = "luger,silencer,mauser,fg42,colt,colt2,garand",
        .special_parts = single_player_parts,
        .trial = {SINGLE_PLAYER_TRIAL, .program_words = "wolfsp,rtcw", .weapons = single_player_weapons,
                  .runs_without_data = true},
        .traits = RTCW_TRAITS | WM_CLIPS_HAVE_PRIORITY | WM_NEEDS_EVERY_WEAPON_ROW | WM_MISCOUNTS_PART_FRAMES |
                  WM_MEASURES_EVERY_STEP | WM_STARTS_IN_DEFAULT_SKIN | WM_MAY_OMIT_ALT_ROWS,
        .limits = {BATCH(4000), [WM_LIMIT_LEVELS_OF_DETAIL] = 3, [WM_LIMIT_SKIN_SURFACES] = 32,
                   [WM_LIMIT_SKIN_MODELS] = 5, [WM_LIMIT_CLIPS] = 256, [WM_LIMIT_WEAPON_ROWS] = 12,
                   [WM_LIMIT_WEAPON_PARTS] = 7, SCRIPT_CHOICES(32, 256)},
    },
    [WM_ENGINE_RTCW_MP] = {
        .name = "rtcw-mp",
        .label = "RTCW MP",
        .title = "RTCW multiplayer",
        .description = "Return to Castle Wolfenstein, multiplayer, and iortcw",
        .formats = RTCW_FORMATS,
        .usual_formats = RTCW_FORMATS,
        .base_folders = {{"main", 0}},
        .own_archive_prefix = "mp_",
        .skipped_archive_prefix = "sp_",
        .image_types = {".tga", ".jpg", ".jpeg", ".png", ".pcx", ".bmp"},
        .player_clip_list = WM_CLIP_LIST_WOLFANIM,
        .player_height = 72,
        .script = {.movements = MOVEMENTS ",fallen", .events = RTCW_EVENTS, .conditions = CONDITIONS,
                   .weapons = WEAPONS TEAM_WEAPONS ",other knife,mauser rifle,venom,sniper scope,nopickup(wp_mortar)",
                   .impact_points = IMPACT_POINTS, .teams = "nazi" TEAMS, .extras = "statechange"},
        .shader_words = WOLF_SHADER_WORDS ",nomipmap",
        .stage_words = WOLF_STAGE_WORDS,
        .two_mode_weapons = "mauser",
        .special_parts = multiplayer_parts,
        .trial = {TEAM_TRIAL, .program_words = "wolfmp", .team_player = "multi_axis"},
        .traits = RTCW_TRAITS | WM_NEEDS_EVERY_WEAPON_ROW | WM_MAY_OMIT_ALT_ROWS | WM_SURVIVES_SHORT_WEAPON_LIST |
                  WM_MISCOUNTS_PART_FRAMES,
        .limits = {BATCH(1000), [WM_LIMIT_LEVELS_OF_DETAIL] = 1, [WM_LIMIT_SKIN_SURFACES] = 32,
                   [WM_LIMIT_SKIN_MODELS] = 5, [WM_LIMIT_CLIPS] = 512, [WM_LIMIT_WEAPON_ROWS] = 12,
                   [WM_LIMIT_WEAPON_PARTS] = 7, SCRIPT_CHOICES(128, 2048)},
    },
    [WM_ENGINE_ET] = {
        .name = "et",
        .label = "ET",
        .title = "Enemy Territory",
        .description = "Enemy Territory",
        .formats = ET_FORMATS | FORMAT(MDS),
        .usual_formats = ET_FORMATS,
        .base_folders = {{"etmain", 0}},
        .image_types = {".tga", ".jpg", ".pcx", ".bmp"},
        .player_clip_list = WM_CLIP_LIST_GROUP,
        .player_height = 72,
        .script = {.movements = ET_MOVEMENTS, .events = RTCW_EVENTS ET_EVENTS ",secondlife,talk",
                   .conditions = ET_CONDITIONS, .impact_points = IMPACT_POINTS, .teams = "nazi" TEAMS,
                   .weapons = WEAPONS TEAM_WEAPONS ",akimbo luger,silenced akimbo luger,akimbo colt,"
                              "silenced akimbo colt,adrenaline syringe,k43 rifle,k43 rifle scope,k43,gpg40,gpg40a,"
                              "m1 garand,garand,m1 garand scope,fg42 paratroop rifle,fg42 scope,mortar,mounted mortar,"
                              "landmine,satchel charge,satchel charge detonator,smoke bomb,tripmine,mobile mg42,"
                              "mobile mg42 bipod,sp5 pistol,silenced colt,blank,nopickup(wp_mapmortar)",
                   .flags = "zooming"},
        .shader_words = WOLF_SHADER_WORDS IMPLICIT_WORDS ",nomipmap",
        .stage_words = WOLF_STAGE_WORDS ",lightmap",
        .special_parts = enemy_territory_parts,
        .trial = {ET_TRIAL, .program_words = "/et.", .code_folder = "etmain"},
        .traits = WM_NEEDS_POWER_OF_TWO | WM_SKINS_ATTACH_MODELS | WM_SKIN_KEYS_BY_PREFIX | WM_MEASURES_FEET |
                  WM_READS_WEAPON_FILES | WM_DRAWS_NEARER,
        .limits = {BATCH(1025), [WM_LIMIT_LEVELS_OF_DETAIL] = 4, [WM_LIMIT_SKIN_SURFACES] = 32,
                   [WM_LIMIT_SKIN_MODELS] = 5, [WM_LIMIT_CLIPS] = 512, [WM_LIMIT_WEAPON_ROWS] = 13,
                   [WM_LIMIT_WEAPON_PARTS] = 7, SCRIPT_CHOICES(128, 2048)},
    },
    [WM_ENGINE_ETLEGACY] = {
        .name = "etlegacy",
        .label = "ET: Legacy",
        .title = "ET: Legacy",
        .description = "ET: Legacy, which draws larger surfaces than Enemy Territory",
        .formats = ET_FORMATS | FORMAT(MDS),
        .usual_formats = ET_FORMATS,
        .base_folders = {{"etmain", 0}},
        .image_types = {".png", ".tga", ".jpg", ".jpeg", ".pcx", ".bmp"},
        .player_clip_list = WM_CLIP_LIST_GROUP,
        .player_height = 72,
        .script = {.movements = ET_MOVEMENTS ",radio,radiocr,radioprone,dead,jump,jumpforward,midair",
                   .events = EVENTS ET_EVENTS ",activate",
                   .conditions = ET_CONDITIONS ",suicide,fast_reload,ladder_peek",
                   .impact_points = IMPACT_POINTS ",legs", .teams = "axis" TEAMS, .flags = "zooming,holding",
                   .extras = "not,minus,noop"},
        .shader_words = WOLF_SHADER_WORDS IMPLICIT_WORDS ",nomipmap",
        .stage_words = WOLF_STAGE_WORDS ",lightmap",
        .special_parts = enemy_territory_parts,
        .trial = {ET_TRIAL, .program_words = "/etl.,etlegacy", .code_folder = "legacy"},
        .traits = WM_LOOSE_FILES_FIRST | WM_READS_PK3DIR | WM_TRIES_MD3_FIRST | WM_TRIES_EVERY_IMAGE_TYPE |
                  WM_IGNORES_IMAGE_EXTENSION | WM_FLIPS_TOP_DOWN_TGA | WM_SKINS_ATTACH_MODELS |
                  WM_CLIPS_HAVE_PRIORITY | WM_GROUP_RATES_HAVE_DECIMALS | WM_NEEDS_EVERY_WEAPON_ROW | WM_MEASURES_FEET |
                  WM_READS_WEAPON_FILES | WM_SURVIVES_BAD_TGA | WM_ROUNDS_VERTEX_COUNT | WM_WIDENS_VIEW |
                  WM_DRAWS_NEARER,
        .limits = {BATCH(10000), [WM_LIMIT_LEVELS_OF_DETAIL] = 4, [WM_LIMIT_SKIN_SURFACES] = 256,
                   [WM_LIMIT_SKIN_MODELS] = 7, [WM_LIMIT_CLIPS] = 512, [WM_LIMIT_WEAPON_ROWS] = 13,
                   [WM_LIMIT_WEAPON_PARTS] = 7, SCRIPT_CHOICES(128, 2048)},
    },
    [WM_ENGINE_REALRTCW] = {
        .name = "realrtcw",
        .label = "RealRTCW",
        .title = "RealRTCW",
        .description = "RealRTCW, which draws larger surfaces and more weapon parts than RTCW",
        .formats = RTCW_FORMATS,
        .base_folders = {{"main", 0}},
        .own_archive_prefix = "sp_",
        .skipped_archive_prefix = "mp_",
        .image_types = {".tga", ".jpg", ".jpeg", ".png", ".pcx", ".bmp"},
        .player_clip_list = WM_CLIP_LIST_WOLFANIM,
        .player_height = 72,
        .script = {SINGLE_PLAYER_SCRIPT, .events = RTCW_EVENTS ",reload_sg_begin,reload_sg_loop,reload_sg_end"},
        .shader_words = WOLF_SHADER_WORDS IMPLICIT_WORDS ",picmip2",
        .stage_words = WOLF_STAGE_WORDS,
        .other_mode_player = "multi",
        .special_parts = single_player_parts,
        .trial = {SINGLE_PLAYER_TRIAL, .program_words = "realrtcw"},
        .traits = RTCW_TRAITS | WM_CLIPS_HAVE_PRIORITY |
                  WM_MEASURES_EVERY_STEP | WM_STARTS_IN_DEFAULT_SKIN | WM_READS_WEAPON_FILES,
        .limits = {BATCH(40000), [WM_LIMIT_LEVELS_OF_DETAIL] = 3, [WM_LIMIT_SKIN_SURFACES] = 256,
                   [WM_LIMIT_SKIN_MODELS] = 5, [WM_LIMIT_CLIPS] = 256, [WM_LIMIT_WEAPON_ROWS] = 21,
                   [WM_LIMIT_WEAPON_PARTS] = 12, SCRIPT_CHOICES(32, 256)},
    },
};
/* clang-format on */

uint32_t wm_engine_count(void)
{
    return WM_COUNT_OF(engines);
}

const wm_engine_rules *wm_rules_of(wm_engine engine)
{
    static const wm_engine_rules none = {.name = "", .label = "", .title = "", .description = ""};
    return engine < wm_engine_count() ? &engines[engine] : &none;
}

wm_status wm_require_engine(wm_engine engine, wm_error *err)
{
    return engine < wm_engine_count() ? WM_OK : wm_fail(err, WM_ERR_ARGUMENT, "%u is not an engine", engine);
}

const char *wm_engine_name(wm_engine engine)
{
    return wm_rules_of(engine)->name;
}

const char *wm_engine_label(wm_engine engine)
{
    return wm_rules_of(engine)->label;
}

const char *wm_engine_description(wm_engine engine)
{
    return wm_rules_of(engine)->description;
}

wm_engine wm_engine_named(const char *name)
{
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++)
        if (wm_equal_ignoring_case(engines[engine].name, name))
            return engine;
    return WM_ENGINE_ANY;
}

uint32_t wm_engine_max_vertices(wm_engine engine)
{
    return wm_engine_limit(engine, WM_LIMIT_VERTICES);
}

uint32_t wm_engine_max_triangles(wm_engine engine)
{
    return wm_engine_limit(engine, WM_LIMIT_TRIANGLES);
}

uint32_t wm_engine_max_level(wm_engine engine)
{
    uint32_t file_count = wm_engine_limit(engine, WM_LIMIT_LEVELS_OF_DETAIL);
    return file_count > 0 ? file_count - 1 : 0;
}

uint32_t wm_engine_reads(wm_engine engine, wm_format format)
{
    return format <= WM_FORMAT_TAG && wm_rules_of(engine)->formats >> format & 1;
}

bool wm_is_listed(const char *list, const char *word)
{
    while (list && *list) {
        size_t length = strcspn(list, ",");
        size_t same = 0;
        while (same < length && wm_lower(list[same]) == wm_lower(word[same]))
            same++;
        if (same == length && !word[same])
            return true;
        list += length + (list[length] == ',');
    }
    return false;
}

/* ---- Sets of engines ---- */

wm_engines wm_engines_with(wm_trait trait)
{
    wm_engines found = 0;
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++)
        found |= (wm_engines)wm_engine_has(engine, trait) << engine;
    return found;
}

wm_engines wm_engines_reading(wm_format format)
{
    wm_engines found = 0;
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++)
        found |= wm_engine_reads(engine, format) << engine;
    return found;
}

wm_engines wm_engines_using(wm_format format)
{
    wm_engines found = 0;
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++)
        found |= (engines[engine].usual_formats >> format & 1) << engine;
    return found;
}

wm_engines wm_engines_with_list(wm_clip_list kind)
{
    wm_engines found = 0;
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++)
        found |= (wm_engines)(wm_rules_of(engine)->player_clip_list == kind) << engine;
    return found;
}

wm_engines wm_engines_exceeded(wm_limit limit, uint32_t count)
{
    wm_engines found = 0;
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++)
        found |= (wm_engines)(count > wm_engine_limit(engine, limit)) << engine;
    return found;
}

uint32_t wm_lowest_limit(wm_engines among, wm_limit limit)
{
    uint32_t lowest = NO_LIMIT;
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++)
        if (among >> engine & 1 && wm_engine_limit(engine, limit) < lowest)
            lowest = wm_engine_limit(engine, limit);
    return lowest;
}

/* ---- Base games ---- */

static const wm_base_folder *folder_of(wm_engine engine, const char *name)
{
    const wm_base_folder *folders = wm_rules_of(engine)->base_folders;
    for (size_t f = 0; f < WM_MOST_BASE_FOLDERS && folders[f].name; f++)
        if (wm_equal_ignoring_case(folders[f].name, name))
            return &folders[f];
    return NULL;
}

bool wm_engine_runs_folder(wm_engine engine, const char *name)
{
    return folder_of(engine, name) != NULL;
}

const wm_base_folder *wm_base_folder_named(const char *name, wm_engine *engine)
{
    for (*engine = 1; *engine < wm_engine_count(); ++*engine)
        if (wm_engine_runs_folder(*engine, name))
            return folder_of(*engine, name);
    *engine = WM_ENGINE_ANY;
    return NULL;
}
