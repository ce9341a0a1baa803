/* What the patches refer to. The structs are mirrored in src/raw/ffi.rs. */
#include "cutils.h"
#include "quickjs.h"

/* A place in compiled code. Finding its line is slow, so that is left until someone asks. */
typedef struct {
    JSValue code; /* undefined outside any script */
    uint32_t pc;
} LGSite;

typedef struct {
    void *data;
    size_t length;
} LGSlice;

#define LG_SPARE_BLOCKS 2048 /* of each size */
#define LG_SPARE_SHAPE_BITS 8
#define LG_LARGEST_SPARE_SHAPE 16 /* properties */

typedef struct {
    void *first;
    size_t count;
} LGSpareBlocks;

typedef struct {
    int64_t fuel; /* work left until the next tick */
    bool trace_microtasks;
    bool trace_calls;
    bool trace_awaits;
    JSValue continuation;
    LGSite last_throw;
    JSAtom stack_key, message_key; /* private names behind error.stack */
    JSValue match_input; /* of the last regular expression to match */
    int match_ranges[11][2];
    bool is_heap_full;
    bool is_collecting;
    LGSpareBlocks spare_blocks[31];
    struct JSShape *spare_shapes[1 << LG_SPARE_SHAPE_BITS];
} LGState;

typedef enum { LG_THEN, LG_AWAIT, LG_GENERATOR_AWAIT } LGReaction;
typedef enum { LG_REACTION, LG_THENABLE, LG_CALLBACK, LG_OTHER_JOB } LGJob;

typedef struct {
    double (*date_now)(void);
    void (*out_of_memory)(void);
    void (*keep)(JSValue target);
    void (*import)(JSContext *ctx, JSValueConst arguments[5]);
    JSValue (*lazy)(JSContext *ctx, void *recipe);
    JSValue (*member)(JSContext *ctx, uint32_t number);
    uint64_t (*reaction)(LGReaction kind, LGSite site);
    void (*job)(LGJob kind, uint64_t tag, LGSite site);
    void (*call)(bool entering, JSValueConst function, LGSite site);
    void (*suspended)(JSValueConst promise, LGSite site);
    JSInterruptHandler *tick;
    JSRandomBytesFunc *random_bytes;
    JSHostPromiseRejectionTracker *rejection;
    /* Native objects. */
    void (*finalize)(void *native);
    void (*mark)(void *native, JS_MarkFunc *mark);
    JSValue (*invoke)(JSContext *ctx, void *native, const JSValue *self, LGSlice arguments, bool is_new);
    JSValue (*get_own)(JSContext *ctx, const JSValue *self, JSAtom key, int *flags);
    JSValue (*own_keys)(JSContext *ctx, const JSValue *self);
    JSValue (*set_own)(JSContext *ctx, const JSValue *self, JSAtom key, const JSValue *value);
    JSValue (*delete_own)(JSContext *ctx, const JSValue *self, JSAtom key);
} LGHooks;

static _Thread_local const LGHooks *lg_hooks;

#define LG_INLINE inline __attribute__((always_inline))

#define LG_CALL_WORK 2
#define LG_REGEXP_POLL_WORK 30000
#define LG_LAZY_BIT 1
#define LG_MEMBER_BIT 2
#define LG_HEAP_RESERVE (32 << 20)   /* for getting from the heap limit to the next poll */
#define LG_ERROR_RESERVE (256 << 10) /* for the error and the host's report, even so */

/* Polls before a backward jump, while the position is still inside the loop. */
#define LG_POLL_LOOP(offset) \
    if ((offset) < 0 && unlikely(--rt->host.fuel <= 0)) { \
        sf->cur_pc = pc; \
        if (__js_poll_interrupts(ctx)) \
            goto exception; \
    }

/* Polls once the frame is on the stack, so that a tick always has a site. */
#define LG_POLL_ENTRY() \
    if (unlikely(rt->host.fuel <= 0) && __js_poll_interrupts(ctx)) \
        goto exception

#define LG_DOUBLE(number) (JS_VALUE_GET_TAG(number) == JS_TAG_INT ? JS_VALUE_GET_INT(number) : JS_VALUE_GET_FLOAT64(number))

/* A value is written as two words. Compilers copy it as one vector, whose load has to wait for both stores to
   reach the cache. */
#define LG_HALVES(value) ((JSValue){{.uint64 = (value).u.uint64}, (value).tag})

/* Strictly equal only to itself: an object, a boolean, null or undefined. */
#define LG_IS_UNIQUE(value) ((value).tag == JS_TAG_OBJECT || ((value).tag >= JS_TAG_BOOL && (value).tag <= JS_TAG_UNDEFINED))
#define LG_IS_SAME_UNIQUE(a, b) ((a).tag == (b).tag && ((a).tag > JS_TAG_BOOL || (a).u.uint64 == (b).u.uint64))

