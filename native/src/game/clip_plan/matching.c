/* Finds, among a rig's own animations, the one that each of a game's clips is to play. A name is read as a set of
 * meanings, so "Crouch_Fwd_Loop", "alert_crch_2h" and "LEGS_WALKCR" are all the same kind of thing. */
#include "base/bits.h"
#include "base/name_parts.h"
#include "game/text/clips.h"
#include "model/engines.h"

#include <string.h>

/* ---- What a name means ---- */

enum {
    IDLE = 1 << 0,
    WALK = 1 << 1,
    RUN = 1 << 2,
    BACK = 1 << 3,
    CROUCH = 1 << 4,
    SWIM = 1 << 5,
    JUMP = 1 << 6,
    LAND = 1 << 7,
    TURN = 1 << 8,
    CLIMB = 1 << 9,
    DEATH = 1 << 10,
    PAIN = 1 << 11,
    GESTURE = 1 << 12,
    ATTACK = 1 << 13,
    RELOAD = 1 << 14,
    RAISE = 1 << 15,
    DROP = 1 << 16,
    LAST = 1 << 17,
    GUN = 1 << 18,
    LONG_GUN = 1 << 19,
    MELEE = 1 << 20,
    FORWARD = 1 << 21,
    SIDEWAYS = 1 << 22,
    STANDING = 1 << 23,
    SECOND_BEST = 1 << 24, /* Another word for the same thing is likelier to be the one wanted. */
    OTHER = 1 << 25,       /* No clip wants this. */
    ARMED = GUN | LONG_GUN,
    HARMLESS = FORWARD | STANDING | SECOND_BEST
};

static const struct {
    uint32_t meanings;
    const char *words;
} vocabulary[] = {
    {0, "loop,cycle,anim,animation,action,armature,rig,take,mixamo,com,layer,base,legs,both,alert,in,place,a,b,t,h"},
    {IDLE, "idle,idling,breathe,breathing"},
    {IDLE | STANDING, "stand,standing"},
    {WALK, "walk,walking"},
    {RUN, "run,running,jog,jogging"},
    {RUN | SECOND_BEST, "sprint,sprinting"},
    {BACK, "back,backward,backwards,backpedal,bk,bwd"},
    {CROUCH, "crouch,crouched,crouching,crch,cr,duck,ducking,sneak,sneaking"},
    {CROUCH | IDLE, "crchidle,idlecr"},
    {CROUCH | WALK, "walkcr"},
    {CROUCH | BACK, "crbk"},
    {SWIM, "swim,swimming,treading"},
    {JUMP, "jump,jumping,leap"},
    {JUMP | BACK, "jumpb"},
    {LAND, "land,landing"},
    {LAND | BACK, "landb"},
    {TURN, "turn,turning"},
    {CLIMB, "climb,climbing,ladder"},
    {DEATH, "death,die,dies,dying"},
    {DEATH | SECOND_BEST, "dead,defeat"},
    {PAIN, "pain,hit,hurt,damage,flinch"},
    {GESTURE, "gesture,taunt,wave,waving,cheer,victory"},
    {GESTURE | SECOND_BEST, "dance,dancing,emote"},
    {ATTACK, "attack,attacking"},
    {ATTACK | GUN, "shoot,shooting,shot,fire,firing"},
    {ATTACK | MELEE, "punch,punching,slash,stab,swing,chop"},
    {RELOAD, "reload,reloading"},
    {RAISE, "raise,draw,equip,deploy,select,unholster"},
    {DROP, "drop,lower,holster,unequip,deselect,putaway"},
    {LAST, "last,empty"},
    {LAST | ATTACK, "lastshot"},
    {GUN, "gun,pistol,weapon,armed,torso,1h"},
    {GUN | IDLE, "aim,aiming"},
    {ARMED, "rifle,machinegun,shotgun,smg,2h"},
    {MELEE, "melee,sword,knife,axe,gauntlet"},
    {FORWARD, "forward,forwards,fwd"},
    {SIDEWAYS, "strafe,strafing,left,right,l,r"},
    {SECOND_BEST, "pose,relaxed,rm,start,stop,enter,exit"},
    {OTHER, "sit,sitting,seated,prone,crawl,crawling,lying,kneel,kneeling,wounded,driving,roll,fall,falling,push"},
};

