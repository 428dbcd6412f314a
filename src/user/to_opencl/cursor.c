/* The translator's place in the text, its names, and what it refuses. */
#include "user/to_opencl/translator.h"

/* A name that ends with a star stands for all that begin so. */
static const struct {
    const char *construct;
    const char *names;
} unportable[] = {
    {"a template", "template typename"},
    {"a class", "class this public private protected virtual friend"},
    {"a namespace", "namespace"},
    {"a warp intrinsic", "__shfl* __ballot* __any __any_sync __all __all_sync __activemask "
                         "__syncwarp __match_* __reduce_* warpSize"},
    {"a barrier that counts", "__syncthreads_*"},
    {"a fence between blocks", "__threadfence __threadfence_system"},
    {"a texture or surface", "texture surface cudaTextureObject_t cudaSurfaceObject_t tex1D* "
                             "tex2D* tex3D* texCubemap* surf1D* surf2D* surf3D*"},
    {"inline PTX", "asm __asm __asm__"},
    {"cooperative groups", "cooperative_groups"},
    {"a CUDA library", "cub nvcuda wmma curand* cudaMalloc cudaDeviceSynchronize"},
    {"allocation", "new delete malloc free alloca"},
    {"an exception", "try throw"},
    {"a type that only C++ can name", "decltype"},
    {"managed memory", "__managed__"},
    {"the clock", "clock clock64"},
};

fyi_lexeme *fyi_advance(fyi_translator *t) {
    fyi_lexeme *taken = t->frame.at;
    t->place = taken->part ? taken : t->place;
    t->frame.at = taken->next;
    return taken;
}

bool fyi_sees(const fyi_translator *t, const char *list) {
    return fyi_is(t->frame.at, list);
}

bool fyi_accept(fyi_translator *t, const char *list) {
    return fyi_sees(t, list) && fyi_advance(t);
}

void fyi_refuse_construct(fyi_translator *t, const char *construct) {
    FYI_REFUSE(t, "%s needs a CUDA device; it cannot be translated for OpenCL", construct);
}

static bool matches(const char *name, const char *list) {
    for (size_t length; (length = strcspn(list, " ")) > 0; list += length + (list[length] == ' '))
        if (list[length - 1] == '*' ? strncmp(name, list, length - 1) == 0
                                    : strncmp(name, list, length) == 0 && !name[length])
            return true;
    return false;
}

void fyi_check_portable(fyi_translator *t) {
    const fyi_lexeme *at = t->frame.at;
    for (size_t i = 0; i < FYI_COUNT(unportable) && !fyi_symbol_named(t, at->spelling); i++) {
        if (matches(at->text, unportable[i].names)) {
            fyi_advance(t);
            fyi_refuse_construct(t, FYI_TEXT(t, "%s (%s)", unportable[i].construct, at->text));
        }
    }
}

void fyi_refuse_syntax(fyi_translator *t, const char *wanted) {
    fyi_check_portable(t);
    const fyi_lexeme *found = t->frame.at;
    if (!found->text[0] || (found->part && strcmp(found->part, "generated") == 0))
        FYI_REFUSE(t, "expected %s", wanted);
    fyi_refuse(t->reading, found, "expected %s before \"%.60s\"", wanted, found->text);
}

void fyi_expect(fyi_translator *t, const char *text) {
    if (!fyi_accept(t, text))
        fyi_refuse_syntax(t, FYI_TEXT(t, "\"%s\"", text));
}

fyi_lexeme *fyi_after_namespaces(fyi_lexeme *at) {
    at = fyi_is(at, "::") ? at->next : at;
    while (fyi_is(at, "std thrust pycuda cuda") && fyi_is(at->next, "::"))
        at = at->next->next;
    return at;
}

/* A function is read long after its place in the text, and must not see what the user declared
 * later. The library is all one, and comes first. */
static fyi_symbol *first_visible(const fyi_translator *t, fyi_symbol *symbol) {
    while (symbol && symbol->name->part && t->frame.function &&
           symbol->order > t->frame.function->function->horizon)
        symbol = symbol->next;
    return symbol;
}

fyi_symbol *fyi_symbol_named(const fyi_translator *t, const fyi_spelling *name) {
    for (fyi_symbol *each = t->frame.locals; each; each = each->next)
        if (each->name->spelling == name)
            return each;
    return first_visible(t, name->symbol);
}

fyi_symbol *fyi_global_symbol(fyi_translator *t, const char *name) {
    return first_visible(t, fyi_spelling_of(t->reading, name, strlen(name))->symbol);
}

fyi_symbol *fyi_declare(fyi_translator *t, fyi_symbol symbol) {
    fyi_symbol **list = t->frame.instance ? &t->frame.locals : &symbol.name->spelling->symbol;
    symbol.next = *list;
    symbol.order = ++t->symbols;
    *list = fyi_allot(t->reading, sizeof symbol);
    **list = symbol;
    return *list;
}

const char *fyi_local_name(fyi_translator *t, const fyi_lexeme *name) {
    bool is_reserved =
        matches(name->text, "global local constant private generic kernel half pipe "
                            "restrict read_only write_only read_write uniform vec_step "
                            "uchar ushort uint ulong typeof image1d_* image2d_* image3d_* MAXFLOAT "
                            "M_* FLT_* DBL_* HALF_* FP_* CL_* CLK_* cl_*");
    return is_reserved ? FYI_TEXT(t, "fy_%s_", name->text) : name->text;
}

const char *fyi_global_name(fyi_translator *t, const fyi_lexeme *name) {
    const char *text = name ? name->text : "";
    return FYI_TEXT(t, "fy_%d_%.*s", ++t->names, (int)strcspn(text, " "), text);
}

const char *fyi_line_marker(fyi_translator *t) {
    const fyi_lexeme *at = t->frame.at;
    t->frame.line = at->line;
    return FYI_TEXT(t, "\n#line %d \"%s\"\n", at->line > 0 ? at->line : 1,
                    at->part ? at->part : "library");
}
