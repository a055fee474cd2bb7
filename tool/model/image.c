#include "model/image.h"

#include <stdlib.h>
#include <string.h>

#include "support/sort.h"
#include "support/words.h"

#define NO_SYMBOL SIZE_MAX

/* Each part is built when a look-up first needs it. */
struct image_index {
    GHashTable *symbol_by_name;
    size_t *outer_symbol; /* for each symbol, the nearest one before it that ends later */
    struct input_section *inputs_by_address;
};

struct image *image_new(const char *path)
{
    struct image *image = g_new0(struct image, 1);
    image->strings = g_string_chunk_new(1 << 16);
    image->path = g_string_chunk_insert(image->strings, path);
    image->index = g_new0(struct image_index, 1);
    image->address_bits = 32;
    return image;
}

void image_free(struct image *image)
{
    if (!image)
        return;
    if (image->elf)
        image->release_elf(image->elf);
    if (image->index->symbol_by_name)
        g_hash_table_unref(image->index->symbol_by_name);
    g_clear_pointer(&image->source_files, g_ptr_array_unref);
    g_clear_pointer(&image->table_fills, g_array_unref);
    g_string_chunk_free(image->strings);
    void *parts[] = {image->index->outer_symbol,
                     image->index->inputs_by_address,
                     image->index,
                     image->regions,
                     image->sections,
                     image->extents,
                     image->segments,
                     image->symbols,
                     image->mapping_symbols,
                     image->inputs,
                     image};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_free(parts[i]);
}

/* Of names for one address, people know the largest, then the typed, the strong, and the least decorated. */
static int compare_standing(const struct symbol *a, const struct symbol *b)
{
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind > b->kind ? -1 : 1;
    if (a->weak != b->weak)
        return a->weak - b->weak;
    if (a->global != b->global)
        return b->global - a->global;
    size_t a_prefix = strspn(a->name, "_"), b_prefix = strspn(b->name, "_");
    return (a_prefix > b_prefix) - (a_prefix < b_prefix);
}

static int compare_aliases(const void *first, const void *second)
{
    const struct symbol *a = first, *b = second;
    int order = compare_standing(a, b);
    return order ? order : strcmp(a->name, b->name);
}

static bool adds_one_letter(const char *name, const char *plain)
{
    while (*name && *name == *plain)
        name++, plain++;
    return g_ascii_isalpha(*name) && strcmp(name + 1, plain) == 0;
}

/* A variant such as cfree or siprintf may sort before the name that it is made from. */
static void sort_aliases(struct symbol *aliases, size_t count)
{
    qsort(aliases, count, sizeof *aliases, compare_aliases);
    for (size_t i = 1; i < count && compare_standing(aliases, aliases + i) == 0; i++)
        if (adds_one_letter(aliases->name, aliases[i].name)) {
            struct symbol variant = *aliases;
            *aliases = aliases[i];
            aliases[i] = variant;
        }
}

void image_set_symbols(struct image *image, GArray *symbols)
{
    size_t count = image->symbol_count = symbols->len;
    struct symbol *all = image->symbols = (void *)g_array_free(symbols, FALSE);
    SORT_BY(all, count, struct symbol, address);
    for (size_t first = 0, last = 1; first < count; first = last++) {
        while (last < count && all[last].address == all[first].address)
            last++;
        if (last - first > 1)
            sort_aliases(all + first, last - first);
    }
}

void image_bind_symbols(struct image *image)
{
    g_autofree struct placement {
        uint64_t address;
        const struct section *section;
    } *sorted = g_new(struct placement, image->section_count + 1);
    size_t count = 0, next = 0;
    for (const struct section *section = image->sections; section < image->sections + image->section_count; section++)
        if (section->size)
            sorted[count++] = (struct placement){section->address, section};
    SORT_BY(sorted, count, struct placement, address);
    for (size_t i = 0; i < image->symbol_count; i++) {
        struct symbol *symbol = &image->symbols[i];
        while (next < count && sorted[next].address <= symbol->address)
            next++;
        const struct section *section = next ? sorted[next - 1].section : NULL;
        bool inside = section && symbol->address < section_end(section) + !symbol->size;
        symbol->section = inside && (symbol->section || !image->elf) ? section : NULL;
    }
}

static void *or_empty(void *array)
{
    return array ? array : g_malloc(1);
}

