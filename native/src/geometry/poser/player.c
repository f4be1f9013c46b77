/* What the games do with any player, whatever his models are: his aim, his view and his mouth. */
#include "base/arena.h"
#include "base/maths.h"
#include "model/engines.h"

#define TORSO_SHARE_OF_PITCH 0.75f
#define FIELD_OF_VIEW 90.0f /* This is cg_fov, from side to side. */
#define NARROW_SCREEN (4.0f / 3)

float wm_torso_pitch(float view_pitch)
{
    return TORSO_SHARE_OF_PITCH * view_pitch;
}

float wm_field_of_view(wm_engine engine, float aspect)
{
    if (!wm_engine_has(engine, WM_WIDENS_VIEW))
        return FIELD_OF_VIEW;
    return (float)(2 * atan(tan(FIELD_OF_VIEW * WM_DEGREE / 2) * aspect / NARROW_SCREEN) / WM_DEGREE);
}

float wm_near_plane(wm_engine engine)
{
    return wm_engine_has(engine, WM_DRAWS_NEARER) ? 3 : 4;
}

/* The game picks one of the two moods by chance while the character speaks, and opens the mouth by the voice's
 * loudness. It does not go by the HEADFRAMES rows for that. */
const char *wm_mouth_frame_name(uint32_t frame)
{
    static const char *const names[] = {
        "neutral_closed", "neutral_open_1", "neutral_open_2", "neutral_open_3", "neutral_open_4", "neutral_open_5",
        "neutral_open_6", "neutral_open_7", "happy_closed",   "happy_open_1",   "happy_open_2",   "happy_open_3",
        "happy_open_4",   "happy_open_5",   "happy_open_6",   "happy_open_7",
    };
    return frame < WM_COUNT_OF(names) ? names[frame] : "";
}
