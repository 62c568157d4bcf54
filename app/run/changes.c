#include "app/run/changes.h"

#include <ctype.h>
#include <string.h>

#include "app/text/json.h"

typedef enum { FREE, RECORDED, PHYSICS, FIXED } change_rule;

/* The first whose key is the changed one's, or leads to it. The mesh is held to its own checksum. */
static const struct {
    const char *key;
    change_rule rule;
} rules[] = {{"title", FREE},
             {"mesh", FREE},
             {"constants", FREE},
             {"time.end", FREE},
             {"time.steps", FREE},
             {"output.directory", FREE},
             {"output", RECORDED},
             {"time.steady.tolerance", RECORDED},
             {"time.steady.forces", RECORDED},
             {"time.steady.method", RECORDED},
             {"time.dt", PHYSICS},
             {"numerics", PHYSICS},
             {"boundaries", PHYSICS},
             {"sources", PHYSICS},
             {"model.manning", PHYSICS},
             {"model.wind", PHYSICS},
             {"model.wind_drag", PHYSICS},
             {"model.eddy_viscosity", PHYSICS},
             {"model.body_force", PHYSICS},
             {"model.velocity", PHYSICS},
             {"model.diffusivity", PHYSICS}};

typedef struct {
    const ff_case *loaded;
    int64_t step;
    int version; /* of the checkpoint; 0 for a run that is in memory */
    const json_t *checksums;
    ff_deck old;
    bool is_over;
    json_t *changes;
} comparison;

void changes_note_checksums(const ff_node *node, json_t *checksums)
{
    if (node->checksum)
        json_object_set_new(checksums, node_path(node).text, json_integer(node->checksum));
    for (const ff_node *child = node->first; child; child = child->next)
        changes_note_checksums(child, checksums);
}

/* What an operator sets of a pump or a gate. The rest places it, or shapes the bed. */
static bool is_control(const char *key)
{
    static const char *const controls[] = {"discharge", "start_level", "stop_level", "crest", "height"};
    const char *own = strstr(key, "structures.") == key ? strchr(key + strlen("structures."), '.') : NULL;
    for (int i = 0; own && i < FF_LENGTH(controls); i++)
        if (strstr(own, controls[i]) == own + 1 && strchr(".[", own[1 + strlen(controls[i])]))
            return true;
    return false;
}

static change_rule rule_for(const char *key)
{
    if (is_control(key))
        return PHYSICS;
    for (int i = 0; i < FF_LENGTH(rules); i++)
        if (strncmp(key, rules[i].key, strlen(rules[i].key)) == 0 && strchr(".[", key[strlen(rules[i].key)]))
            return rules[i].rule;
    return FIXED;
}

static bool uses_name(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || !(isalnum(at[-1]) || at[-1] == '_')) && !isalnum(at[strlen(name)]) &&
            at[strlen(name)] != '_')
            return true;
    return false;
}

/* Numbers and formulas count by what they come to with each deck's constants. */
static bool mean_the_same(const comparison *self, const char *old, const char *now)
{
    const ff_constant_list olds = self->old.constants, nows = self->loaded->deck->constants;
    ff_arena arena = {0};
    ff_formula a, b;
    ff_error ignored;
    bool are_formulas = formula_compile(&arena, old, olds, FF_IN_SPACE | FF_IN_TIME, &a, &ignored) == FF_OK &&
                        formula_compile(&arena, now, nows, FF_IN_SPACE | FF_IN_TIME, &b, &ignored) == FF_OK;
    bool same = !are_formulas ? !strcmp(old, now)
                              : a.variables == b.variables &&
                                    (a.variables ? !strcmp(a.text, b.text) : a.constant == b.constant);
    for (const ff_constant *then = olds.items;
         same && are_formulas && a.variables && then < olds.items + olds.count; then++)
        for (const ff_constant *it = nows.items; it < nows.items + nows.count; it++)
            same &=
                it->value == then->value || strcmp(it->name, then->name) != 0 || !uses_name(a.text, it->name);
    arena_destroy(&arena);
    return same;
}

/* A file counts by what was read from it, so it may be moved or saved anew. The run that `initial.from` names
 * may have gone on, or be gone. Format 1 has only the names. */
static bool is_same(const comparison *self, const ff_node *old, const ff_node *now)
{
    if (!old || !now)
        return old == now;
    const json_t *checksum =
        now->checksum || now->is_path ? json_object_get(self->checksums, node_path(now).text) : NULL;
    if (checksum && now->checksum)
        return json_integer_value(checksum) == now->checksum;
    if (checksum && !node_is(old, now->text)) {
        ff_checkpoint start = {0};
        bool is_gone = checkpoint_describe(now->text, NULL, &start, &(ff_error){""}) != FF_OK;
        checkpoint_destroy(&start);
        return is_gone || start.checksum == json_integer_value(checksum);
    }
    if (old->kind != now->kind || (old->kind == FF_NODE_LIST && old->count != now->count))
        return false;
    if (now->kind == FF_NODE_TEXT)
        return now->is_path ? !strcmp(basename(old->text), basename(now->text))
               : now->key && !strcmp(now->key, "type")
                   ? node_is(old, now->text) /* though a constant is named `rain` */
                   : mean_the_same(self, old->text, now->text);
    for (const ff_node *ours = now->first, *theirs = old->first; ours;
         ours = ours->next, theirs = theirs ? theirs->next : NULL)
        if (!is_same(self, ours->key ? node_find(old, ours->key) : theirs, ours))
            return false;
    return old->count == now->count;
}

