#include "geometry/humanoid/words.h"

#include "base/arena.h"
#include "base/name_parts.h"
#include "base/text.h"

#include <string.h>

enum { LONGEST_WORD = 24, FINGER_COUNT = 5 };

/* Each row lists the spellings of one word, with a space after each. */
static const char *const SPELLINGS[] = {
    [WM_WORD_OTHER] = "base joint bone s ",
    [WM_WORD_LEFT] = "left lft lf lt l ",
    [WM_WORD_RIGHT] = "right rgt rt r ",
    [WM_WORD_UPPER] = "upper upr up ",
    [WM_WORD_LOWER] = "lower low lwr lo fore ",
    [WM_WORD_DEFORM] = "def ",
    [WM_WORD_CONTROL] = "ik ctrl ctl control pole target mch tag socket end nub leaf site ",
    [WM_WORD_TWIST] = "twist roll share corrective helper tweak heel ",
    [WM_WORD_HIP] = "hip pelvis ",
    [WM_WORD_NECK] = "neck ",
    [WM_WORD_HEAD] = "head ",
    [WM_WORD_CLAVICLE] = "clavicle clav collar ",
    [WM_WORD_SHOULDER] = "shoulder shldr ",
    [WM_WORD_ARM] = "arm ",
    [WM_WORD_UPPER_ARM] = "humerus ",
    [WM_WORD_FOREARM] = "radius ",
    [WM_WORD_ELBOW] = "elbow ",
    [WM_WORD_HAND] = "hand wrist ",
    [WM_WORD_PALM] = "palm metacarpal carpal ",
    [WM_WORD_FINGER] = "finger ",
    [WM_WORD_THUMB] = "thumb ",
    [WM_WORD_INDEX] = "index ",
    [WM_WORD_MIDDLE] = "middle mid ",
    [WM_WORD_RING] = "ring ",
    [WM_WORD_LITTLE] = "little pinky pinkie ",
    [WM_WORD_LEG] = "leg ",
    [WM_WORD_THIGH] = "thigh femur ",
    [WM_WORD_SHIN] = "shin calf tibia ",
    [WM_WORD_KNEE] = "knee ",
    [WM_WORD_ANKLE] = "ankle ",
    [WM_WORD_FOOT] = "foot ",
    [WM_WORD_TOE] = "toe ball ",
};

static uint64_t bit(unsigned word)
{
    return (uint64_t)1 << word;
}

/* Reads letters such as "leftupleg" as known words. Gives 0 unless they account for every letter. */
static uint64_t known_words(const char *letters)
{
    size_t length = strlen(letters);
    uint64_t from[LONGEST_WORD + 1] = {0}; /* These are the words of each ending. */
    from[length] = bit(WM_WORD_OTHER);
    for (size_t start = length; start-- > 0;)
        for (unsigned word = 0; word < WM_COUNT_OF(SPELLINGS); word++)
            for (const char *spelling = SPELLINGS[word]; *spelling; spelling += strcspn(spelling, " ") + 1) {
                size_t size = strcspn(spelling, " ");
                if (strncmp(letters + start, spelling, size) == 0 && from[start + size])
                    from[start] = from[start + size] | bit(word);
            }
    return from[0];
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static uint64_t words_of_run(const char *text, size_t length)
{
    char letters[LONGEST_WORD + 1] = "";
    if (length > LONGEST_WORD)
        return 0;
    for (size_t i = 0; i < length; i++)
        letters[i] = wm_lower(text[i]);
    return known_words(letters);
}

const char *wm_find_bone_word(const char *name, wm_bone_word word, size_t *length)
{
    for (const char *next = name; *next; next += *length > 0 ? *length : 1) {
        *length = wm_word_length(next);
        if (*length > 0 && words_of_run(next, *length) == (bit(word) | bit(WM_WORD_OTHER)))
            return next;
    }
    return NULL;
}

static void join(wm_bone_words *words, wm_bone_word first, wm_bone_word second, wm_bone_word both)
{
    if (wm_says(*words, first) && wm_says(*words, second))
        words->present = (words->present & ~bit(second)) | bit(both);
}

wm_bone_words wm_bone_words_of(const char *name)
{
    const uint64_t any_finger = (bit(FINGER_COUNT) - 1) << WM_WORD_THUMB;
    wm_bone_words words = {0};
    uint64_t numbered_finger = 0;
    const char *colon = strrchr(name, ':'); /* What comes before it names the rig. */
    for (const char *next = colon ? colon + 1 : name; *next;) {
        size_t length = 1;
        if (is_digit(*next)) {
            length = strspn(next, "0123456789");
            words.count++;
        } else if (wm_word_length(next) > 0) {
            length = wm_word_length(next);
            uint64_t found = words_of_run(next, length);
            /* A Biped counts its fingers from the thumb, and "Finger12" is a joint of finger 1. */
            if (found & bit(WM_WORD_FINGER) && next[length] >= '0' && next[length] < '0' + FINGER_COUNT)
                numbered_finger = bit(WM_WORD_THUMB + (unsigned)(next[length] - '0'));
            words.present |= found;
            words.count++;
        }
        next += length;
    }
    if (!(words.present & any_finger))
        words.present |= numbered_finger;
    join(&words, WM_WORD_UPPER, WM_WORD_ARM, WM_WORD_UPPER_ARM);
    join(&words, WM_WORD_LOWER, WM_WORD_ARM, WM_WORD_FOREARM);
    join(&words, WM_WORD_UPPER, WM_WORD_LEG, WM_WORD_THIGH);
    join(&words, WM_WORD_LOWER, WM_WORD_LEG, WM_WORD_SHIN);
    return words;
}
