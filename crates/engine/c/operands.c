/* Errors that quote the expression at fault, as in "app.save is not a function". It is read back
   from the bytecode when the error is thrown, so code that works pays nothing. */

#define LG_DEEPEST_OPERAND 32

typedef struct {
    JSContext *ctx;
    JSFunctionBytecode *code;
    /* For each instruction: one that runs just before it, and whether several can. */
    struct LGEdge { int from; bool is_reached, is_join; } *edges;
    int at; /* the instruction that failed */
    DynBuf text;
} LGOperands;

#define LG_OPCODE(o, at) ((at) < 0 ? OP_invalid : (o)->code->byte_code_buf[at])
#define LG_IMMEDIATE(o, at) ((o)->code->byte_code_buf + (at) + 1)

/* Where an instruction jumps to, or -1. */
static int lg_jump_target(LGOperands *o, int at)
{
    switch (short_opcode_info(LG_OPCODE(o, at)).fmt) {
    case OP_FMT_label8: return at + 1 + get_i8(LG_IMMEDIATE(o, at));
    case OP_FMT_label16: return at + 1 + get_i16(LG_IMMEDIATE(o, at));
    case OP_FMT_label: return at + 1 + get_i32(LG_IMMEDIATE(o, at));
    case OP_FMT_atom_label_u8: return at + 5 + get_i32(LG_IMMEDIATE(o, at) + 4);
    default: return -1;
    }
}

/* The instruction that control falls through to, or -1. */
static int lg_next_instruction(LGOperands *o, int at)
{
    switch (LG_OPCODE(o, at)) {
    case OP_goto: case OP_goto8: case OP_goto16: case OP_ret: case OP_throw: case OP_throw_error:
    case OP_return: case OP_return_undef: case OP_return_async: case OP_tail_call: case OP_tail_call_method:
        return -1;
    default: return at + short_opcode_info(LG_OPCODE(o, at)).size;
    }
}

/* Maps the running function. `at` stays -1 if it is not script. */
static LGOperands lg_open_operands(JSContext *ctx)
{
    JSStackFrame *frame = ctx->rt->current_stack_frame;
    LGOperands o = {ctx, frame ? JS_GetFunctionBytecode(frame->cur_func) : NULL, NULL, -1};
    js_dbuf_init(ctx, &o.text);
    if (!o.code)
        return o;
    int length = o.code->byte_code_len, count = 0;
    int *queue = js_malloc_rt(ctx->rt, length * sizeof(*queue));
    o.edges = js_calloc_rt(ctx->rt, length, sizeof(*o.edges));
    if (queue && o.edges) {
        o.edges[0] = (struct LGEdge){-1, true};
        queue[count++] = 0;
    }
    for (int i = 0; i < count; i++) {
        int at = queue[i], successors[] = {lg_next_instruction(&o, at), lg_jump_target(&o, at)};
        if (o.code->byte_code_buf + at + short_opcode_info(LG_OPCODE(&o, at)).size == frame->cur_pc)
            o.at = at;
        for (int *next = successors; next < successors + 2; next++) {
            if (*next < 0 || *next >= length)
                continue;
            if (o.edges[*next].is_reached) {
                o.edges[*next].is_join = true;
            } else {
                o.edges[*next] = (struct LGEdge){at, true};
                queue[count++] = *next;
            }
        }
    }
    js_free_rt(ctx->rt, queue);
    return o;
}

static JSValue lg_close_operands(LGOperands *o)
{
    js_free(o->ctx, o->edges);
    dbuf_free(&o->text);
    return JS_EXCEPTION;
}

static int lg_pop_count(LGOperands *o, int at)
{
    const JSOpCode *info = &short_opcode_info(LG_OPCODE(o, at));
    bool is_counted = info->fmt == OP_FMT_npop || info->fmt == OP_FMT_npop_u16;
    return info->n_pop + (is_counted ? get_u16(LG_IMMEDIATE(o, at)) : info->fmt == OP_FMT_npopx ? LG_OPCODE(o, at) - OP_call0 : 0);
}