typedef struct reading {
    uint32_t meanings;
    int unknown_count;
} reading;

/* 1h and 2h count the hands. */
static size_t word_length(const char *text)
{
    bool counts_hands = (text[0] == '1' || text[0] == '2') && wm_lower(text[1]) == 'h' && wm_word_length(text + 2) == 0;
    return counts_hands ? 2 : wm_word_length(text);
}

static void read_word(reading *read, const char *word)
{
    for (size_t v = 0; v < WM_COUNT_OF(vocabulary); v++)
        if (wm_is_listed(vocabulary[v].words, word)) {
            read->meanings |= vocabulary[v].meanings;
            return;
        }
    read->unknown_count++;
}

static reading read_name(const char *name)
{
    reading read = {0};
    while (*name) {
        size_t length = word_length(name);
        char word[WM_ROW_NAME_SIZE];
        snprintf(word, sizeof word, "%.*s", (int)length, name);
        if (length > 0)
            read_word(&read, word);
        name += length > 0 ? length : 1;
    }
    /* "Standing Run" is a run. */
    if (read.meanings & STANDING && read.meanings & (WALK | RUN | JUMP | TURN | DEATH | PAIN | ATTACK | GESTURE))
        read.meanings &= ~(uint32_t)IDLE;
    return read;
}

/* ---- What each game wants ---- */

typedef enum play { WHOLE, BACKWARDS, FIRST_FRAME, LAST_FRAME } play;

enum {
    LOOPS = 1,
    TRAVELS = 2,  /* The game matches its rate to the player's speed. */
    OPTIONAL = 4, /* The game can do without it. */
    FOLLOWS = 8,  /* It is usually a part of its stand-in, so taking that is nothing to report. */
    STANCE = 16,  /* Every list has one such clip. */
    AIMS = 32,    /* It shows the weapon held ready. */
    VARIANT = 64  /* It takes no name that an earlier clip has. */
};

typedef struct stand_in {
    const char *clip;
    play played;
} stand_in;

typedef struct wanted_clip {
    const char *name;
    uint32_t flags;
    uint32_t needs, likes, allows; /* A name with any other meaning does not suit it. */
    stand_in stand_ins[3];         /* If none of these was found by name either, it holds the stance. */
} wanted_clip;

#define ANY_DEATH DEATH, 0, ARMED | BACK | SIDEWAYS | PAIN

