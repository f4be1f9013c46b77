/* The weights of a fit: which of the goal's bones take over from each of the body's. */
#include "geometry/body/fit.h"

#include "base/text.h"

wm_role wm_fit_role(const wm_body *body, wm_role role)
{
    bool is_mitten = wm_role_unsided(role) == WM_ROLE_LEFT_INDEX && body->humanoid.chains[role + 1].count == 0 &&
                     body->humanoid.chains[role + 2].count == 0;
    return is_mitten ? role + 1 : role;
}

/* Gives the role that stands in for one that the goal lacks. Every humanoid has hips, forearms and feet. */
static wm_role role_above(wm_role role)
{
    wm_role left = wm_role_unsided(role);
    if (left == WM_ROLE_LEFT_CLAVICLE)
        return WM_ROLE_SPINE;
    if (left >= WM_ROLE_LEFT_THUMB && left <= WM_ROLE_LEFT_LITTLE)
        return role - (left - WM_ROLE_LEFT_HAND);
    return role - 1;
}

static wm_heirs sole_heir(uint32_t bone)
{
    return (wm_heirs){bone, bone, 0};
}

static float goal_height(const wm_fit *fit, wm_vec3 point)
{
    return wm_dot(point, fit->goal->humanoid.space.axis[2]);
}

static float fitted_height(const wm_fit *fit, uint32_t bone)
{
    wm_vec3 joint = fit->body->bones[bone].head;
    wm_transform t = wm_fit_at(fit, bone, joint);
    return goal_height(fit, wm_apply(&t, joint));
}

static float height_of_middle(const wm_fit *fit, uint32_t goal_bone)
{
    int32_t next = wm_humanoid_next(&fit->goal->humanoid, goal_bone);
    wm_vec3 end = fit->goal->bones[next == WM_NO_BONE ? goal_bone : (uint32_t)next].head;
    return goal_height(fit, wm_add(fit->goal->bones[goal_bone].head, end)) / 2;
}

/* Blends the two bones of the goal's hips and spine whose middles are just below and above a height. */
static wm_heirs heirs_at_height(const wm_fit *fit, float height)
{
    const wm_chain *spine = &fit->goal->humanoid.chains[WM_ROLE_SPINE];
    uint32_t below = fit->goal->humanoid.chains[WM_ROLE_HIPS].bones[0];
    for (uint32_t place = 0; place < spine->count; place++) {
        float low = height_of_middle(fit, below);
        float high = height_of_middle(fit, spine->bones[place]);
        if (height <= low)
            break;
        if (height < high)
            return (wm_heirs){below, spine->bones[place], (height - low) / (high - low)};
        below = spine->bones[place];
    }
    return sole_heir(below);
}

/* Spines differ in their number of bones, so a bone's weight goes to those that span the same heights. */
static wm_heirs heirs_in_spine(const wm_fit *fit, uint32_t place, wm_vec3 fitted)
{
    const wm_chain *spine = &fit->body->humanoid.chains[WM_ROLE_SPINE];
    float height = wm_max(goal_height(fit, fitted), fitted_height(fit, spine->bones[place]));
    if (place + 1 < spine->count)
        height = wm_min(height, fitted_height(fit, spine->bones[place + 1]));
    return heirs_at_height(fit, height);
}

/* Two skeletons of one family may share bones that have no role, such as those of a coat. */
static int32_t namesake_of(const wm_fit *fit, uint32_t bone)
{
    const wm_named_bone *own = &fit->body->bones[bone];
    wm_role role = wm_humanoid_role(&fit->body->humanoid, fit->body->leaders[bone]);
    for (uint32_t b = 0; fit->body->leaders[bone] != bone && b < fit->goal->bone_count; b++)
        if (!fit->goal->bones[b].is_control && wm_equal_ignoring_case(fit->goal->bones[b].name, own->name) &&
            wm_humanoid_role(&fit->goal->humanoid, fit->goal->leaders[b]) == role)
            return (int32_t)b;
    return WM_NO_BONE;
}