/* For instructions that pass values through: the input that each output is, both counted from the top. */
static const char *const lg_shuffles[256] = {
    [OP_dup] = "00", [OP_dup1] = "011", [OP_dup2] = "0101", [OP_swap] = "10", [OP_perm3] = "021",
    [OP_insert2] = "010", [OP_get_field2] = "-0", [OP_get_array_el2] = "-1", [OP_check_brand] = "01",
    [OP_to_propkey] = "0", [OP_to_propkey2] = "01",
};

/* The instruction that made the value `*slot` below the top at `at`, or -1 if branches disagree.
   `*slot` becomes its place among that instruction's outputs. */
static int lg_producer(LGOperands *o, int at, int *slot)
{
    while (!(*slot == 0 && o->edges[at].is_join) && (at = o->edges[at].from) >= 0) {
        const JSOpCode *info = &short_opcode_info(LG_OPCODE(o, at));
        const char *shuffle = lg_shuffles[LG_OPCODE(o, at)];
        if (info->fmt == OP_FMT_atom_label_u8)
            break;
        if (*slot >= info->n_push)
            *slot += lg_pop_count(o, at) - info->n_push;
        else if (shuffle && shuffle[*slot] != '-')
            *slot = shuffle[*slot] - '0';
        else
            return at;
    }
    return -1;
}

static int lg_producer_opcode(LGOperands *o, int slot)
{
    int at = lg_producer(o, o->at, &slot);
    return LG_OPCODE(o, at);
}

/* The variable that an instruction reads or sets. A pattern's parameter has no name. */
static JSAtom lg_variable_name(LGOperands *o, int at, int slot)
{
    JSFunctionBytecode *code = o->code;
    int op = LG_OPCODE(o, at), format = short_opcode_info(op).fmt, index;
    switch (format) {
    case OP_FMT_loc: case OP_FMT_arg: case OP_FMT_var_ref: index = get_u16(LG_IMMEDIATE(o, at)); break;
    case OP_FMT_loc8: index = *LG_IMMEDIATE(o, at); break;
    case OP_FMT_none_loc: case OP_FMT_none_arg: case OP_FMT_none_var_ref:
        index = op == OP_get_loc0_loc1 ? 1 - slot : (op - OP_get_loc0) % 4;
        break;
    default: return op == OP_get_var ? get_u32(LG_IMMEDIATE(o, at)) : JS_ATOM_NULL;
    }
    if (format == OP_FMT_var_ref || format == OP_FMT_none_var_ref)
        return code->closure_var[index].var_name;
    bool is_argument = format == OP_FMT_arg || format == OP_FMT_none_arg;
    return code->vardefs ? code->vardefs[index + (is_argument ? 0 : code->arg_count)].var_name : JS_ATOM_NULL;
}

static bool lg_is_call(int op)
{
    return (op >= OP_call && op <= OP_tail_call_method) || (op >= OP_call0 && op <= OP_call3) || op == OP_apply;
}

static int lg_callee_slot(LGOperands *o, int at)
{
    return lg_pop_count(o, at) - 1 - (LG_OPCODE(o, at) == OP_call_method || LG_OPCODE(o, at) == OP_tail_call_method);
}

/* Whether `?.` guards the code at `at`. */
static bool lg_is_optional(LGOperands *o, int at)
{
    int branch = o->edges[at].from;
    return branch >= 0 && lg_jump_target(o, branch) == at && LG_OPCODE(o, o->edges[branch].from) == OP_is_undefined_or_null;
}

static const char *const lg_symbols[256] = {
    [OP_undefined] = "undefined", [OP_null] = "null", [OP_push_true] = "true", [OP_push_false] = "false",
    [OP_object] = "{}", [OP_define_field] = "{(intermediate value)}", [OP_push_empty_string] = "\"\"",
    [OP_add] = "+", [OP_sub] = "-", [OP_mul] = "*", [OP_div] = "/", [OP_mod] = "%",
    [OP_and] = "&", [OP_or] = "|", [OP_xor] = "^", [OP_shl] = "<<", [OP_sar] = ">>", [OP_shr] = ">>>",
};