/* clang-format off */
static const wanted_clip quake_clips[] = {
    {.name = "BOTH_DEATH1", 0, ANY_DEATH},
    {.name = "BOTH_DEAD1", FOLLOWS, .stand_ins = {{"BOTH_DEATH1", LAST_FRAME}}},
    {.name = "BOTH_DEATH2", FOLLOWS | VARIANT, ANY_DEATH, {{"BOTH_DEATH1", WHOLE}}},
    {.name = "BOTH_DEAD2", FOLLOWS, .stand_ins = {{"BOTH_DEATH2", LAST_FRAME}, {"BOTH_DEATH1", LAST_FRAME}}},
    {.name = "BOTH_DEATH3", FOLLOWS | VARIANT, ANY_DEATH, {{"BOTH_DEATH1", WHOLE}}},
    {.name = "BOTH_DEAD3", FOLLOWS, .stand_ins = {{"BOTH_DEATH3", LAST_FRAME}, {"BOTH_DEATH1", LAST_FRAME}}},
    {.name = "TORSO_GESTURE", 0, GESTURE, 0, ARMED, {{"TORSO_STAND", FIRST_FRAME}}},
    {.name = "TORSO_ATTACK", 0, ATTACK, ARMED, MELEE, {{"TORSO_STAND", FIRST_FRAME}}},
    {.name = "TORSO_ATTACK2", 0, ATTACK | MELEE, 0, GUN | SIDEWAYS,
     {{"TORSO_ATTACK", WHOLE}, {"TORSO_STAND", FIRST_FRAME}}},
    {.name = "TORSO_DROP", 0, DROP, ARMED, 0, {{"TORSO_RAISE", BACKWARDS}, {"TORSO_STAND", FIRST_FRAME}}},
    {.name = "TORSO_RAISE", 0, RAISE, ARMED, 0, {{"TORSO_DROP", BACKWARDS}, {"TORSO_STAND", FIRST_FRAME}}},
    {.name = "TORSO_STAND", LOOPS | AIMS, IDLE | GUN, LONG_GUN | STANDING, 0,
     {{"TORSO_ATTACK", FIRST_FRAME}, {"LEGS_IDLE", WHOLE}}},
    {.name = "TORSO_STAND2", LOOPS, IDLE | MELEE, 0, 0,
     {{"TORSO_STAND", WHOLE}, {"TORSO_ATTACK", FIRST_FRAME}, {"LEGS_IDLE", WHOLE}}},
    {.name = "LEGS_WALKCR", LOOPS, CROUCH, WALK | FORWARD, RUN | ARMED,
     {{"LEGS_IDLECR", WHOLE}, {"LEGS_WALK", WHOLE}, {"LEGS_RUN", WHOLE}}},
    {.name = "LEGS_WALK", LOOPS, WALK, 0, ARMED, {{"LEGS_RUN", WHOLE}}},
    {.name = "LEGS_RUN", LOOPS, RUN, 0, ARMED, {{"LEGS_WALK", WHOLE}}},
    {.name = "LEGS_BACK", LOOPS, BACK, RUN, WALK | ARMED, {{"LEGS_RUN", BACKWARDS}, {"LEGS_WALK", BACKWARDS}}},
    {.name = "LEGS_SWIM", LOOPS, SWIM, IDLE, ARMED, {{"LEGS_WALK", WHOLE}, {"LEGS_RUN", WHOLE}}},
    {.name = "LEGS_JUMP", 0, JUMP, 0, RUN | IDLE | ARMED, {{"LEGS_RUN", FIRST_FRAME}}},
    {.name = "LEGS_LAND", 0, LAND, JUMP, ARMED},
    {.name = "LEGS_JUMPB", 0, JUMP | BACK, 0, ARMED, {{"LEGS_JUMP", WHOLE}, {"LEGS_RUN", FIRST_FRAME}}},
    {.name = "LEGS_LANDB", 0, LAND | BACK, JUMP, ARMED, {{"LEGS_LAND", WHOLE}}},
    {.name = "LEGS_IDLE", LOOPS | STANCE, IDLE, 0, ARMED | MELEE,
     {{"LEGS_WALK", FIRST_FRAME}, {"LEGS_RUN", FIRST_FRAME}}},
    {.name = "LEGS_IDLECR", LOOPS, CROUCH, IDLE, ARMED, {{"LEGS_WALKCR", FIRST_FRAME}, {"LEGS_IDLE", WHOLE}}},
    {.name = "LEGS_TURN", LOOPS, TURN, 0, SIDEWAYS | ARMED, {{"LEGS_IDLE", WHOLE}}},
};

