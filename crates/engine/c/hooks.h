/* What the patches refer to. The structs are mirrored in src/raw/ffi.rs. */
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

typedef struct {
    int64_t fuel; /* work left until the next tick */
    bool trace_microtasks;
    bool trace_calls;
    JSValue continuation;
    LGSite last_throw;
    const struct JSPromiseReactionData *queueing;
} LGState;

typedef enum { LG_THEN, LG_AWAIT, LG_GENERATOR_AWAIT } LGReaction;
typedef enum { LG_REACTION, LG_THENABLE, LG_CALLBACK, LG_OTHER_JOB } LGJob;

typedef struct {
    double (*date_now)(void);
    void (*out_of_memory)(void);
    void (*keep)(JSValue target);
    void (*import)(JSContext *ctx, JSValueConst arguments[5]);
    JSValue (*lazy)(JSContext *ctx, void *recipe);
    uint64_t (*reaction)(LGReaction kind, LGSite site);
    void (*job)(LGJob kind, uint64_t tag, LGSite site);
    void (*call)(bool entering, JSValueConst function, LGSite site);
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

#define LG_CALL_WORK 2
#define LG_REGEXP_POLL_WORK 30000
#define LG_LAZY_BIT 1

/* Polls before a backward jump, while the position is still inside the loop. */
#define LG_POLL_LOOP(offset) \
    if ((offset) < 0 && unlikely(--rt->host.fuel <= 0)) { \
        sf->cur_pc = pc; \
        if (__js_poll_interrupts(ctx)) \
            goto exception; \
    }

#define LG_TRACE_CALL(entering) \
    if (unlikely(rt->host.trace_calls)) \
        lg_trace_call(sf, pc, entering)

struct JSJobEntry;
struct JSStackFrame;
static void lg_job_queued(JSContext *ctx, struct JSJobEntry *job);
static void lg_reactions_registered(JSContext *ctx, struct JSPromiseReactionData *pair[2]);
static void lg_queue_reaction(JSContext *ctx, struct JSPromiseReactionData *reaction, JSValueConst *args);
static void lg_trace_call(struct JSStackFrame *frame, const uint8_t *pc, bool entering);
static void lg_throwing(JSContext *ctx);
static size_t lg_next_collection(JSRuntime *rt);
static void lg_register_classes(JSRuntime *rt);