static void lg_print_operand(LGOperands *o, int user, int slot, int depth)
{
    JSContext *ctx = o->ctx;
    DynBuf *out = &o->text;
    int at = depth < LG_DEEPEST_OPERAND ? lg_producer(o, user, &slot) : -1, op = LG_OPCODE(o, at);
    const uint8_t *immediate = LG_IMMEDIATE(o, at);
    JSAtom variable = lg_variable_name(o, at, slot);
    JSValue constant = op == OP_push_const8 ? o->code->cpool[*immediate]
        : op == OP_push_const ? o->code->cpool[get_u32(immediate)]
        : op == OP_push_i8 ? js_int32(get_i8(immediate))
        : op == OP_push_i16 ? js_int32(get_i16(immediate))
        : op == OP_push_i32 ? js_int32(get_i32(immediate))
        : op >= OP_push_minus1 && op <= OP_push_7 ? js_int32(op - OP_push_0) : JS_UNDEFINED;
    if (variable) {
        lg_print(ctx, out, "%k", variable);
    } else if (!JS_IsUndefined(constant)) {
        lg_print(ctx, out, JS_IsString(constant) ? "\"%v\"" : "%v", constant);
    } else if (op == OP_push_atom_value) {
        lg_print(ctx, out, "\"%k\"", get_u32(immediate));
    } else if (op == OP_get_field || op == OP_get_field2 || op == OP_get_length) {
        lg_print_operand(o, at, 0, depth + 1);
        lg_print(ctx, out, lg_is_optional(o, at) ? "?.%k" : ".%k", op == OP_get_length ? JS_ATOM_length : get_u32(immediate));
    } else if (op == OP_get_array_el || op == OP_get_array_el2 || op == OP_get_private_field) {
        int last = o->edges[at].from;
        bool is_optional = lg_is_optional(o, last);
        lg_print_operand(o, at, 1, depth + 1);
        if (LG_OPCODE(o, last) == OP_push_atom_value && !o->edges[at].is_join)
            return lg_print(ctx, out, is_optional ? "?.%k" : ".%k", get_u32(LG_IMMEDIATE(o, last)));
        dbuf_putstr(out, is_optional ? "?.[" : "[");
        lg_print_operand(o, at, 0, depth + 1);
        dbuf_putc(out, ']');
    } else if (lg_is_call(op)) {
        lg_print_operand(o, at, lg_callee_slot(o, at), depth + 1);
        dbuf_putstr(out, "(...)");
    } else if (op == OP_array_from) {
        dbuf_putc(out, '[');
        for (int item = get_u16(immediate); item--; dbuf_putstr(out, item ? "," : ""))
            lg_print_operand(o, at, item, depth + 1);
        dbuf_putc(out, ']');
    } else if (op >= OP_mul && op <= OP_or) {
        dbuf_putc(out, '(');
        lg_print_operand(o, at, 1, depth + 1);
        lg_print(ctx, out, " %s ", lg_symbols[op]);
        lg_print_operand(o, at, 0, depth + 1);
        dbuf_putc(out, ')');
    } else {
        dbuf_putstr(out, lg_symbols[op] ? lg_symbols[op] : "(intermediate value)");
    }
}

/* `is_written` says that the running function's own call or `new` failed, and not one inside a built-in. */
static JSValue lg_throw_not_callable(JSContext *ctx, JSValueConst callee, const char *wanted, bool is_written)
{
    if (!is_written)
        return lg_throw(ctx, JS_TYPE_ERROR, JS_IsFunction(ctx, callee) ? "%v is not a %s" : "%t is not a %s", callee, wanted);
    LGOperands o = lg_open_operands(ctx);
    int op = LG_OPCODE(&o, o.at);
    if (lg_is_call(op) || op == OP_call_constructor) {
        int slot = lg_callee_slot(&o, o.at), source = lg_producer_opcode(&o, slot);
        /* Only a comma, as bundlers write it, calls a property without its object. */
        bool is_unbound = source == OP_get_field && op != OP_call_constructor && op != OP_apply;
        lg_print_operand(&o, o.at, slot, 0);
        lg_throw(ctx, JS_TYPE_ERROR, is_unbound ? "(0 , %b) is not a %s" : "%b is not a %s", &o.text, wanted);
    } else {
        lg_throw_not_callable(ctx, callee, wanted, false);
    }
    return lg_close_operands(&o);
}