void image_allocate_empty_arrays(struct image *image)
{
    image->regions = or_empty(image->regions);
    image->sections = or_empty(image->sections);
    image->extents = or_empty(image->extents);
    image->symbols = or_empty(image->symbols);
    image->inputs = or_empty(image->inputs);
}

/* ESP-IDF has .dram0.dummy and .flash_rodata_dummy. CMSIS's .stack_dummy, though, stands for the stack. */
bool section_is_dummy(const struct section *section)
{
    if (strcmp(section->name, ".dram0_reserved_for_iram") == 0) /* the ESP32-S2's name for one */
        return true;
    return !section->has_contents && g_str_has_suffix(section->name, "dummy") && !strstr(section->name, "stack") &&
           !strstr(section->name, "heap");
}

const struct image_region *image_psram_region(const struct image *image)
{
    for (size_t i = 0; i < image->region_count; i++)
        if (image->regions[i].is_psram)
            return &image->regions[i];
    return NULL;
}

const struct image_region *image_region_named(const struct image *image, const char *name)
{
    for (size_t i = 0; i < image->region_count; i++)
        if (strcmp(image->regions[i].name, name) == 0)
            return &image->regions[i];
    return NULL;
}

const struct section *image_section_named(const struct image *image, const char *name)
{
    for (size_t i = 0; i < image->section_count; i++)
        if (strcmp(image->sections[i].name, name) == 0)
            return &image->sections[i];
    return NULL;
}

static bool holds(uint64_t start, uint64_t length, uint64_t address, uint64_t size)
{
    return address >= start && size <= length && address - start <= length - size;
}

const struct section *image_section_at(const struct image *image, uint64_t address)
{
    const struct section *best = NULL;
    for (size_t i = 0; i < image->section_count; i++) {
        const struct section *section = &image->sections[i];
        if (!section->allocated || !holds(section->address, section->size, address, 1))
            continue;
        if (!best || (section->has_contents == best->has_contents ? section->size < best->size : section->has_contents))
            best = section;
    }
    return best;
}

const struct symbol *image_symbol_named(const struct image *image, const char *name)
{
    GHashTable *table = image->index->symbol_by_name;
    if (!table) {
        table = image->index->symbol_by_name = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < image->symbol_count; i++) {
            struct symbol *symbol = &image->symbols[i];
            if (symbol->global || !g_hash_table_contains(table, symbol->name))
                g_hash_table_insert(table, (char *)symbol->name, symbol);
        }
    }
    return g_hash_table_lookup(table, name);
}

size_t image_first_symbol_from(const struct image *image, uint64_t address)
{
    return FIRST_FROM(image->symbols, image->symbol_count, struct symbol, address, address);
}

static uint64_t symbol_end(const struct symbol *symbol)
{
    return symbol->address + (symbol->section ? symbol->size : 0);
}

static size_t *link_outer_symbols(const struct image *image)
{
    size_t *outer = g_new(size_t, image->symbol_count);
    for (size_t i = 0; i < image->symbol_count; i++) {
        size_t earlier = i ? i - 1 : NO_SYMBOL;
        while (earlier != NO_SYMBOL && symbol_end(&image->symbols[earlier]) <= symbol_end(&image->symbols[i]))
            earlier = outer[earlier];
        outer[i] = earlier;
    }
    return outer;
}

const struct symbol *image_symbol_at(const struct image *image, uint64_t address)
{
    size_t above = image_first_symbol_from(image, address + 1);
    if (!above)
        return NULL;
    if (!image->index->outer_symbol)
        image->index->outer_symbol = link_outer_symbols(image);
    size_t at = above - 1;
    while (at != NO_SYMBOL && symbol_end(&image->symbols[at]) <= address)
        at = image->index->outer_symbol[at];
    if (at == NO_SYMBOL)
        return NULL;
    const struct symbol *found = &image->symbols[at];
    while (found > image->symbols && found[-1].address == found->address && symbol_end(found - 1) == symbol_end(found))
        found--;
    return found;
}

char image_mapping_at(const struct image *image, uint64_t address)
{
    size_t above =
        FIRST_FROM(image->mapping_symbols, image->mapping_symbol_count, struct mapping_symbol, address, address + 1);
    if (!above)
        return 0;
    return image->mapping_symbols[above - 1].kind;
}

