/* The runtime's life, its job queue and its stack. */

#define LG_SMALLEST_COLLECTED_HEAP (8 << 20)

static size_t lg_next_collection(JSRuntime *rt)
{
    size_t size = rt->malloc_state.malloc_size, limit = rt->malloc_state.malloc_limit;
    size_t next = 2 * size + LG_SMALLEST_COLLECTED_HEAP;
    /* Garbage alone must not reach the limit. */
    size_t latest = size + (limit - size) * 3 / 4 + limit / 64;
    return next < latest ? next : latest;
}

/* Called at the heap limit: brings the next poll forward, and says whether the allocation may go ahead. */
static no_inline bool lg_use_reserve(JSRuntime *rt, size_t size)
{
    JSMallocState *heap = &rt->malloc_state;
    if (rt->host.is_heap_full)
        return false;
    rt->host.is_heap_full = true;
    rt->host.fuel = 0;
    heap->malloc_limit += LG_HEAP_RESERVE;
    return heap->malloc_size + size < heap->malloc_limit;
}

static int lg_tick(JSContext *ctx, void *opaque)
{
    if (ctx->rt->host.is_heap_full)
        lg_hooks->out_of_memory();
    return lg_hooks->tick(ctx, opaque);
}

JSRuntime *lg_new_runtime(const LGHooks *hooks, size_t heap_limit, size_t stack_limit)
{
    lg_hooks = hooks;
    JSRuntimeOptions options = {.version = JS_RUNTIME_OPTIONS_VERSION, .random_bytes = hooks->random_bytes};
    JSRuntime *rt = JS_NewRuntime3(&options);
    if (!rt)
        abort();
    rt->host.continuation = rt->host.match_input = rt->host.last_throw.code = JS_UNDEFINED;
    rt->host.stack_key = __JS_NewAtomInit(rt, "stack", 5, JS_ATOM_TYPE_PRIVATE);
    rt->host.message_key = __JS_NewAtomInit(rt, "message", 7, JS_ATOM_TYPE_PRIVATE);
    JS_SetMemoryLimit(rt, heap_limit);
    JS_SetGCThreshold(rt, lg_next_collection(rt));
    JS_SetMaxStackSize(rt, stack_limit);
    JS_SetInterruptHandler(rt, lg_tick, NULL);
    JS_SetHostPromiseRejectionTracker(rt, hooks->rejection, NULL);
    lg_register_classes(rt);
    return rt;
}

LGState *lg_state(JSRuntime *rt)
{
    return &rt->host;
}

static JSJobEntry *lg_take_job(JSRuntime *rt)
{
    if (list_empty(&rt->job_list))
        return NULL;
    JSJobEntry *job = list_entry(rt->job_list.next, JSJobEntry, link);
    list_del(&job->link);
    return job;
}

void lg_free_runtime(JSRuntime *rt)
{
    JSJobEntry *job;
    rt->in_free = true;
    while ((job = lg_take_job(rt)))
        lg_free_job(rt, job);
    JS_FreeValueRT(rt, rt->host.continuation);
    JS_FreeValueRT(rt, rt->host.last_throw.code);
    JS_FreeValueRT(rt, rt->host.match_input);
    JS_FreeAtomRT(rt, rt->host.stack_key);
    JS_FreeAtomRT(rt, rt->host.message_key);
    JS_FreeRuntime(rt);
}

void lg_free_unreferenced(JSRuntime *rt, JSValue value)
{
    js_free_value_rt(rt, value);
}

bool lg_stack_is_full(JSRuntime *rt)
{
    return js_check_stack_overflow(rt, 0);
}

/* Uninitialized if there was no job. */
JSValue lg_run_job(JSRuntime *rt)
{
    JSJobEntry *job = lg_take_job(rt);
    if (!job)
        return JS_UNINITIALIZED;
    JSValue outer = LG_HALVES(rt->host.continuation);
    rt->host.continuation = LG_HALVES(job->continuation);
    JSValue result = job->job_func ? job->job_func(job->ctx, job->argc, vc(job->argv)) : lg_run_reaction(job->ctx, job);
    job->continuation = LG_HALVES(rt->host.continuation);
    rt->host.continuation = outer;
    lg_free_job(rt, job);
    return result;
}

static JSValue lg_callback_job(JSContext *ctx, int argc, JSValueConst *argv)
{
    return JS_Call(ctx, argv[0], JS_UNDEFINED, 0, NULL);
}

int lg_queue_callback(JSContext *ctx, JSValueConst callback)
{
    return JS_EnqueueJob(ctx, lg_callback_job, 1, &callback);
}

static uint32_t lg_frame_offset(JSFunctionBytecode *code, const uint8_t *pc)
{
    return pc && pc > code->byte_code_buf ? pc - code->byte_code_buf - 1 : 0;
}

static LGSite lg_frame_site(JSStackFrame *frame, const uint8_t *pc)
{
    JSFunctionBytecode *code = JS_VALUE_GET_OBJ(frame->cur_func)->u.func.function_bytecode;
    return (LGSite){js_dup(JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, code)), lg_frame_offset(code, pc)};
}

/* Where the script frame at that depth is. */
LGSite lg_site(JSRuntime *rt, uint32_t depth)
{
    for (JSStackFrame *frame = rt->current_stack_frame; frame; frame = frame->prev_frame)
        if (js_class_has_bytecode(JS_GetClassID(frame->cur_func)) && depth-- == 0)
            return lg_frame_site(frame, frame->cur_pc);
    return (LGSite){JS_UNDEFINED, 0};
}

/* The realm of the innermost script function, or `ctx` if none is running. */
JSContext *lg_incumbent_realm(JSContext *ctx)
{
    for (JSStackFrame *frame = ctx->rt->current_stack_frame; frame; frame = frame->prev_frame)
        if (js_class_has_bytecode(JS_GetClassID(frame->cur_func)))
            return JS_VALUE_GET_OBJ(frame->cur_func)->u.func.function_bytecode->realm;
    return ctx;
}

/* Returns the script's name. */
JSValue lg_locate(JSContext *ctx, const LGSite *site, int *line, int *column)
{
    if (JS_VALUE_GET_TAG(site->code) != JS_TAG_FUNCTION_BYTECODE)
        return JS_UNDEFINED;
    JSFunctionBytecode *code = JS_VALUE_GET_PTR(site->code);
    *line = find_line_num(ctx, code, site->pc, column);
    return code->filename ? JS_AtomToString(ctx, code->filename) : JS_UNDEFINED;
}

static void lg_throwing(JSContext *ctx)
{
    LGState *host = &ctx->rt->host;
    JS_FreeValue(ctx, host->last_throw.code);
    host->last_throw = lg_site(ctx->rt, 0);
}

static no_inline void lg_trace_call(JSStackFrame *frame, const uint8_t *pc, bool entering)
{
    lg_hooks->call(entering, frame->cur_func, lg_frame_site(frame, pc));
}

static void lg_job_queued(JSContext *ctx, JSJobEntry *job)
{
    LGState *host = &ctx->rt->host;
    JS_DupContext(ctx); /* a removed frame's realm must outlive its jobs */
    job->continuation = js_dup(host->continuation);
    job->awaiter = NULL;
    if (likely(!host->trace_microtasks))
        return;
    LGJob kind = job->job_func == js_promise_resolve_thenable_job ? LG_THENABLE
        : job->job_func == lg_callback_job ? LG_CALLBACK : LG_OTHER_JOB;
    lg_hooks->job(kind, 0, lg_site(ctx->rt, 0));
}
