/* How tall a body is, and how to stand it where a game wants a player. */
#include "geometry/body/body.h"
#include "model/engines.h"

#include <string.h>

#define TELLING_WEIGHT 0.25f /* A lighter weight may be a stray one. */
#define USUAL_CROWN 1.14f    /* The top of a person's head is this many times as high as its joint. */

wm_stature wm_body_stature(const wm_body *body)
{
    const wm_humanoid *humanoid = &body->humanoid;
    float soles[WM_SIDE_COUNT] = {INFINITY, INFINITY};
    float crown = -INFINITY;
    for (uint32_t m = 0; m < body->mesh_count; m++)
        for (uint32_t w = 0; w < body->meshes[m].weight_count; w++) {
            const wm_body_weight *weight = &body->meshes[m].weights[w];
            if (weight->weight < TELLING_WEIGHT)
                continue;
            wm_role role = wm_humanoid_role(humanoid, body->leaders[weight->bone]);
            wm_role left = wm_role_unsided(role);
            int side = role == left ? WM_LEFT : WM_RIGHT;
            float height = wm_dot(wm_subtract(weight->point, humanoid->space.origin), humanoid->space.axis[2]);
            if (left == WM_ROLE_LEFT_SHIN || left == WM_ROLE_LEFT_FOOT || left == WM_ROLE_LEFT_TOE)
                soles[side] = wm_min(soles[side], height);
            else if (role == WM_ROLE_HEAD || role == WM_ROLE_NECK)
                crown = wm_max(crown, height);
        }

    /* A mesh may lack feet or a head, and the bones must then do. */
    wm_stature stature = {.crown = crown > humanoid->height * 0.8f ? crown : USUAL_CROWN * humanoid->height};
    for (int side = 0; side < WM_SIDE_COUNT; side++)
        stature.soles[side] = soles[side] < humanoid->leg_length / 5 ? soles[side] : 0;
    return stature;
}

wm_status wm_body_standing(const wm_body *body, wm_engine engine, float *transform, wm_error *err)
{
    wm_status status = wm_require_engine(engine, err);
    if (status != WM_OK)
        return status;
    wm_stature stature = wm_body_stature(body);
    float soles = wm_min(stature.soles[WM_LEFT], stature.soles[WM_RIGHT]);
    float scale = wm_rules_of(engine)->player_height / (stature.crown - soles);
    wm_transform sizing = {{0, 0, WM_PLAYER_FLOOR - scale * soles}, {{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}};
    wm_transform into_space = wm_invert_rigid(&body->humanoid.space);
    wm_transform standing = wm_compose(&sizing, &into_space);
    memcpy(transform, &standing, sizeof standing);
    return WM_OK;
}