/* Ends a comparison, and takes the short forward branch that usually follows. */
#define LG_COMPARED(result) \
    if (pc[0] == OP_if_false8 && (int8_t)pc[1] > 0) { \
        pc += (result) ? 2 : 1 + pc[1]; \
        sp -= 2; \
        BREAK; \
    } \
    sp[-2] = js_bool(result); \
    sp--

#define LG_TRACE_CALL(entering) \
    if (unlikely(rt->host.trace_calls)) \
        lg_trace_call(sf, pc, entering)

struct JSAsyncFunctionData;
struct JSJobEntry;
struct JSShape;
struct JSStackFrame;
static void lg_job_queued(JSContext *ctx, struct JSJobEntry *job);
static void lg_trace_call(struct JSStackFrame *frame, const uint8_t *pc, bool entering);
static void lg_throwing(JSContext *ctx);
static bool lg_use_reserve(JSRuntime *rt, size_t size);
static size_t lg_next_collection(JSRuntime *rt);
static void lg_register_classes(JSRuntime *rt);

static void lg_free_job(JSRuntime *rt, struct JSJobEntry *job);
static void lg_mark_reaction(JSRuntime *rt, struct JSJobEntry *reaction, JS_MarkFunc *mark);
static void lg_queue_reaction(JSContext *ctx, struct JSJobEntry *reaction, JSValueConst argument, bool is_rejected);
static JSValue lg_run_reaction(JSContext *ctx, struct JSJobEntry *reaction);
static int lg_await(JSContext *ctx, struct JSAsyncFunctionData *function, JSValueConst value);
static bool lg_has_plain_species(JSContext *ctx, JSValueConst promise);
static JSValue lg_plain_then(JSContext *ctx, JSValueConst promise, JSValueConst *handlers);
static void lg_settle(JSContext *ctx, JSValueConst promise, JSValueConst value, bool is_rejected);
static JSValue js_promise_new(JSContext *ctx, JSValueConst new_target, JSValue *resolving_funcs);

static LG_INLINE void *lg_take_block(JSRuntime *rt, size_t size);
static LG_INLINE bool lg_keep_block(JSRuntime *rt, void *block);
static bool lg_keep_shape(JSRuntime *rt, struct JSShape *shape);
static void lg_drop_spare_shapes(JSRuntime *rt);

static const JSCFunctionListEntry lg_lazy_builtin; /* only its address matters */
static int lg_add_lazy_builtins(JSContext *ctx);
static JSValue lg_class_prototype(JSContext *ctx, int class_id);
static JSValue lg_get_lazy_builtin(JSContext *ctx, JSAtom name);

struct JSProperty;
struct JSShapeProperty;
static int lg_make_member(JSContext *ctx, struct JSProperty *property, struct JSShapeProperty *description);

struct JSString;
static void lg_remember_match(JSContext *ctx, struct JSString *input, uint8_t **captures, int count);
static void lg_add_regexp_statics(JSContext *ctx, JSValueConst constructor);
static void lg_sort_short(void *items, size_t count, void *context);

/* An object that JSON.stringify is inside, and where in it. */
typedef struct LGJsonStep {
    const struct LGJsonStep *outer;
    JSValue object;
    const JSValue *keys; /* undefined for an array */
    const int64_t *index;
} LGJsonStep;

/* These formats take %s, %d, a %b DynBuf or a %k atom; or a value, as %v, with its type as %t, or
   by its constructor's name as %c. None runs script. */
static void lg_print(JSContext *ctx, DynBuf *out, const char *format, ...);
static JSValue lg_throw(JSContext *ctx, int kind, const char *format, ...);
/* Throws a TypeError and returns -1 if the flags ask for that; returns false otherwise. */
static int lg_refuse(JSContext *ctx, int flags, const char *format, ...);

struct JSParseState;
static int js_operator_typeof(JSContext *ctx, JSValue value);
static const char *lg_reword(const char *format);
static int lg_refuse_read_only(JSContext *ctx, int flags, JSValueConst object, JSAtom key);
static JSValue lg_throw_cannot_read(JSContext *ctx, JSValueConst nullish, JSAtom key);
static JSValue lg_throw_needs_new(JSContext *ctx, JSValueConst constructor);
static int lg_parse_error_redeclared(struct JSParseState *s, JSAtom name);
static JSValue lg_throw_not_callable(JSContext *ctx, JSValueConst callee, const char *wanted, bool is_written);
static JSValue lg_throw_not_iterable(JSContext *ctx, JSValueConst value, bool is_async);
static JSValue lg_throw_cannot_destructure(JSContext *ctx, JSValueConst nullish);
static JSValue lg_throw_big_int_is_no_number(JSContext *ctx);
static void lg_reword_json_error(JSContext *ctx, const char *utf8, size_t length);
static void lg_throw_json_cycle(JSContext *ctx, JSValueConst start, const LGJsonStep *last);
static bool lg_print_frame(JSContext *ctx, DynBuf *out, struct JSStackFrame *frame);
static void lg_add_stack_accessor(JSContext *ctx, JSValueConst error);
static void lg_store_stack(JSContext *ctx, JSValueConst error, JSValue stack, bool is_complete);
