/* Promise reactions. A reaction is one allocation: it waits on its promise, then moves to the job queue.
   A promise that only the engine can settle gets no resolving functions, but their calls still count as work.
   https://tc39.es/ecma262/#sec-performpromisethen */

/* A reaction's `argv`. Its result goes to the resolving functions; or, if there is no second one, straight to
   the promise in place of the first; or nowhere. */
enum { LG_RESOLVE, LG_REJECT, LG_ON_FULFILLED, LG_ON_REJECTED, LG_ARGUMENT, LG_REACTION_SIZE };

static void lg_free_job(JSRuntime *rt, JSJobEntry *job)
{
    for (int i = 0; i < job->argc; i++)
        lg_release(rt, job->argv[i]);
    lg_release(rt, job->continuation);
    if (job->awaiter)
        js_async_function_free(rt, job->awaiter);
    if (job->ctx && JS_REF_COUNT(job->ctx) > 1)
        JS_REF_COUNT(job->ctx)--;
    else if (job->ctx)
        JS_FreeContext(job->ctx);
    js_free_rt(rt, job);
}

static void lg_mark_reaction(JSRuntime *rt, JSJobEntry *reaction, JS_MarkFunc *mark)
{
    for (int i = 0; i < reaction->argc; i++)
        JS_MarkValue(rt, reaction->argv[i], mark);
    JS_MarkValue(rt, reaction->continuation, mark);
    if (reaction->awaiter)
        mark(rt, &reaction->awaiter->header);
}

/* An await is registered after its frame has left the stack, so the reaction leads back to it. */
static no_inline uint64_t lg_report_reaction(JSContext *ctx, JSJobEntry *reaction)
{
    if (reaction->awaiter) {
        JSStackFrame *frame = &reaction->awaiter->func_state.frame;
        return lg_hooks->reaction(LG_AWAIT, lg_frame_site(frame, frame->cur_pc));
    }
    JSCFunctionDataRecord *handler = JS_GetOpaque(reaction->argv[LG_ON_FULFILLED], JS_CLASS_C_FUNCTION_DATA);
    if (!handler || handler->func != js_async_generator_resolve_function)
        return lg_hooks->reaction(LG_THEN, lg_site(ctx->rt, 0));
    JSAsyncGeneratorData *generator = JS_GetOpaque(handler->data[0], JS_CLASS_ASYNC_GENERATOR);
    JSStackFrame *frame = &generator->func_state.frame;
    bool suspended = generator->state == JS_ASYNC_GENERATOR_STATE_EXECUTING;
    return lg_hooks->reaction(LG_GENERATOR_AWAIT, suspended ? lg_frame_site(frame, frame->cur_pc) : lg_site(ctx->rt, 0));
}

/* It has either an async function to resume, or handlers and a place for their result. */
static inline JSJobEntry *lg_new_reaction(JSContext *ctx, JSAsyncFunctionData *awaiter, JSValueConst *handlers, JSValueConst *result)
{
    LGState *host = &ctx->rt->host;
    JSJobEntry *reaction = js_malloc(ctx, sizeof(*reaction) + LG_REACTION_SIZE * sizeof(JSValue));
    if (!reaction)
        return NULL;
    reaction->ctx = NULL;
    reaction->job_func = NULL;
    reaction->continuation = js_dup(host->continuation);
    reaction->awaiter = awaiter;
    reaction->argc = LG_REACTION_SIZE;
    if (awaiter)
        JS_REF_COUNT(awaiter)++;
    for (int i = 0; i < 2; i++) {
        reaction->argv[LG_RESOLVE + i] = awaiter ? JS_UNDEFINED : js_dup(result[i]);
        reaction->argv[LG_ON_FULFILLED + i] = !awaiter && JS_IsFunction(ctx, handlers[i]) ? js_dup(handlers[i]) : JS_UNDEFINED;
    }
    reaction->argv[LG_ARGUMENT] = JS_UNDEFINED;
    reaction->tag = unlikely(host->trace_microtasks) ? lg_report_reaction(ctx, reaction) : 0;
    return reaction;
}

static void lg_queue_reaction(JSContext *ctx, JSJobEntry *reaction, JSValueConst argument, bool is_rejected)
{
    reaction->ctx = JS_DupContext(ctx);
    reaction->is_rejected = is_rejected;
    reaction->argv[LG_ARGUMENT] = js_dup(argument);
    list_add_tail(&reaction->link, &ctx->rt->job_list);
    if (unlikely(ctx->rt->host.trace_microtasks))
        lg_hooks->job(LG_REACTION, reaction->tag, lg_site(ctx->rt, 0));
}

static int lg_add_reaction(JSContext *ctx, JSValueConst promise, JSJobEntry *reaction)
{
    JSPromiseData *data = JS_VALUE_GET_OBJ(promise)->u.promise_data;
    if (!reaction)
        return -1;
    if (data->promise_state == JS_PROMISE_PENDING) {
        list_add_tail(&reaction->link, &data->reactions);
    } else {
        call_promise_rejection_tracker(ctx, promise, true);
        lg_queue_reaction(ctx, reaction, data->promise_result, data->promise_state == JS_PROMISE_REJECTED);
    }
    data->is_handled = true;
    return 0;
}

