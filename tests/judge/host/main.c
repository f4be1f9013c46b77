/* Loads RTCW's renderer as the game does, and writes what it draws for one model to standard output.
 *
 *   host RENDERER MODEL NAME [TAG...]
 *
 * Each line of standard input is a pose: the legs' old frame, new frame and the old one's share; the same for the
 * torso; the torso's nine numbers of rotation; and the camera's distance. MODEL_1 and MODEL_2 are levels of detail.
 * Each pose gives a plain pass, a pass that is pushed along the normals, and 12 floats for each tag. */
#include "host.h"

#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <sysexits.h>

/* These types follow version 8 of the renderer's binary interface, by size and position. */
enum { INTERFACE_VERSION = 8 };
enum { BLINKING = 512 };  /* Without this effect, a surface named h_blink is skipped. */
enum { FULL_DETAIL = 8 }; /* This flag turns an entity's level of detail off. */
enum { NO_WORLD = 1 };    /* This flag lets a view be drawn without a map. */
enum { TAG_FLOATS = 12 };

typedef struct {
    int kind, effects, model;
    float light[4], axis[9], torso_axis[9];
    int scaled;
    float origin[3];
    int frame, torso_frame;
    float scale[3], old_origin[3];
    int old_frame, old_torso_frame;
    float back_lerp, torso_back_lerp;
    int skin_index, skin, shader, unused[12], lod_flags, number;
} entity;

typedef struct {
    int viewport[4];
    float field_of_view[2], origin[3], axis[9];
    int time, flags;
    char unused[512];
} view;

typedef struct {
    any_function unused_0;
    void (*begin_registration)(void *screen);
    int (*register_model)(const char *name);
    any_function unused_3;
    int (*register_shader)(const char *name);
    any_function unused_5_to_9[5];
    void (*end_registration)(void);
    void (*clear_scene)(void);
    void (*add_entity)(const entity *model);
    any_function unused_13_to_18[6];
    void (*render_scene)(const view *camera);
    any_function unused_20_to_24[5];
    void (*begin_frame)(int eye);
    void (*end_frame)(int *front_time, int *back_time);
    any_function unused_27;
    int (*find_tag)(float *tag, const entity *model, const char *name, int first);
} renderer;

typedef const renderer *(*renderer_entry)(int version, any_function *services);

static const renderer *start_renderer(const char *path, any_function *services)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        return NULL;
    static char screen[16384];
    renderer_entry entry = (renderer_entry)dlsym(library, "GetRefAPI");
    const renderer *game = entry(INTERFACE_VERSION, services);
    game->begin_registration(screen);
    return game;
}

/* Returns false at the end of the input. */
static bool read_pose(entity *model, view *camera)
{
    if (scanf("%d %d %f", &model->old_frame, &model->frame, &model->back_lerp) != 3 ||
        scanf("%d %d %f", &model->old_torso_frame, &model->torso_frame, &model->torso_back_lerp) != 3)
        return false;
    for (int i = 0; i < 9; i++)
        if (scanf("%f", &model->torso_axis[i]) != 1)
            return false;
    float distance;
    if (scanf("%f", &distance) != 1)
        return false;
    model->lod_flags = distance > 0 ? 0 : FULL_DETAIL;
    camera->origin[0] = distance > 0 ? -distance : -100;
    return true;
}

static void record_pass(const renderer *game, entity *model, const view *camera, int shader)
{
    model->shader = shader;
    game->begin_frame(0);
    game->clear_scene();
    game->add_entity(model);
    game->render_scene(camera);
    game->end_frame(NULL, NULL);
    record_end_of_pass();
}

/* A tag that the renderer cannot find is recorded as NaN. */
static void record_tag(const renderer *game, const entity *model, const char *name)
{
    float tag[TAG_FLOATS];
    if (game->find_tag(tag, model, name, 0) < 0)
        for (int i = 0; i < TAG_FLOATS; i++)
            tag[i] = NAN;
    record(tag, TAG_FLOATS);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        fail(0, "usage: host RENDERER MODEL NAME [TAG...]\n");
    const char *name = argv[3];
    const renderer *game = start_renderer(argv[1], game_services(argv[2], name));
    if (!game) {
        fprintf(stderr, "%s\n", dlerror());
        return EX_UNAVAILABLE;
    }

    entity model = {.effects = BLINKING, .model = game->register_model(name), .axis = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    if (!model.model)
        fail(0, "the engine refused the model\n");
    int plain = game->register_shader("plain");
    int pushed = game->register_shader("pushed");
    game->end_registration();

    view camera = {
        .viewport = {0, 0, 640, 480},
        .field_of_view = {90, 73.74f},
        .axis = {1, 0, 0, 0, 1, 0, 0, 0, 1},
        .flags = NO_WORLD,
    };
    while (read_pose(&model, &camera)) {
        record_pass(game, &model, &camera, plain);
        record_pass(game, &model, &camera, pushed);
        for (int i = 4; i < argc; i++)
            record_tag(game, &model, argv[i]);
    }
    return 0;
}
