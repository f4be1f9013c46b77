/* The roles of bones, and questions about a body that has been matched. */
#include "geometry/humanoid/humanoid.h"

#define SIDE(side)                                                                                                     \
    side "_clavicle", side "_arm", side "_forearm", side "_hand", side "_thumb", side "_index", side "_middle",        \
        side "_ring", side "_little", side "_thigh", side "_shin", side "_foot", side "_toe"

static const char *const NAMES[WM_ROLE_COUNT] = {"none", "hips", "spine", "neck", "head", SIDE("left"), SIDE("right")};

const char *wm_role_name(wm_role role)
{
    return role < WM_ROLE_COUNT ? NAMES[role] : "";
}

wm_role wm_role_unsided(wm_role role)
{
    return role >= WM_ROLE_RIGHT_CLAVICLE ? role - WM_ROLES_A_SIDE : role;
}

wm_role wm_role_mirrored(wm_role role)
{
    if (role < WM_ROLE_LEFT_CLAVICLE)
        return role;
    return role < WM_ROLE_RIGHT_CLAVICLE ? role + WM_ROLES_A_SIDE : role - WM_ROLES_A_SIDE;
}

bool wm_role_is_chain(wm_role role)
{
    wm_role left = wm_role_unsided(role);
    return left == WM_ROLE_SPINE || left == WM_ROLE_NECK || (left >= WM_ROLE_LEFT_THUMB && left <= WM_ROLE_LEFT_LITTLE);
}

wm_role wm_humanoid_role(const wm_humanoid *body, uint32_t bone)
{
    for (wm_role role = WM_ROLE_HIPS; role < WM_ROLE_COUNT; role++)
        for (uint32_t place = 0; place < body->chains[role].count; place++)
            if (body->chains[role].bones[place] == bone)
                return role;
    return WM_ROLE_NONE;
}

static int32_t first_of(const wm_humanoid *body, wm_role first, wm_role last)
{
    for (wm_role role = first; role <= last; role++)
        if (body->chains[role].count)
            return wm_humanoid_bone(body, role);
    return WM_NO_BONE;
}

int32_t wm_humanoid_next(const wm_humanoid *body, uint32_t bone)
{
    wm_role role = wm_humanoid_role(body, bone);
    const wm_chain *chain = &body->chains[role];
    for (uint32_t place = 0; place + 1 < chain->count; place++)
        if (chain->bones[place] == bone)
            return (int32_t)chain->bones[place + 1];

    int side = role == wm_role_unsided(role) ? WM_LEFT : WM_RIGHT;
    switch (wm_role_unsided(role)) {
    case WM_ROLE_HIPS:
    case WM_ROLE_SPINE:
    case WM_ROLE_NECK:
        return first_of(body, role + 1, WM_ROLE_HEAD);
    case WM_ROLE_LEFT_HAND: {
        int32_t middle = wm_humanoid_bone(body, wm_role_on_side(WM_ROLE_LEFT_MIDDLE, side));
        if (middle != WM_NO_BONE)
            return middle;
        return first_of(body, wm_role_on_side(WM_ROLE_LEFT_INDEX, side), wm_role_on_side(WM_ROLE_LEFT_LITTLE, side));
    }
    case WM_ROLE_LEFT_CLAVICLE:
    case WM_ROLE_LEFT_ARM:
    case WM_ROLE_LEFT_FOREARM:
    case WM_ROLE_LEFT_THIGH:
    case WM_ROLE_LEFT_SHIN:
    case WM_ROLE_LEFT_FOOT:
        return wm_humanoid_bone(body, role + 1);
    default:
        return WM_NO_BONE;
    }
}