const struct input_section *image_input_at(const struct image *image, uint64_t address)
{
    struct input_section **sorted = &image->index->inputs_by_address;
    if (!*sorted) {
        *sorted = g_memdup2(image->inputs, image->input_count * sizeof **sorted);
        SORT_BY(*sorted, image->input_count, struct input_section, address);
    }
    size_t above = FIRST_FROM(*sorted, image->input_count, struct input_section, address, address + 1);
    const struct input_section *input = above ? *sorted + above - 1 : NULL;
    return input && holds(input->address, input->size, address, 1) ? input : NULL;
}

const uint8_t *image_bytes_at(const struct image *image, uint64_t address, uint64_t size)
{
    const uint8_t *at_load_address = NULL;
    for (size_t i = 0; i < image->section_count; i++) {
        const struct section *section = &image->sections[i];
        if (!section->bytes || !section->allocated)
            continue;
        if (holds(section->address, section->size, address, size))
            return section->bytes + (address - section->address);
        if (holds(section->load_address, section->size, address, size))
            at_load_address = section->bytes + (address - section->load_address);
    }
    return at_load_address;
}

const char *image_text_at(const struct image *image, uint64_t address)
{
    enum { JUDGED = 4, LONGEST = 1024, ESCAPE = 27 };
    const struct section *section = image_section_at(image, address);
    if (!section || !section->bytes)
        return NULL;
    const char *text = (const char *)section->bytes + (address - section->address);
    size_t room = MIN(section_end(section) - address, LONGEST);
    for (size_t i = 0; i < MIN(room, JUDGED) && text[i]; i++)
        if (!g_ascii_isprint(text[i]) && !g_ascii_isspace(text[i]) && text[i] != ESCAPE)
            return NULL;
    return *text && memchr(text, 0, room) ? text : NULL;
}

uint64_t image_number_in(const struct image *image, const uint8_t *bytes, unsigned size)
{
    if (size == 4 && !image->big_endian) /* compilers make this one load */
        return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value = value << 8 | bytes[image->big_endian ? i : size - 1 - i];
    return value;
}

bool image_number_at(const struct image *image, uint64_t address, unsigned size, uint64_t *value)
{
    const uint8_t *bytes = image_bytes_at(image, address, size);
    if (bytes)
        *value = image_number_in(image, bytes, size);
    return bytes;
}

const struct symbol *image_first_symbol_of(const struct image *image, const char *names)
{
    const struct symbol *symbol = NULL;
    for (size_t length = 0; !symbol && (length = name_list_next(&names, length));) {
        g_autofree char *name = g_strndup(names, length);
        symbol = image_symbol_named(image, name);
    }
    return symbol;
}

const struct symbol *image_next_occupant(const struct image *image, struct range range, const struct symbol *after)
{
    size_t i = after ? (size_t)(after - image->symbols) + 1 : image_first_symbol_from(image, range.start);
    for (; i < image->symbol_count && image->symbols[i].address < range.end; i++) {
        const struct symbol *symbol = &image->symbols[i];
        if (symbol->size && symbol->section && !symbol->section->thread_local &&
            !(after && after->address == symbol->address && after->section == symbol->section))
            return symbol;
    }
    return NULL;
}

bool section_is_zero(const struct section *section, struct range part)
{
    const uint8_t *bytes = section->bytes ? section->bytes + (part.start - section->address) : NULL;
    return !bytes || !range_size(part) || (!bytes[0] && memcmp(bytes, bytes + 1, range_size(part) - 1) == 0);
}

bool image_has_label(const struct image *image, uint64_t address, const char *patterns)
{
    for (size_t i = image_first_symbol_from(image, address);
         i < image->symbol_count && image->symbols[i].address == address; i++)
        if (!image->symbols[i].size && name_matches(image->symbols[i].name, patterns))
            return true;
    return false;
}

uint64_t linked_origin(const struct board *board, const struct board_memory *memory)
{
    return memory->origin + (board->cpu.family == CPU_AVR && !memory->flash ? AVR_DATA_SPACE : 0);
}

const struct board_memory *linked_memory_at(const struct board *board, uint64_t address, uint64_t *offset)
{
    if (!board || board->cpu.family != CPU_AVR)
        return board ? board_memory_at(board, address, offset) : NULL;
    for (const struct board_memory *memory = board->memories; memory < board->memories + board->memory_count; memory++)
        if (address - linked_origin(board, memory) < memory->size) {
            if (offset)
                *offset = address - linked_origin(board, memory);
            return memory;
        }
    return NULL;
}