static json_t *describe(const ff_node *node)
{
    char text[256] = "";
    FILE *memory = node && node->first ? fmemopen(text, sizeof text - 1, "w") : NULL;
    if (memory)
        tree_print(node, true, memory, &(ff_error){""}), fclose(memory);
    text[strcspn(text, "\n")] = '\0';
    return json_of_text(!node ? "not given" : memory ? text : node->text ? node->text : "empty");
}

/* What boundaries take from `initial` still acts after the start. */
static bool is_free_stream(const ff_case *loaded, const char *key)
{
    const ff_problem *problem = &loaded->problem;
    if (strstr(key, "initial.") != key)
        return false;
    for (const ff_boundary *it = problem->boundaries; it < problem->boundaries + problem->boundary_count;
         it++)
        for (int c = 0; c < it->condition_count; c++)
            for (int input = 0; input < FF_INPUT_COUNT; input++) {
                const ff_value *value = it->conditions[c].given.of[input];
                if (value && value == problem->initial.of[input] && ff_inputs[input].name &&
                    strcmp(key + strlen("initial."), ff_inputs[input].name) == 0)
                    return true;
            }
    return false;
}

void changes_add(json_t *changes, int64_t step, const char *key, json_t *was, json_t *is)
{
    json_array_append_new(changes, json_pack("{sI so so so}", "step", (json_int_t)step, "key",
                                             json_of_text(key), "was", was, "is", is));
}

/* An older checkpoint lacks the defaults that came later, and may have others for the numerics. */
static ff_status judge(comparison *self, const ff_node *old, const ff_node *now, ff_error *error)
{
    ff_label key = node_path(now ? now : old);
    change_rule rule =
        self->version == 0 && is_free_stream(self->loaded, key.text) ? PHYSICS : rule_for(key.text);
    bool was_default = self->version == 1
                           ? !strncmp(key.text, "numerics", 8)
                           : old && !strcmp(key.text, "numerics.integrator") && node_is(old, "rk2");
    bool is_new_default = now && now->is_default && (!old || (self->is_over && was_default));
    bool stays_in_time = !strcmp(key.text, "time.steady") && !(old && old->first) && !(now && now->first);
    if (rule == FREE || is_new_default || stays_in_time || is_same(self, old, now))
        return FF_OK;
    json_t *before = describe(old),
           *after = node_equal(old, now) ? json_string("the same words, with other constants or contents")
                                         : describe(now);
    changes_add(self->changes, self->step, key.text, before, after);
    if (rule == RECORDED || (rule == PHYSICS && !self->is_over))
        return FF_OK;
    if (self->version == 0)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s cannot change from %.300s to %.300s once a simulation has begun, since it must keep "
            "its start, its bed, its model, its monitors and the shapes of its structures; make a new one "
            "with that setting",
            key.text, json_string_value(before), json_string_value(after));
    return FF_FAIL(error, FF_BAD_INPUT, "%s was run with another %s: it was %.300s, and is now %.300s. %s",
                   self->loaded->output.directory, key.text, json_string_value(before),
                   json_string_value(after),
                   rule == FIXED ? "A resumed run must keep its start, its bed, its model and its monitors; "
                                   "`initial: {from: DIR}` starts a new one from it"
                                 : "No step is left to take, so the results would not be this deck's; to go "
                                   "on with the change, give a later end or a smaller tolerance");
}

static ff_status compare_maps(comparison *self, const ff_node *old, const ff_node *now, ff_error *error)
{
    for (const ff_node *ours = now ? now->first : NULL; ours; ours = ours->next) {
        const ff_node *theirs = node_find(old, ours->key);
        bool has_parts = ours->kind == FF_NODE_MAP && (theirs ? theirs->kind == FF_NODE_MAP : !now->parent);
        FF_TRY(has_parts ? compare_maps(self, theirs, ours, error) : judge(self, theirs, ours, error));
    }
    for (const ff_node *theirs = old ? old->first : NULL; theirs; theirs = theirs->next)
        if (!node_find(now, theirs->key) && (theirs->kind != FF_NODE_EMPTY || old->parent))
            FF_TRY(theirs->kind == FF_NODE_MAP && !old->parent ? compare_maps(self, theirs, NULL, error)
                                                               : judge(self, theirs, NULL, error));
    return FF_OK;
}

/* Format 1 has its deck only in the folder, if at all. */
ff_status changes_find(const ff_case *loaded, const ff_checkpoint *found, const json_t *checksums,
                       bool is_over, json_t *changes, ff_error *error)
{
    comparison self = {.loaded = loaded,
                       .step = found->position.step,
                       .version = found->version,
                       .checksums = checksums,
                       .is_over = is_over,
                       .changes = changes};
    const char *text = found->texts[FF_TEXT_DECK];
    ff_path path = path_in(loaded->output.directory, text ? FF_CHECKPOINT_FILE : FF_DECK_FILE);
    if (!file_exists(path.text))
        return FF_OK;
    ff_status status = text ? tree_parse(&self.old.arena, text, strlen(text), (ff_place){path.text, 1, 1},
                                         &self.old.root, error)
                            : deck_read(&self.old, path.text, error);
    const ff_node *constants = node_find(self.old.root, "constants");
    if (status == FF_OK && constants && constants->kind == FF_NODE_MAP)
        status = deck_define_constants(&self.old, constants, error);
    if (status == FF_OK)
        status = compare_maps(&self, self.old.root, loaded->deck->root, error);
    deck_destroy(&self.old);
    return status;
}

ff_status changes_since(const ff_case *old, const ff_case *loaded, int64_t step, const json_t *checksums,
                        json_t *changes, ff_error *error)
{
    comparison self = {
        .loaded = loaded, .step = step, .checksums = checksums, .old = *old->deck, .changes = changes};
    return compare_maps(&self, old->deck->root, loaded->deck->root, error);
}
