/* Shader scripts are reduced to what a material needs. */
#ifndef WM_SHADER_H
#define WM_SHADER_H

#include "base/json.h"
#include "game/text/tokens.h"

/* Each is spelled as in wm_game_material. */
typedef struct wm_look {
    const char *alpha_test, *blend, *sides;
    bool clamp, environment, emissive;
} wm_look;

#define WM_PLAIN_LOOK ((wm_look){"none", "opaque", "outside", false, false, false})

typedef struct wm_shader_definition {
    const char *name, *script;
    const char *image; /* This is NULL for no image, and "-" for the name that was asked for. */
    wm_look look;
    const char *mistake; /* This is the warning for its first mistake, or NULL. */
    const char *glow;    /* A later stage adds this image, without light or movement. It may be NULL. */
} wm_shader_definition;

typedef struct wm_shader_script {
    size_t count;
    wm_shader_definition *definitions;
} wm_shader_script;

wm_shader_script wm_shader_script_parse(wm_lookup *lookup, const wm_side_file *file);

typedef struct wm_material {
    const char *shader;
    const char *script;     /* This is NULL if no script defines the shader. */
    const char *image_name; /* The shader or its script asks for this name. It is NULL if there is no image. */
    wm_found image, glow;
    const char *missing;
    bool misplaced, upside_down;
    wm_look look;
} wm_material;

/* Reads every script of the game, once. Without this, wm_material_of sees only images. */
wm_status wm_game_require_shaders(wm_game *game, wm_error *err);
/* Finds the file that `engine` loads when it is asked for the image `name`. */
wm_found wm_find_image(wm_lookup *lookup, wm_engine engine, const char *name);
/* `model_path` may be NULL. */
wm_material wm_material_of(wm_lookup *lookup, const char *shader, const char *model_path);
void wm_material_describe(wm_json *json, wm_json_node *parent, const wm_material *material);

#endif
