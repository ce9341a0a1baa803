/* Memory that is kept for the next use instead of being freed. No page can tell. */

static size_t lg_block_size(size_t size)
{
    return ((size + JS_ARENA_ALIGN - 1) & ~(size_t)(JS_ARENA_ALIGN - 1)) + sizeof(JSMallocBlockHeader);
}

/* Spare blocks still count as allocated, and are linked through their first word. */
static LG_INLINE void *lg_take_block(JSRuntime *rt, size_t size)
{
    if (size - 1 >= JS_ARENA_MAX_SMALL_SIZE - sizeof(JSMallocBlockHeader))
        return NULL;
    LGSpareBlocks *spares = &rt->host.spare_blocks[arena_get_size_index(lg_block_size(size))];
    void **block = spares->first;
    if (block) {
        spares->first = *block;
        spares->count--;
    }
    return block;
}

static LG_INLINE bool lg_keep_block(JSRuntime *rt, void *block)
{
    JSMallocBlockHeader *header = container_of(block, JSMallocBlockHeader, user_data);
    if (header->u.block_idx == JS_ARENA_FREE_NIL)
        return false;
    LGSpareBlocks *spares = &rt->host.spare_blocks[header->block_size_idx];
    /* A runtime that is ending frees its arenas whole. */
    if (spares->count >= LG_SPARE_BLOCKS && !rt->in_free)
        return false;
    *(void **)block = spares->first;
    spares->first = block;
    spares->count++;
    return true;
}

_Static_assert(countof(((LGState *)0)->spare_blocks) == JS_ARENA_BLOCK_SIZE_COUNT, "one list for each size");

static void lg_drop_shape(JSRuntime *rt, JSShape *shape)
{
    if (shape && --JS_REF_COUNT(shape) <= 0)
        js_free_shape0(rt, shape);
}

/* Objects pass through small shapes as they are built. Without a holder, each object would make them again. */
static bool lg_keep_shape(JSRuntime *rt, JSShape *shape)
{
    if (!shape->is_hashed || shape->prop_count > LG_LARGEST_SPARE_SHAPE || rt->host.is_collecting || rt->in_free)
        return false;
    JSShape **slot = &rt->host.spare_shapes[shape->hash >> (32 - LG_SPARE_SHAPE_BITS)], *older = *slot;
    *slot = js_dup_shape(shape);
    lg_drop_shape(rt, older);
    return true;
}

/* A shape holds its prototype, which must not outlive a collection for that. */
static void lg_drop_spare_shapes(JSRuntime *rt)
{
    for (int i = 0; i < countof(rt->host.spare_shapes); i++) {
        JSShape *shape = rt->host.spare_shapes[i];
        rt->host.spare_shapes[i] = NULL;
        lg_drop_shape(rt, shape);
    }
}