/* RTCW and Enemy Territory leave the names to the script, which is in game/characters/new_player.c. */
static const wanted_clip wolf_clips[] = {
    {.name = "idle", LOOPS | STANCE, IDLE, 0, ARMED | MELEE, {{"walk", FIRST_FRAME}, {"run", FIRST_FRAME}}},
    {.name = "idle_crouch", LOOPS, CROUCH, IDLE, ARMED, {{"walk_crouch", FIRST_FRAME}, {"idle", WHOLE}}},
    {.name = "walk", LOOPS | TRAVELS, WALK, 0, ARMED, {{"run", WHOLE}}},
    {.name = "walk_back", LOOPS | TRAVELS, BACK, WALK, RUN | ARMED, {{"walk", BACKWARDS}, {"run", BACKWARDS}}},
    {.name = "walk_crouch", LOOPS | TRAVELS, CROUCH, WALK | FORWARD, RUN | ARMED, {{"walk", WHOLE}, {"run", WHOLE}}},
    {.name = "walk_crouch_back", LOOPS | TRAVELS, CROUCH | BACK, WALK, RUN | ARMED,
     {{"walk_crouch", BACKWARDS}, {"walk", BACKWARDS}, {"run", BACKWARDS}}},
    {.name = "run", LOOPS | TRAVELS, RUN, 0, ARMED, {{"walk", WHOLE}}},
    {.name = "run_back", LOOPS | TRAVELS, BACK, RUN, WALK | ARMED, {{"run", BACKWARDS}, {"walk", BACKWARDS}}},
    {.name = "death", 0, ANY_DEATH},
    {.name = "stand", LOOPS | OPTIONAL | AIMS, IDLE | GUN, LONG_GUN | STANDING},
    {.name = "firing", OPTIONAL, ATTACK, ARMED, MELEE},
    {.name = "reload", OPTIONAL, RELOAD, ARMED},
    {.name = "raise", OPTIONAL, RAISE, ARMED},
    {.name = "drop", OPTIONAL, DROP, ARMED},
    {.name = "pain", OPTIONAL, PAIN, 0, ARMED | SIDEWAYS | BACK},
    {.name = "jump", OPTIONAL, JUMP, 0, RUN | IDLE | ARMED},
    {.name = "land", OPTIONAL, LAND, JUMP, ARMED},
    {.name = "swim", LOOPS | OPTIONAL, SWIM, 0, IDLE | ARMED},
    {.name = "climb", LOOPS | OPTIONAL, CLIMB, 0, ARMED},
};

#define HELD (ARMED | MELEE)

/* An engine has as many of these as it has weapon rows. */
static const wanted_clip weapon_clips[] = {
    {.name = "IDLE1", LOOPS | STANCE, IDLE, 0, HELD, {{"ATTACK1", FIRST_FRAME}, {"RELOAD1", FIRST_FRAME}}},
    {.name = "IDLE2", LOOPS | FOLLOWS | VARIANT, IDLE, LAST, HELD, {{"IDLE1", WHOLE}}},
    {.name = "ATTACK1", 0, ATTACK, 0, HELD},
    {.name = "ATTACK2", FOLLOWS | VARIANT, ATTACK, 0, HELD, {{"ATTACK1", WHOLE}}},
    {.name = "ATTACK_LASTSHOT", FOLLOWS, ATTACK | LAST, 0, HELD, {{"ATTACK1", WHOLE}}},
    {.name = "DROP", 0, DROP, 0, HELD, {{"RAISE", BACKWARDS}}},
    {.name = "RAISE", 0, RAISE, 0, HELD, {{"DROP", BACKWARDS}}},
    {.name = "RELOAD1", 0, RELOAD, 0, HELD | LAST},
    {.name = "RELOAD2", FOLLOWS | VARIANT, RELOAD, 0, HELD | LAST, {{"RELOAD1", WHOLE}}},
    {.name = "RELOAD3", FOLLOWS | VARIANT, RELOAD, 0, HELD | LAST, {{"RELOAD1", WHOLE}}},
    {.name = "ALTSWITCHFROM"},
    {.name = "ALTSWITCHTO"},
    {.name = "DROP2", FOLLOWS, .stand_ins = {{"DROP", WHOLE}, {"RAISE", BACKWARDS}}},
    {.name = "SPRINTIN"},
    {.name = "SPRINTOUT"},
    {.name = "RELOAD1_FAST", FOLLOWS, .stand_ins = {{"RELOAD1", WHOLE}}},
    {.name = "RELOAD2_FAST", FOLLOWS, .stand_ins = {{"RELOAD2", WHOLE}, {"RELOAD1", WHOLE}}},
    {.name = "RELOAD3_FAST", FOLLOWS, .stand_ins = {{"RELOAD3", WHOLE}, {"RELOAD1", WHOLE}}},
    {.name = "ALTSWITCHFROM_FAST", FOLLOWS, .stand_ins = {{"ALTSWITCHFROM", WHOLE}}},
    {.name = "ALTSWITCHTO_FAST", FOLLOWS, .stand_ins = {{"ALTSWITCHTO", WHOLE}}},
    {.name = "DROP2_FAST", FOLLOWS, .stand_ins = {{"DROP", WHOLE}, {"RAISE", BACKWARDS}}},
};

