/* lint: host -DRW_DMOD */
/* Which DMOD module each block belongs to. */
#include "adapters/dmod_quick.h"
#include "heap/chain.h"

#ifdef RW_DMOD

enum { DMOD_LETTERS_IN_A_STEP = 16 };

static struct dmod_module *dmod_modules;
static unsigned dmod_changes; /* to that list */

#ifndef RW_SINGLE_FILE
struct dmod_recent dmod_recents[DMOD_RECENTS];
#endif

/* ---- Trailers. The lock is held. ---- */

static dmod_trailer *dmod_trailer_of(const struct region *region, word_t block)
{
    return POINTER(block + block_usable_size(region, block) - WORD);
}

/* For a used block. False if it has no trailer, or the program has written over it. */
static bool dmod_read_trailer(const struct region *region, word_t block, const struct dmod_module **module)
{
    if (!block_may_be_owned(block))
        return false;
    word_t record = dmod_seal(block, *dmod_trailer_of(region, block));
    *module = POINTER(record);
    if (!record)
        return true;
    return record % GRAIN == 0 && region_holding(record) && (*module)->self == *module;
}

/* ---- Records ---- */

/* With the lock held, which it leaves now and then. The link to such a record, or the last. */
static struct dmod_module **dmod_link_to(const char *name, const struct region *region)
{
    struct dmod_module **link = &dmod_modules;
    for (size_t at = 0, letters = 1; *link; letters++) {
        if ((region && (*link)->region != region) || name[at] != (*link)->name[at])
            link = &(*link)->next, at = 0;
        else if (!name[at++])
            break;
        if (letters % DMOD_LETTERS_IN_A_STEP == 0 && !chain_pause(&dmod_changes))
            link = &dmod_modules, at = 0;
    }
    return link;
}

/* It lies in its own region unless that is full. */
static struct dmod_module *dmod_new_record(struct region *region, const char *name)
{
    size_t size = 0;
    /* Volatile, or the compiler would call strlen, which a freestanding program may lack. */
    while (((const volatile char *)name)[size++])
        continue;
    struct dmod_module *module = rw_alloc_within(POINTER(region->start), 0, sizeof *module + size);
    FOR_EACH_REGION(other)
        if (!module && other != region)
            module = rw_alloc_within(POINTER(other->start), 0, sizeof *module + size);
    if (module) {
        *module = (struct dmod_module){.self = module, .region = region, .ends = dmod_ends_of(name, size)};
        __builtin_memcpy(module->name, name, size);
    }
    return module;
}

INTERNAL void dmod_delete(struct dmod_module *module)
{
    if (!heap_lock())
        return;
    module->self = NULL;
    heap_unlock();
    rw_free(module);
}

/* With the lock held, which it leaves now and then. Finds the record, or makes it. NULL if there is no room. */
static struct dmod_module *dmod_module_in(struct region *region, const char *name)
{
    struct dmod_module *module;
    while (!(module = *dmod_link_to(name, region))) {
        heap_unlock();
        struct dmod_module *made = dmod_new_record(region, name);
        heap_lock();
        struct dmod_module **link = dmod_link_to(name, region);
        if (!made)
            return *link;
        if (!*link)
            return *link = made;
        /* Another task has made it meanwhile. */
        heap_unlock();
        dmod_delete(made);
        heap_lock();
    }
    return module;
}

INTERNAL bool dmod_register(struct region *region, const char *name)
{
    if (!heap_lock())
        return false;
    bool registered = dmod_module_in(region, name) != NULL;
    heap_unlock();
    return registered;
}

/* These two run with the lock held, and leave it now and then. */

static void dmod_forget_hints(void)
{
    heap_let_others_in();
    for (size_t i = 0; i < DMOD_RECENTS; i++)
        dmod_recents[i].name = NULL;
    dmod_forget_kinds();
    heap_let_others_in();
}

static void dmod_move_record(struct dmod_module **link, struct dmod_module **chain)
{
    struct dmod_module *module = *link;
    *link = module->next;
    module->next = *chain;
    *chain = module;
    dmod_changes++;
    dmod_forget_hints();
}

INTERNAL struct dmod_module *dmod_withdraw(const char *name, const struct region *region)
{
    struct dmod_module *chain = NULL;
    if (!name || !heap_lock())
        return NULL;
    for (struct dmod_module **link; *(link = dmod_link_to(name, region));)
        dmod_move_record(link, &chain);
    heap_unlock();
    return chain;
}

INTERNAL struct dmod_module *dmod_withdraw_within(word_t start, size_t size)
{
    struct dmod_module *chain = NULL;
    if (!heap_lock())
        return NULL;
    for (struct dmod_module **link = &dmod_modules; *link;) {
        bool is_within = ADDRESS(*link) - start < size || ADDRESS((*link)->region) - start < size;
        if (is_within)
            dmod_move_record(link, &chain);
        link = !is_within && chain_pause(&dmod_changes) ? &(*link)->next : &dmod_modules;
    }
    /* The list may have been cut short, if the program cleared the memory to make a new heap of it. */
    dmod_forget_hints();
    heap_unlock();
    return chain;
}

