/* The plain room, as a BSP. Quake 3, RTCW and Enemy Territory share the layout, and differ only in the version. */
#include "game/trial/trial.h"

#include <math.h>

#define FLOOR_SHADER "textures/" WM_TRIAL_NAME "/floor"
#define WALL_SHADER "textures/" WM_TRIAL_NAME "/wall"
#define PLAIN_SHADER(name, colour)                                                                                     \
    name "\n{\n\tcull none\n\t{\n\t\tmap $whiteimage\n\t\trgbGen const ( " colour " )\n\t}\n}\n"

enum {
    ENTITIES,
    SHADERS,
    PLANES,
    NODES,
    LEAVES,
    LEAF_SURFACES,
    LEAF_BRUSHES,
    MODELS,
    BRUSHES,
    BRUSH_SIDES,
    VERTICES,
    INDICES,
    FOGS,
    SURFACES,
    LIGHTMAPS,
    LIGHT_GRID,
    VISIBILITY,
    LUMP_COUNT
};
enum { SIDES = 6, FLOOR_SIDE = 4 }; /* A box's sides go -X, +X, -Y, +Y, -Z, +Z, as the games expect of a brush. */
enum { WORLD = 8192 };              /* The world reaches this far from the origin, and holds any room. */

typedef struct box {
    float low[3], high[3];
} box;

typedef struct map {
    wm_writer lumps[LUMP_COUNT];
} map;

/* These add a run of 32-bit fields to a lump. */
#define PUT(map, lump, type, ...)                                                                                      \
    wm_write_bytes(&(map)->lumps[lump], (const char *)(type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))
#define PUT_INTEGERS(map, lump, ...) PUT(map, lump, int32_t, __VA_ARGS__)
#define PUT_FLOATS(map, lump, ...) PUT(map, lump, float, __VA_ARGS__)
#define WORLD_BOUNDS -WORLD, -WORLD, -WORLD, WORLD, WORLD, WORLD

/* ---- What is drawn ---- */

static void add_shaders(map *bsp)
{
    enum { SOLID = 1 };
    static const struct {
        char name[WM_NAME_SIZE];
        int32_t surface_flags, contents;
    } shaders[] = {{WALL_SHADER, 0, SOLID}, {FLOOR_SHADER, 0, SOLID}};
    wm_write_bytes(&bsp->lumps[SHADERS], (const char *)shaders, sizeof shaders);
}

static void add_face(map *bsp, const box *room, int32_t side)
{
    enum { CORNERS = 4, NO_FOG = -1, FLAT = 1, NO_LIGHTMAP = -1, WHITE = -1 };
    int32_t axis = side / 2;
    int32_t u = (axis + 1) % 3;
    int32_t v = (axis + 2) % 3;
    float normal[3] = {0};
    normal[axis] = side % 2 ? -1 : 1;
    for (int corner = 0; corner < CORNERS; corner++) {
        float point[3];
        point[axis] = side % 2 ? room->high[axis] : room->low[axis];
        point[u] = corner & 1 ? room->high[u] : room->low[u];
        point[v] = corner & 2 ? room->high[v] : room->low[v];
        PUT_FLOATS(bsp, VERTICES, point[0], point[1], point[2], 0, 0, 0, 0, normal[0], normal[1], normal[2]);
        PUT_INTEGERS(bsp, VERTICES, WHITE);
    }
    PUT_INTEGERS(bsp, INDICES, 0, 1, 2, 2, 1, 3);
    PUT_INTEGERS(bsp, SURFACES, side == FLOOR_SIDE, NO_FOG, FLAT, side * CORNERS, CORNERS, side * 6, 6, NO_LIGHTMAP);
    /* The last direction of the unused lightmap is the face's normal. Only a curved patch has the last two fields. */
    PUT_INTEGERS(bsp, SURFACES, 0, 0, 0, 0);
    PUT_FLOATS(bsp, SURFACES, 0, 0, 0, 0, 0, 0, 0, 0, 0, normal[0], normal[1], normal[2]);
    PUT_INTEGERS(bsp, SURFACES, 0, 0);
    PUT_INTEGERS(bsp, LEAF_SURFACES, side);
}