/* Whether the value on top is written as an expression, unlike a parameter or a part of an outer pattern. */
static bool lg_has_expression(LGOperands *o)
{
    int slot = 0, at = lg_producer(o, o->at, &slot), op = LG_OPCODE(o, at), format = short_opcode_info(op).fmt;
    bool is_parameter = (format == OP_FMT_arg || format == OP_FMT_none_arg) && !lg_variable_name(o, at, slot);
    return at >= 0 && !is_parameter && op != OP_for_of_next && op != OP_get_field2;
}

static JSValue lg_throw_not_iterable(JSContext *ctx, JSValueConst value, bool is_async)
{
    LGOperands o = lg_open_operands(ctx);
    int op = LG_OPCODE(&o, o.at);
    const char *wanted = is_async ? "async iterable" : "iterable";
    if ((op != OP_for_of_start && op != OP_for_await_of_start && op != OP_append) || !lg_has_expression(&o)) {
        lg_throw(ctx, JS_TYPE_ERROR, "%t is not %s (cannot read property Symbol(Symbol.iterator))", value, wanted);
    } else if (op != OP_append && lg_is_call(lg_producer_opcode(&o, 0))) {
        int slot = 0, call = lg_producer(&o, o.at, &slot);
        lg_print_operand(&o, call, lg_callee_slot(&o, call), 0);
        lg_throw(ctx, JS_TYPE_ERROR, "%b is not a function or its return value is not %s", &o.text, wanted);
    } else {
        lg_print_operand(&o, o.at, 0, 0);
        lg_throw(ctx, JS_TYPE_ERROR, "%b is not %s", &o.text, wanted);
    }
    return lg_close_operands(&o);
}

/* The first property that the pattern being run names, if that is no computed one. */
static JSAtom lg_first_key_of_pattern(LGOperands *o)
{
    for (int at = o->at; at >= 0; at = lg_next_instruction(o, at)) {
        switch (LG_OPCODE(o, at)) {
        case OP_get_field: case OP_get_field2: case OP_define_field: return get_u32(LG_IMMEDIATE(o, at));
        case OP_get_length: return JS_ATOM_length;
        case OP_to_object: case OP_dup: case OP_object: case OP_swap: case OP_null: break;
        default: return JS_ATOM_NULL;
        }
    }
    return JS_ATOM_NULL;
}

static JSValue lg_throw_cannot_destructure(JSContext *ctx, JSValueConst nullish)
{
    LGOperands o = lg_open_operands(ctx);
    JSAtom key = lg_first_key_of_pattern(&o);
    if (o.at >= 0 && lg_has_expression(&o))
        lg_print_operand(&o, o.at, 0, 0);
    else
        lg_print_typed(ctx, &o.text, nullish);
    if (!key)
        lg_throw(ctx, JS_TYPE_ERROR, "Cannot destructure '%b' as it is %v.", &o.text, nullish);
    else if (lg_producer_opcode(&o, 0) == OP_get_field2)
        lg_throw_cannot_read(ctx, nullish, key);
    else
        lg_throw(ctx, JS_TYPE_ERROR, "Cannot destructure property '%k' of '%b' as it is %v.", key, &o.text, nullish);
    return lg_close_operands(&o);
}

static JSValue lg_throw_big_int_is_no_number(JSContext *ctx)
{
    LGOperands o = lg_open_operands(ctx);
    int op = LG_OPCODE(&o, o.at);
    bool is_mixed = (op >= OP_mul && op <= OP_pow) || op == OP_add_loc;
    lg_throw(ctx, JS_TYPE_ERROR, is_mixed ? "Cannot mix BigInt and other types, use explicit conversions"
                                          : "Cannot convert a BigInt value to a number");
    return lg_close_operands(&o);
}