static int perform_promise_then(JSContext *ctx, JSValueConst promise, JSValueConst *handlers, JSValueConst *result)
{
    return lg_add_reaction(ctx, promise, lg_new_reaction(ctx, NULL, handlers, result));
}

/* Whether `promise.constructor` is this realm's Promise, as a plain property of the prototype. */
static LG_INLINE bool lg_has_plain_constructor(JSContext *ctx, JSValueConst promise)
{
    JSShape *shape = JS_VALUE_GET_OBJ(promise)->shape;
    if (shape->prop_count > 0 || shape->proto != JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_PROMISE]))
        return false;
    JSProperty *found;
    JSShapeProperty *description = find_own_property(&found, shape->proto, JS_ATOM_constructor);
    return description && !(description->flags & JS_PROP_TMASK) && LG_IS_SAME_UNIQUE(found->u.value, ctx->promise_ctor);
}

static bool lg_has_plain_species(JSContext *ctx, JSValueConst promise)
{
    JSProperty *found;
    JSShapeProperty *description = find_own_property(&found, JS_VALUE_GET_OBJ(ctx->promise_ctor), JS_ATOM_Symbol_species);
    JSObject *getter = description && (description->flags & JS_PROP_TMASK) == JS_PROP_GETSET ? found->u.getset.getter : NULL;
    return getter && getter->class_id == JS_CLASS_C_FUNCTION && getter->u.cfunc.c_function.getter == js_get_this
        && lg_has_plain_constructor(ctx, promise);
}

static JSValue lg_plain_then(JSContext *ctx, JSValueConst promise, JSValueConst *handlers)
{
    ctx->rt->host.fuel -= LG_CALL_WORK; /* the getter of the species */
    JSValue result[2] = {js_promise_new(ctx, JS_UNDEFINED, NULL), JS_UNDEFINED};
    if (!JS_IsException(result[0]) && !perform_promise_then(ctx, promise, handlers, result))
        return LG_HALVES(result[0]);
    lg_release(ctx->rt, result[0]);
    return JS_EXCEPTION;
}

/* https://tc39.es/ecma262/#await */
static int lg_await(JSContext *ctx, JSAsyncFunctionData *function, JSValueConst value)
{
    if (!JS_IsObject(value)) {
        JSJobEntry *reaction = lg_new_reaction(ctx, function, NULL, NULL);
        ctx->rt->host.fuel -= LG_CALL_WORK;
        if (reaction)
            lg_queue_reaction(ctx, reaction, value, false);
        return reaction ? 0 : -1;
    }
    bool is_plain = JS_GetClassID(value) == JS_CLASS_PROMISE && lg_has_plain_constructor(ctx, value);
    JSValue promise = is_plain ? js_dup(value) : js_promise_resolve(ctx, ctx->promise_ctor, 1, &value, false);
    int status = JS_IsException(promise) ? -1 : lg_add_reaction(ctx, promise, lg_new_reaction(ctx, function, NULL, NULL));
    if (unlikely(ctx->rt->host.trace_awaits) && JS_PromiseState(ctx, promise) == JS_PROMISE_PENDING) {
        JSStackFrame *frame = &function->func_state.frame;
        lg_hooks->suspended(promise, lg_frame_site(frame, frame->cur_pc));
    }
    lg_release(ctx->rt, promise);
    return status;
}

/* The one use of the resolving functions that this promise would have had. */
static void lg_settle(JSContext *ctx, JSValueConst promise, JSValueConst value, bool is_rejected)
{
    ctx->rt->host.fuel -= LG_CALL_WORK;
    js_promise_settle(ctx, promise, value, is_rejected);
}

static JSValue lg_run_reaction(JSContext *ctx, JSJobEntry *reaction)
{
    JSValue *argv = reaction->argv;
    bool is_rejected = reaction->is_rejected;
    if (reaction->awaiter) {
        JSAsyncFunctionState *state = &reaction->awaiter->func_state;
        ctx->rt->host.fuel -= LG_CALL_WORK;
        state->throw_flag = is_rejected;
        if (is_rejected)
            JS_Throw(ctx, js_dup(argv[LG_ARGUMENT]));
        else
            state->frame.cur_sp[-1] = js_dup(argv[LG_ARGUMENT]);
        return js_async_function_resume(ctx, reaction->awaiter) ? JS_UNDEFINED : JS_EXCEPTION;
    }
    JSValueConst handler = argv[LG_ON_FULFILLED + is_rejected];
    if (!JS_IsUndefined(handler)) {
        JSValue result = JS_Call(ctx, handler, JS_UNDEFINED, 1, &argv[LG_ARGUMENT]);
        is_rejected = JS_IsException(result);
        if (is_rejected && JS_IsUncatchableError(ctx->rt->current_exception))
            return result;
        set_value(ctx, &argv[LG_ARGUMENT], is_rejected ? JS_GetException(ctx) : result);
    }
    if (!JS_IsUndefined(argv[LG_REJECT]))
        return JS_Call(ctx, argv[LG_RESOLVE + is_rejected], JS_UNDEFINED, 1, &argv[LG_ARGUMENT]);
    if (!JS_IsUndefined(argv[LG_RESOLVE]))
        lg_settle(ctx, argv[LG_RESOLVE], argv[LG_ARGUMENT], is_rejected);
    return JS_UNDEFINED;
}