/* The grid's points are a WORLD apart, so there are three along each axis. All hold the same light. */
static void add_light(map *bsp, const wm_trial_rules *rules)
{
    enum { FROM_ZENITH = 40, BEARING = 10 }; /* These are in 256ths of a turn. */
    uint8_t ambient = rules->ambient_light;
    uint8_t directed = rules->directed_light;
    const uint8_t point[] = {ambient, ambient, ambient, directed, directed, directed, FROM_ZENITH, BEARING};
    for (int p = 0; p < 3 * 3 * 3; p++)
        wm_write_bytes(&bsp->lumps[LIGHT_GRID], (const char *)point, sizeof point);
}

/* ---- What is solid ---- */

/* The brush fills the world beyond one side of the space. */
static void add_brush(map *bsp, const box *space, int32_t side)
{
    box brush = {{-WORLD, -WORLD, -WORLD}, {WORLD, WORLD, WORLD}};
    if (side % 2)
        brush.low[side / 2] = space->high[side / 2];
    else
        brush.high[side / 2] = space->low[side / 2];
    for (int32_t face = 0; face < SIDES; face++) {
        int32_t axis = face / 2;
        float normal[3] = {0};
        normal[axis] = face % 2 ? 1 : -1;
        PUT_FLOATS(bsp, PLANES, normal[0], normal[1], normal[2], face % 2 ? brush.high[axis] : -brush.low[axis]);
        PUT_INTEGERS(bsp, BRUSH_SIDES, side * SIDES + face, 0);
    }
    PUT_INTEGERS(bsp, BRUSHES, side * SIDES, SIDES, 0);
    PUT_INTEGERS(bsp, LEAF_BRUSHES, side);
}

