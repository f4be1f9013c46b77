/* The bind pose is fitted first from the T pose. Where it then differs from that, the mesh has decided. Those bones
 * are mirrored to their twins, and it is fitted again. */
#include "geometry/skeleton/bind.h"
#include "geometry/skeleton/t_pose.h"
#include "geometry/skeleton/tag_bones.h"

enum { REFITS = 2, MOST_FRAMES_TRIED = 64 };
#define UPRIGHT ((float)(4 * WM_DEGREE))
#define ON_ITS_FEET ((float)(45 * WM_DEGREE))
#define UNDECIDED ((float)(1 * WM_DEGREE)) /* A bone this near to its guess was not turned by the mesh. */

static const wm_vec3 LEFT = {0, 1, 0}, UP = {0, 0, 1};

typedef struct figure {
    const wm_skeleton *skeleton;
    wm_humanoid body;
    wm_transform *t_pose, *guess;
} figure;

static wm_vec3 joint(const figure *f, const wm_transform *bones, wm_role role)
{
    return bones[wm_humanoid_bone(&f->body, role)].origin;
}

static wm_vec3 between(const figure *f, const wm_transform *bones, wm_role left_role)
{
    return wm_scale(wm_add(joint(f, bones, left_role), joint(f, bones, wm_role_mirrored(left_role))), 0.5f);
}

/* Gives the way from the middle of the legs to the shoulders. */
static wm_vec3 body_axis(const figure *f, const wm_transform *bones)
{
    wm_vec3 legs = wm_add(between(f, bones, WM_ROLE_LEFT_THIGH), between(f, bones, WM_ROLE_LEFT_FOOT));
    return wm_subtract(between(f, bones, WM_ROLE_LEFT_ARM), wm_scale(legs, 0.5f));
}

/* An MDM is a player, whatever its MDX has it do. Anything else that never stands is not meant to. */
static bool ever_stands(const figure *f, const wm_model *model, wm_transform *posed)
{
    wm_tag_bones tags = wm_find_tag_bones(model);
    bool stands = model->format != WM_FORMAT_MDS;
    for (uint32_t n = 0; n < model->frame_count && !stands; n += 1 + model->frame_count / MOST_FRAMES_TRIED) {
        wm_pose_bones_and_tags(model, &tags, n, posed);
        stands = wm_angle_between(body_axis(f, posed), UP) < ON_ITS_FEET;
    }
    return stands;
}

static void move_all(const figure *f, wm_transform motion, wm_transform *bones)
{
    for (uint32_t b = 0; b < f->skeleton->bone_count; b++)
        bones[b] = wm_compose(&motion, &bones[b]);
}

/* The hips go along Y, and the ankles as low as in the T pose. */
static void stand_upright(const figure *f, wm_transform *bones)
{
    wm_vec3 across = wm_subtract(joint(f, bones, WM_ROLE_LEFT_THIGH), joint(f, bones, WM_ROLE_RIGHT_THIGH));
    move_all(f, wm_rotation_between(across, LEFT), bones);
    float lean = wm_angle_about(LEFT, body_axis(f, bones), UP);
    if (fabsf(lean) > UPRIGHT)
        move_all(f, wm_rotation_about(LEFT, lean), bones);

    wm_transform shift = WM_IDENTITY;
    shift.origin.x = -joint(f, bones, WM_ROLE_HIPS).x;
    shift.origin.y = -between(f, bones, WM_ROLE_LEFT_THIGH).y;
    shift.origin.z = between(f, f->t_pose, WM_ROLE_LEFT_FOOT).z - between(f, bones, WM_ROLE_LEFT_FOOT).z;
    move_all(f, shift, bones);
}

/* Gives the motion that takes a bone from its place in the T pose to where it is fitted, if its parent stayed. */
static wm_transform departure(const figure *f, const wm_transform *fitted, uint32_t bone)
{
    int32_t parent = f->skeleton->bones[bone].parent;
    if (parent < 0)
        return WM_IDENTITY;
    wm_transform local = wm_relative(&fitted[bone], &fitted[parent]);
    wm_transform moved = wm_compose(&f->t_pose[parent], &local);
    wm_transform inverse = wm_invert_rigid(&f->t_pose[bone]);
    return wm_compose(&moved, &inverse);
}

static wm_transform mirrored(const wm_transform *motion)
{
    const wm_transform mirror = {{0, 0, 0}, {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}};
    wm_transform half = wm_compose(motion, &mirror);
    return wm_compose(&mirror, &half);
}

static float angle_of(const wm_transform *motion)
{
    return wm_axes_angle(motion, &WM_IDENTITY);
}

/* Of two twins, the one that is further from the T pose is the one that the mesh has more to say about. */
static wm_transform guess_bone(const figure *f, const wm_transform *fitted, uint32_t bone)
{
    int32_t parent = f->skeleton->bones[bone].parent;
    if (parent < 0)
        return fitted[bone];
    wm_transform motion = departure(f, fitted, bone);
    int32_t twin = wm_twin_of(&f->body, bone);
    if (twin != WM_NO_BONE) {
        wm_transform other = departure(f, fitted, (uint32_t)twin);
        if (angle_of(&other) > angle_of(&motion))
            motion = mirrored(&other);
    }
    wm_transform moved = wm_compose(&motion, &f->t_pose[bone]);
    wm_transform local = wm_relative(&moved, &f->t_pose[parent]);
    wm_transform guess = wm_compose(&f->guess[parent], &local);

    wm_role role = wm_humanoid_role(&f->body, bone);
    if ((role == WM_ROLE_NECK || role == WM_ROLE_HEAD) && angle_of(&motion) < UNDECIDED)
        for (int i = 0; i < 3; i++)
            guess.axis[i] = f->t_pose[bone].axis[i];
    return guess;
}

static wm_status fit_figure(const figure *f, const wm_model *model, wm_transform *bones, wm_error *err)
{
    wm_status status = wm_fit_bind_pose(model, f->t_pose, bones, err);
    for (int round = 0; round < REFITS && status == WM_OK; round++) {
        stand_upright(f, bones);
        for (uint32_t i = 0; i < f->skeleton->bone_count; i++) {
            uint32_t b = f->skeleton->parents_first[i];
            f->guess[b] = guess_bone(f, bones, b);
        }
        status = wm_fit_bind_pose(model, f->guess, bones, err);
    }
    if (status == WM_OK)
        stand_upright(f, bones);
    return status;
}

wm_status wm_neutral_bind_pose(const wm_model *model, wm_transform *bones, wm_error *err)
{
    wm_arena scratch = {0};
    figure f = {.skeleton = &model->skeleton,
                .t_pose = WM_NEW(&scratch, wm_transform, model->skeleton.bone_count),
                .guess = WM_NEW(&scratch, wm_transform, model->skeleton.bone_count)};
    wm_status status = scratch.failed ? WM_ERR_MEMORY : wm_t_pose_and_roles(model, f.t_pose, &f.body, NULL);
    if (status == WM_ERR_MEMORY)
        status = wm_out_of_memory(err);
    else if (status == WM_OK && ever_stands(&f, model, bones))
        status = fit_figure(&f, model, bones, err);
    else
        status = wm_first_frame_bind_pose(model, bones, err);
    wm_arena_free(&scratch);
    return status;
}
