#include "game/files/image_header.h"

#include "base/text.h"

#include <string.h>

enum { TGA_HEADER_SIZE = 18, TGA_COLOUR = 2, TGA_GREY = 3, TGA_PACKED = 8, TGA_TOP_DOWN = 0x20 };

static uint32_t little_16(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

static uint32_t big_16(const uint8_t *at)
{
    return (uint32_t)at[0] << 8 | at[1];
}

static bool starts_with(const uint8_t *data, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(data, magic, strlen(magic)) == 0;
}

static bool has_all_packets(const uint8_t *data, size_t size, size_t at, uint64_t pixel_count, size_t pixel_size)
{
    enum { REPEATS = 0x80 };
    for (uint64_t done = 0; done < pixel_count;) {
        if (at >= size)
            return false;
        size_t count = (size_t)(data[at] & ~REPEATS) + 1;
        at += 1 + pixel_size * (data[at] & REPEATS ? 1 : count);
        done += count;
    }
    return at <= size;
}

/* A TGA has no magic number, so a header that makes sense is all that tells one. */
static wm_image_header tga_header(const uint8_t *data, size_t size)
{
    enum { ID_SIZE = 0, HAS_PALETTE = 1, TYPE = 2, WIDTH = 12, HEIGHT = 14, BITS = 16, DESCRIPTOR = 17 };
    int kind = size >= TGA_HEADER_SIZE ? data[TYPE] & ~TGA_PACKED : 0;
    if (kind < 1 || kind > TGA_GREY || data[HAS_PALETTE] > 1)
        return (wm_image_header){"", .fault = "it is not an image"};
    wm_image_header header = {".tga", little_16(data + WIDTH), little_16(data + HEIGHT),
                              .is_top_down = data[DESCRIPTOR] & TGA_TOP_DOWN};
    size_t start = TGA_HEADER_SIZE + data[ID_SIZE], pixel_size = data[BITS] / 8;
    uint64_t pixel_count = (uint64_t)header.width * header.height;
    bool is_packed = data[TYPE] & TGA_PACKED;
    if (data[HAS_PALETTE] || kind < TGA_COLOUR)
        header.fault = "it has a palette";
    else if (kind == TGA_GREY && is_packed)
        header.fault = "it is grey and compressed";
    else if (data[BITS] != 24 && data[BITS] != 32 && !(kind == TGA_GREY && data[BITS] == 8))
        header.fault = "it does not have 24 or 32 bits a pixel";
    else if (pixel_count == 0)
        header.fault = "it has no pixels";
    else if (is_packed ? !has_all_packets(data, size, start, pixel_count, pixel_size)
                       : start + pixel_count * pixel_size > size)
        header.fault = "it is cut short";
    return header;
}

/* A JPEG is a chain of segments, and the one that starts the frame has the size. Readers skip any padding between. */
static wm_image_header jpeg_header(const uint8_t *data, size_t size)
{
    enum { MARK = 0xff, BASELINE = 0xc0, PROGRESSIVE = 0xc2, CMYK = 4 };
    enum { KIND = 1, LENGTH = 2, HEIGHT = 5, WIDTH = 7, CHANNELS = 9 };
    for (size_t at = 2; at + CHANNELS < size;) {
        const uint8_t *segment = data + at;
        bool is_padding = segment[0] != MARK || segment[KIND] == MARK || segment[KIND] == 0;
        if (!is_padding && segment[KIND] >= BASELINE && segment[KIND] <= PROGRESSIVE)
            return (wm_image_header){".jpg", big_16(segment + WIDTH), big_16(segment + HEIGHT),
                                     segment[CHANNELS] == CMYK ? "its colours are CMYK" : NULL,
                                     .is_progressive = segment[KIND] == PROGRESSIVE};
        at += is_padding ? 1 : LENGTH + big_16(segment + LENGTH);
    }
    return (wm_image_header){".jpg", .fault = "it is cut short"};
}

wm_image_header wm_image_header_of(const uint8_t *data, size_t size)
{
    enum { PNG_WIDTH = 18, PNG_HEIGHT = 22, BMP_WIDTH = 18, BMP_HEIGHT = 22, SIZES_END = 24, PCX_HEADER_SIZE = 128 };
    if (starts_with(data, size, "\xff\xd8\xff"))
        return jpeg_header(data, size);
    if (size >= SIZES_END && starts_with(data, size, "\x89PNG"))
        return (wm_image_header){".png", big_16(data + PNG_WIDTH), .height = big_16(data + PNG_HEIGHT)};
    if (size >= SIZES_END && starts_with(data, size, "BM"))
        return (wm_image_header){".bmp", little_16(data + BMP_WIDTH), .height = little_16(data + BMP_HEIGHT)};
    if (size >= PCX_HEADER_SIZE && starts_with(data, size, "\x0a\x05\x01"))
        return (wm_image_header){".pcx", little_16(data + 8) + 1, .height = little_16(data + 10) + 1};
    return tga_header(data, size);
}

static bool is_power_of_two(uint32_t side)
{
    return (side & (side - 1)) == 0;
}

bool wm_has_power_of_two_sides(const wm_image_header *header)
{
    return is_power_of_two(header->width) && is_power_of_two(header->height);
}

static bool one_engine_shows(wm_engine engine, const wm_image_header *header)
{
    const wm_engine_rules *rules = wm_rules_of(engine);
    bool reads_type = false;
    for (size_t t = 0; t < WM_MOST_IMAGE_TYPES && rules->image_types[t]; t++)
        reads_type |= wm_equal_ignoring_case(header->type, rules->image_types[t]);
    if (!reads_type || (header->is_top_down && !(rules->traits & WM_FLIPS_TOP_DOWN_TGA)))
        return false;
    /* The engines that still have id's few image types also have its JPEG reader, which is not progressive. */
    if (header->is_progressive && !(rules->traits & WM_TRIES_EVERY_IMAGE_TYPE))
        return false;
    return !(rules->traits & WM_NEEDS_POWER_OF_TWO) || wm_has_power_of_two_sides(header);
}

bool wm_engine_shows_image(wm_engine engine, const wm_image_header *header)
{
    bool is_shown = !header->fault;
    for (wm_engine each = 1; each < wm_engine_count(); each++)
        is_shown &= (engine != WM_ENGINE_ANY && each != engine) || one_engine_shows(each, header);
    return is_shown;
}