/* One node divides the world's edge from a leaf that holds everything. */
static void add_tree(map *bsp)
{
    enum { OUTSIDE = -1, INSIDE = -2, NO_CLUSTER = -1, NO_AREA = -1 };
    PUT_FLOATS(bsp, PLANES, 1, 0, 0, WORLD);
    PUT_INTEGERS(bsp, NODES, SIDES * SIDES, OUTSIDE, INSIDE, WORLD_BOUNDS);
    PUT_INTEGERS(bsp, LEAVES, NO_CLUSTER, NO_AREA, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    PUT_INTEGERS(bsp, LEAVES, 0, 0, WORLD_BOUNDS, 0, SIDES, 0, SIDES);
    PUT_FLOATS(bsp, MODELS, WORLD_BOUNDS);
    PUT_INTEGERS(bsp, MODELS, 0, SIDES, 0, SIDES);
    /* The entity that carries a prop needs a model of the map's own. This one is empty. */
    PUT_FLOATS(bsp, MODELS, -1, -1, -1, 1, 1, 1);
    PUT_INTEGERS(bsp, MODELS, 0, 0, 0, 0);
}

/* ---- Entities ---- */

/* "%f" would print the locale's decimal comma. */
static const char *number(wm_arena *arena, float value)
{
    int32_t thousandths = wm_round(fabsf(value) * 1000);
    return wm_print(arena, "%s%d.%03d", value < 0 ? "-" : "", thousandths / 1000, thousandths % 1000);
}

static const char *three_numbers(wm_arena *arena, wm_vec3 v)
{
    return wm_print(arena, "%s %s %s", number(arena, v.x), number(arena, v.y), number(arena, v.z));
}

/* `words` holds keys and values in turn, and ends with NULL. */
static void add_entity(wm_writer *text, const char *const *words)
{
    wm_write(text, "{\n");
    for (; *words; words += 2)
        wm_write(text, wm_print(text->arena, "\"%s\" \"%s\"\n", words[0], words[1]));
    wm_write(text, "}\n");
}

#define ADD_ENTITY(text, ...) add_entity(text, (const char *[]){"classname", __VA_ARGS__, NULL})

static void add_entities(map *bsp, const wm_room *room)
{
    enum { ABOVE_FEET = 25 };
    static const char *const team_starts[] = {"team_CTF_redspawn", "team_CTF_redplayer", "team_CTF_bluespawn",
                                              "team_CTF_blueplayer"};
    const char *switched_on = "2";
    wm_writer *text = &bsp->lumps[ENTITIES];
    wm_arena *arena = text->arena;
    const char *origin = three_numbers(arena, wm_add(room->feet, (wm_vec3){0, 0, ABOVE_FEET}));
    const char *angles = three_numbers(arena, (wm_vec3){room->pitch, room->yaw, 0});
    ADD_ENTITY(text, "worldspawn", "gridsize", three_numbers(arena, (wm_vec3){WORLD, WORLD, WORLD}));
    ADD_ENTITY(text, "info_player_deathmatch", "origin", origin, "angles", angles);
    for (size_t s = 0; s < WM_COUNT_OF(team_starts); s++)
        ADD_ENTITY(text, team_starts[s], "origin", origin, "angles", angles, "spawnflags", switched_on);
    if (room->prop)
        ADD_ENTITY(text, "func_static", "model", "*1", "model2", room->prop, "origin",
                   three_numbers(arena, room->prop_origin));
    wm_write_bytes(text, "", 1);
}

/* ---- The file ---- */

static wm_writer joined(wm_arena *arena, const map *bsp, int32_t version)
{
    struct {
        char ident[4];
        int32_t version, lumps[LUMP_COUNT][2];
    } header = {{'I', 'B', 'S', 'P'}, version, {{0}}};
    wm_writer body = {.arena = arena};
    for (int l = 0; l < LUMP_COUNT; l++) {
        const wm_writer *lump = &bsp->lumps[l];
        header.lumps[l][0] = (int32_t)(sizeof header + body.size);
        header.lumps[l][1] = (int32_t)lump->size;
        wm_write_bytes(&body, lump->size ? lump->text : "", lump->size);
        wm_write_bytes(&body, "\0\0\0", -lump->size % 4);
    }
    wm_writer file = {.arena = arena};
    wm_write_bytes(&file, (const char *)&header, sizeof header);
    wm_write_bytes(&file, body.size ? body.text : "", body.size);
    return file;
}

wm_status wm_trial_add_room(wm_trial *trial, wm_error *err)
{
    wm_arena *arena = &trial->lookup.arena;
    const wm_room *room = &trial->room;
    box seen = {{-room->half_width, -room->half_width, 0}, {room->half_width, room->half_width, room->height}};
    box walked = seen;
    walked.low[2] = room->feet.z;

    map bsp;
    for (int l = 0; l < LUMP_COUNT; l++)
        bsp.lumps[l] = (wm_writer){.arena = arena};
    add_entities(&bsp, room);
    add_shaders(&bsp);
    for (int32_t side = 0; side < SIDES; side++) {
        add_face(&bsp, &seen, side);
        add_brush(&bsp, &walked, side);
    }
    add_tree(&bsp);
    add_light(&bsp, &trial->engine->trial);
    wm_writer file = joined(arena, &bsp, trial->engine->trial.map_version);
    if (arena->failed)
        return wm_out_of_memory(err);

    const char *shaders = PLAIN_SHADER(FLOOR_SHADER, "0.36 0.36 0.4") PLAIN_SHADER(WALL_SHADER, "0.52 0.52 0.56");
    wm_status status = wm_package_add(trial->archive, "maps/" WM_TRIAL_NAME ".bsp", file.text, file.size, err);
    return status == WM_OK ? wm_add_text(trial->archive, "scripts/" WM_TRIAL_NAME "_room.shader", shaders, err)
                           : status;
}