/* Quake 3 has no list for a weapon. One that holds a pose here moves as the stock weapon does. */
static const wanted_clip quake_weapon_clips[] = {
    {"IDLE1", STANCE, IDLE, 0, HELD, {{"ATTACK1", FIRST_FRAME}}},
    {"ATTACK1", 0, ATTACK, .allows = HELD},
    {"DROP", 0, DROP, 0, HELD, {{"RAISE", BACKWARDS}}},
    {"RAISE", 0, RAISE, 0, HELD, {{"DROP", BACKWARDS}}},
};
/* clang-format on */

/* ---- Matching ---- */

enum { NO_SOURCE = -1, EXACT_SCORE = 1000, USUAL_SCORE = 100 };

typedef struct matcher {
    wm_clip_list kind;
    const wanted_clip *clips;
    uint32_t clip_count, name_count;
    const char *const *names;
    reading *readings;
    int32_t *by_name; /* Each clip has the name that suits it, or NO_SOURCE. */
} matcher;

typedef struct choice {
    int32_t source;
    play played;
    const char *found;
} choice;

/* Gives 0 or less for a name that does not suit the clip. FBX puts the armature's name and a bar before an action's. */
static int score(const matcher *m, const wanted_clip *clip, uint32_t source)
{
    const char *bar = strrchr(m->names[source], '|');
    if (wm_equal_ignoring_case(bar ? bar + 1 : m->names[source], clip->name))
        return EXACT_SCORE;
    uint32_t meanings = m->readings[source].meanings;
    uint32_t others = meanings & ~(clip->needs | clip->likes);
    if (!clip->needs || (meanings & clip->needs) != clip->needs || others & ~(clip->allows | HARMLESS))
        return 0;
    int cost = 2 * (int)wm_count_bits(others & ~(uint32_t)FORWARD) + 3 * m->readings[source].unknown_count;
    return USUAL_SCORE + 6 * (int)wm_count_bits(meanings & clip->likes) - cost;
}

static bool is_taken_before(const matcher *m, uint32_t clip, uint32_t source)
{
    for (uint32_t earlier = 0; m->clips[clip].flags & VARIANT && earlier < clip; earlier++)
        if (m->by_name[earlier] == (int32_t)source)
            return true;
    return false;
}

static int32_t best_name(const matcher *m, uint32_t clip)
{
    const wanted_clip *wanted = &m->clips[clip];
    int32_t best = NO_SOURCE;
    int most = 0;
    for (uint32_t source = 0; source < m->name_count; source++)
        if (score(m, wanted, source) > most && !is_taken_before(m, clip, source)) {
            best = (int32_t)source;
            most = score(m, wanted, source);
        }
    return best;
}

static choice own_or_stand_in(const matcher *m, uint32_t clip)
{
    const wanted_clip *wanted = &m->clips[clip];
    if (m->by_name[clip] != NO_SOURCE)
        return (choice){m->by_name[clip], WHOLE, "name"};
    for (const stand_in *other = wanted->stand_ins; other < wanted->stand_ins + WM_COUNT_OF(wanted->stand_ins); other++)
        for (uint32_t c = 0; other->clip && c < m->clip_count; c++)
            if (m->by_name[c] != NO_SOURCE && strcmp(m->clips[c].name, other->clip) == 0) {
                const char *found = other->played == FIRST_FRAME ? "held" : "nearest";
                return (choice){m->by_name[c], other->played, wanted->flags & FOLLOWS ? "name" : found};
            }
    return (choice){NO_SOURCE, FIRST_FRAME, "held"};
}