wm_heirs wm_fit_heirs(const wm_fit *fit, uint32_t bone, wm_vec3 fitted)
{
    int32_t namesake = namesake_of(fit, bone);
    if (namesake != WM_NO_BONE)
        return sole_heir((uint32_t)namesake);
    const wm_chain *chains = fit->body->humanoid.chains;
    const wm_chain *goal_chains = fit->goal->humanoid.chains;
    uint32_t leader = fit->body->leaders[bone];
    wm_role role = wm_humanoid_role(&fit->body->humanoid, leader);
    uint32_t place = 0;
    while (chains[role].bones[place] != leader)
        place++;
    if (role == WM_ROLE_HIPS && chains[WM_ROLE_SPINE].count == 0)
        return heirs_at_height(fit, goal_height(fit, fitted));
    if (role == WM_ROLE_SPINE && chains[role].count != goal_chains[role].count)
        return heirs_in_spine(fit, place, fitted);

    for (role = wm_fit_role(fit->body, role); goal_chains[role].count == 0; role = role_above(role))
        place = WM_LONGEST_CHAIN;
    return sole_heir(goal_chains[role].bones[place < goal_chains[role].count ? place : goal_chains[role].count - 1]);
}

/* Adds to the weight that the vertex has on the same bone, if it has one. */
static void add_weight(wm_body_part *mesh, wm_body_weight added)
{
    if (!(added.weight > 0))
        return;
    for (uint32_t w = mesh->weight_count; w > 0 && mesh->weights[w - 1].vertex == added.vertex; w--) {
        wm_body_weight *own = &mesh->weights[w - 1];
        if (own->bone == added.bone) {
            own->weight += added.weight;
            own->point = wm_add(own->point, wm_scale(wm_subtract(added.point, own->point), added.weight / own->weight));
            return;
        }
    }
    mesh->weights[mesh->weight_count++] = added;
}

static bool is_rigid_piece(const wm_body_part *mesh)
{
    for (uint32_t w = 1; w < mesh->weight_count; w++)
        if (mesh->weights[w].bone != mesh->weights[0].bone)
            return false;
    return mesh->weight_count > 0;
}

/* A backpack must not bend with the spine. */
static wm_heirs heir_of_piece(const wm_fit *fit, const wm_body_part *mesh)
{
    wm_vec3 centre = {0};
    for (uint32_t w = 0; w < mesh->weight_count; w++)
        centre = wm_add(centre, wm_scale(mesh->weights[w].point, 1 / (float)mesh->weight_count));
    wm_transform t = wm_fit_at(fit, mesh->weights[0].bone, centre);
    return sole_heir(wm_main_heir(wm_fit_heirs(fit, mesh->weights[0].bone, wm_apply(&t, centre))));
}

wm_body_part wm_fit_mesh(const wm_fit *fit, const wm_body_part *mesh, wm_arena *arena)
{
    wm_body_part fitted = *mesh;
    fitted.weight_count = 0;
    fitted.weights = WM_NEW(arena, wm_body_weight, (size_t)2 * mesh->weight_count);
    bool is_rigid = is_rigid_piece(mesh);
    wm_heirs of_piece = is_rigid ? heir_of_piece(fit, mesh) : (wm_heirs){0};
    for (const wm_body_weight *old = mesh->weights; fitted.weights && old < mesh->weights + mesh->weight_count; old++) {
        wm_transform t = wm_fit_at(fit, old->bone, old->point);
        wm_vec3 point = wm_apply(&t, old->point);
        wm_heirs heirs = is_rigid ? of_piece : wm_fit_heirs(fit, old->bone, point);
        add_weight(&fitted, (wm_body_weight){old->vertex, heirs.first, old->weight * (1 - heirs.second_share), point});
        add_weight(&fitted, (wm_body_weight){old->vertex, heirs.second, old->weight * heirs.second_share, point});
    }
    return fitted;
}

wm_status wm_body_fit(const wm_body *body, wm_body *goal, wm_error *err)
{
    if (body == goal)
        return wm_fail(err, WM_ERR_ARGUMENT, "a body cannot be fitted to itself");
    wm_fit fit = wm_fit_make(body, wm_body_stature(body), goal, wm_body_stature(goal), &goal->arena);
    wm_status status = goal->arena.failed ? wm_out_of_memory(err) : WM_OK;
    for (uint32_t m = 0; m < body->mesh_count && status == WM_OK; m++) {
        wm_body_part fitted = wm_fit_mesh(&fit, &body->meshes[m], &goal->arena);
        fitted.triangle_count = 0;
        fitted.triangles = NULL;
        status = wm_body_keep_mesh(goal, fitted, err);
    }
    return status;
}