INTERNAL void dmod_restore(struct dmod_module *chain)
{
    while (chain && heap_lock()) {
        struct dmod_module *module = chain;
        chain = module->next;
        module->next = dmod_modules;
        dmod_modules = module;
        dmod_changes++;
        heap_unlock();
    }
}

/* ---- Blocks ---- */

static bool dmod_assign_by(void *pointer, const char *name, struct dmod_recent *recent)
{
    word_t block = ADDRESS(pointer);
    struct region *region = region_holding(block);
    if (!heap_lock())
        return false;
    struct dmod_module *module = name && dmod_recent_holds(*recent, block, name) ? recent->module : NULL;
    if (name && !module) {
        heap_let_others_in();
        module = dmod_module_in(region, name);
        if (module && dmod_is_worth_a_hint(&module->ends))
            *recent = (struct dmod_recent){name, module};
    }
    if (module || !name) {
        *dmod_trailer_of(region, block) = dmod_seal(block, ADDRESS(module));
        block_mark_owned(region, block);
    }
    heap_unlock();
    return module || !name;
}

INTERNAL bool dmod_assign(void *block, const char *name)
{
    return dmod_assign_by(block, name, dmod_recent_for(name));
}

INTERNAL OUT_OF_LINE void *dmod_claim(void *block, const char *name, struct dmod_recent *recent)
{
    if (!block || dmod_assign_by(block, name, recent))
        return block;
    rw_free(block);
    return NULL;
}

/* If the block has a trailer, this returns its region with the lock held. */
static struct region *dmod_lock_trailer(word_t block, const char **name)
{
    struct region *region = region_holding(block);
    if (!region || (rw_owner_next(NULL) && rw_owner_of(POINTER(block))) || !heap_lock())
        return NULL;
    const struct dmod_module *module;
    bool is_used = !region_vet(region, block) && !debug_vet(block);
    if (is_used && dmod_read_trailer(region, block, &module)) {
        *name = module ? module->name : NULL;
        return region;
    }
    /* An overrun meets the trailer before the red zone. */
    bool is_overrun = RW_DEBUG && is_used && block_may_be_owned(block) && !rw_owner_next(NULL);
    heap_unlock();
    if (is_overrun)
        rw_fault(RW_FAULT_CORRUPTION, block, 0);
    return NULL;
}

INTERNAL bool dmod_name_of(const void *block, const char **name)
{
    if (!dmod_lock_trailer(ADDRESS(block), name))
        return false;
    heap_unlock();
    return true;
}

INTERNAL bool dmod_unclaim(void *pointer, const char **name)
{
    word_t block = ADDRESS(pointer);
    const struct region *region = dmod_lock_trailer(block, name);
    if (!region)
        return false;
    *dmod_trailer_of(region, block) = 0;
    block_set_owned(block, false);
    heap_unlock();
    return true;
}

/* With the lock held, which it leaves. */
static struct dmod_block dmod_describe_and_unlock(const struct region *region, word_t block)
{
    struct dmod_block found = {.address = POINTER(block), .size = block_usable_size(region, block), .used = true};
    const struct dmod_module *module;
    bool may_be_owned = block_may_be_owned(block), has_trailer = dmod_read_trailer(region, block, &module);
    heap_unlock();
    found.owner = may_be_owned && rw_owner_next(NULL) ? rw_owner_of(found.address) : NULL;
    if (has_trailer && !found.owner)
        found.module = module, found.size -= WORD;
    return found;
}

INTERNAL void dmod_walk(struct region *region, void (*visit)(const struct dmod_block *block, void *context),
                        void *context)
{
    (void)debug_empty_quarantine();
    struct walk walk = {.region = region};
    word_t run = 0; /* free bytes that end where the walk has got to */
    for (bool more = true; more && heap_lock();) {
        more = walk_step(&walk);
        if (more && (walk.state == BLOCK_HOLE || walk.state == BLOCK_LISTED)) {
            run += walk.unseen;
            heap_unlock();
            continue;
        }
        word_t run_start = walk.block - run;
        if (!more) {
            region_refresh(region);
            word_t untouched = region_end(region) - region->top;
            run = region->kind & REGION_CUT_OFF ? most(run, untouched) : run + untouched;
        }
        struct dmod_block block = {0};
        if (more && walk.state == BLOCK_USED && walk.unseen == walk.size)
            block = dmod_describe_and_unlock(region, walk.block);
        else
            heap_unlock();
        if (run >= SMALLEST_BLOCK)
            visit(&(struct dmod_block){.address = POINTER(run_start), .size = run - HEADER - RED_ZONE}, context);
        if (block.used)
            visit(&block, context);
        run = 0;
    }
}

#endif