static int32_t stance_source(const matcher *m)
{
    uint32_t stance = 0;
    while (!(m->clips[stance].flags & STANCE))
        stance++;
    return own_or_stand_in(m, stance).source;
}

static void describe_clip(const matcher *m, uint32_t clip, wm_json *json, wm_json_node *node)
{
    static const char *const plays[] = {"whole", "backwards", "first", "last"};
    static const char *const groups[] = {"both", "torso", "legs"};
    const wanted_clip *wanted = &m->clips[clip];
    bool goes_by_position = m->clips != wolf_clips && m->clips != quake_weapon_clips;
    choice chosen = own_or_stand_in(m, clip);
    wm_json_text(json, node, "name", wanted->name);
    wm_json_integer(json, node, "row", goes_by_position ? (int64_t)clip : -1);
    wm_json_text(json, node, "group", groups[goes_by_position ? wm_row_group(m->kind, clip) : WM_GROUP_BOTH]);
    wm_json_integer(json, node, "source", chosen.source == NO_SOURCE ? stance_source(m) : chosen.source);
    wm_json_text(json, node, "found", chosen.found);
    wm_json_text(json, node, "play", plays[chosen.played]);
    wm_json_bool(json, node, "loops", wanted->flags & LOOPS);
    wm_json_bool(json, node, "travels", wanted->flags & TRAVELS);
    wm_json_bool(json, node, "optional", wanted->flags & OPTIONAL);
    wm_json_bool(json, node, "is_stance", wanted->flags & STANCE);
    wm_json_bool(json, node, "aims", wanted->flags & AIMS);
}

static wm_status choose_clips(matcher *m, wm_engine engine, wm_error *err)
{
    if (m->kind == WM_CLIP_LIST_NONE)
        m->kind = wm_rules_of(engine)->player_clip_list;
    if (m->kind == WM_CLIP_LIST_ANIMATION) {
        m->clips = quake_clips;
        m->clip_count = WM_COUNT_OF(quake_clips);
    } else if (m->kind == WM_CLIP_LIST_WOLFANIM || m->kind == WM_CLIP_LIST_GROUP) {
        m->clips = wolf_clips;
        m->clip_count = WM_COUNT_OF(wolf_clips);
    } else if (m->kind == WM_CLIP_LIST_WEAPON) {
        m->clips = weapon_clips;
        m->clip_count = wm_engine_limit(engine, WM_LIMIT_WEAPON_ROWS);
        if (m->clip_count == 0) {
            m->clips = quake_weapon_clips;
            m->clip_count = WM_COUNT_OF(quake_weapon_clips);
        }
    } else {
        return wm_fail(err, WM_ERR_ARGUMENT, "only the clips of a player or a weapon can be matched");
    }
    return WM_OK;
}

wm_status wm_match_clips(wm_engine engine, wm_clip_list kind, uint32_t name_count, const char *const *names,
                         wm_buffer **text, wm_error *err)
{
    matcher m = {.kind = kind, .name_count = name_count, .names = names};
    wm_status status = wm_require_engine(engine, err);
    if (status == WM_OK)
        status = choose_clips(&m, engine, err);
    if (status != WM_OK)
        return status;
    wm_arena scratch = {0};
    m.readings = WM_NEW(&scratch, reading, name_count);
    m.by_name = WM_NEW(&scratch, int32_t, m.clip_count);
    if (scratch.failed) {
        wm_arena_free(&scratch);
        return wm_out_of_memory(err);
    }
    for (uint32_t source = 0; source < name_count; source++)
        m.readings[source] = read_name(names[source]);
    for (uint32_t clip = 0; clip < m.clip_count; clip++)
        m.by_name[clip] = best_name(&m, clip);
    wm_json json = {0};
    wm_json_node *list = wm_json_array(&json, NULL, NULL);
    for (uint32_t clip = 0; clip < m.clip_count; clip++)
        describe_clip(&m, clip, &json, wm_json_object(&json, list, NULL));
    wm_arena_free(&scratch);
    return wm_json_finish(&json, text, err);
}
