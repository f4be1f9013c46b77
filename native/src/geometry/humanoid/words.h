/* What the words in a bone's name say about it. */
#ifndef WM_WORDS_H
#define WM_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum wm_bone_word {
    WM_WORD_OTHER,
    WM_WORD_LEFT,
    WM_WORD_RIGHT,
    WM_WORD_UPPER,
    WM_WORD_LOWER,
    WM_WORD_DEFORM,  /* The rig marks the bones that move its mesh, as Rigify does. */
    WM_WORD_CONTROL, /* The bone is no part of the body: a control, a tag or an end marker. */
    WM_WORD_TWIST,   /* The bone helps a joint to deform, and is not the joint. */
    WM_WORD_HIP,
    WM_WORD_NECK,
    WM_WORD_HEAD,
    WM_WORD_CLAVICLE,
    WM_WORD_SHOULDER,
    WM_WORD_ARM,
    WM_WORD_UPPER_ARM,
    WM_WORD_FOREARM,
    WM_WORD_ELBOW,
    WM_WORD_HAND,
    WM_WORD_PALM,
    WM_WORD_FINGER,
    WM_WORD_THUMB, /* The five fingers are in the order of their roles. */
    WM_WORD_INDEX,
    WM_WORD_MIDDLE,
    WM_WORD_RING,
    WM_WORD_LITTLE,
    WM_WORD_LEG,
    WM_WORD_THIGH,
    WM_WORD_SHIN,
    WM_WORD_KNEE,
    WM_WORD_ANKLE,
    WM_WORD_FOOT,
    WM_WORD_TOE
} wm_bone_word;

typedef struct wm_bone_words {
    uint64_t present; /* This has a bit for each word. */
    uint32_t count;   /* This counts words and numbers, known or not. */
} wm_bone_words;

wm_bone_words wm_bone_words_of(const char *name);
/* Gives the place and the length of `word` where it stands apart in the name, or else NULL. */
const char *wm_find_bone_word(const char *name, wm_bone_word word, size_t *length);

static inline bool wm_says(wm_bone_words words, wm_bone_word word)
{
    return words.present >> word & 1;
}

#endif
